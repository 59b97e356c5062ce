package command

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/itchyny/gojq"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// outputsOf runs a filter to its end before it prints anything, so that a later change to an output would show.
func outputsOf(t *testing.T, filter string, rewritten bool) string {
	query, err := gojq.Parse(filter)
	require.NoError(t, err, filter)
	if rewritten {
		accumulateInPlace(query)
	}
	code, err := gojq.Compile(query, accumulatorFunctions()...)
	require.NoError(t, err, filter)
	var outputs []any
	for values := code.Run(nil); ; {
		value, ok := values.Next()
		if _, failed := value.(error); failed {
			value, ok = "an error", false
		}
		if outputs = append(outputs, value); !ok {
			text, _ := gojq.Marshal(outputs)
			return string(text)
		}
	}
}

func randomStep(r *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	list := func() string { return pick(".a", ".a", ".b", ".o.a", `.["k\($x % 2)"]`) }
	items := func() string {
		return pick("[$x]", "[$x]", "[.o]", ".a", ".b[1:]", "[.a]", "([1], [2])", "null", "$start.a")
	}
	slot := func() string {
		return pick(".a[0]", ".a[-1]", ".a[$x]", ".b[1]", ".o.n", ".p.q.r", `.o["k\($x)"]`, "(.c, .d)")
	}
	value := func() string {
		return pick("$x", "$x", ".a", ".b", ".o", ".a[1:]", "{z: .o}", "(1, 2)", "($x | select(. != 2))")
	}
	inner := func() string { return randomStep(r, depth-1) }
	forms := []func() string{
		func() string { return slot() + pick(" = ", " //= ") + value() },
		func() string {
			return list() + pick(" += ", " += ", " = ", " |= . + $start.b + ") + strings.ReplaceAll(items(), ", [2]", ", []")
		},
		func() string {
			return list() + " |= " + pick("(. // []) + [$x]", "empty", "(.[0] = $x)", "(. + ([1], [2]))", ".[1:]")
		},
		func() string { return pick("", ".o |= ") + `. + {"k\($x)": [` + pick("$x", ".a", ".o") + "]}" },
		func() string { return "del(" + pick(slot(), list()) + ")" },
		func() string { return `setpath(["o", "a"]; ` + items() + ")" },
		func() string {
			return pick(`.s += "x" * 200`, ".t = .s", `.t += "\($x)"`, ".n += $x", ".o *= {m: {($x | tostring): 1}}")
		},
		func() string { return pick("select($x != 3)", "{a, b: .a, o}", "(., .)", ".o = del(.o)") },
		func() string { return "(" + inner() + ") | (" + inner() + ")" },
		func() string { return inner() + " | " + inner() },
		func() string { return "(" + value() + " as $v | " + inner() + " | .v = $v)" },
		func() string {
			return fmt.Sprintf("if %s then %s elif $x > 2 then %s end", pick(".c", "$x == 1", "(true, false)"), inner(), inner())
		},
		func() string {
			return fmt.Sprintf("reduce %s as $x (.; %s)", pick("(2, 3)", "(.a[:2][]? | length)"), inner())
		},
	}
	if depth == 0 {
		forms = forms[:8]
	}
	return forms[r.IntN(len(forms))]()
}

func TestUpdatesInPlaceGiveWhatCopiesGive(t *testing.T) {
	r, worked := rand.New(rand.NewPCG(1, 2)), 0
	const filters = 400
	for range filters {
		body := randomStep(r, 1) + " | " + randomStep(r, 2)
		loop := fmt.Sprintf("reduce range(5) as $x ($start; %s)", body)
		if r.IntN(4) == 0 {
			loop = fmt.Sprintf("foreach range(4) as $x ($start; %s; .a, .o.a)", body)
		}
		filter := `{a: [7, 8], b: [9], o: {a: []}} as $start | ` + loop + ", $start"
		want := outputsOf(t, filter, false)
		require.Equal(t, want, outputsOf(t, filter, true), filter)
		if !strings.Contains(want, "an error") {
			worked++
		}
	}
	assert.Greater(t, worked, filters*2/3)
}

func TestWhatAReduceAllocatesGrowsWithItsInput(t *testing.T) {
	allocated := func(loop string, size int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		assert.Equal(t, "[true,null]", outputsOf(t, fmt.Sprintf("[%s] | length > 0", strings.ReplaceAll(loop, "ALL", fmt.Sprintf("range(%d) as $x", size))), true))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, loop := range []string{
		`reduce ALL ({}; .["\($x)"] = {n: $x})`,
		`reduce ALL ({}; . + {"\($x)": $x})`,
		`reduce ALL ([]; . + [$x])`,
		`reduce ALL ([]; .[$x] = $x)`,
		`reduce ALL (""; . + "a line of some length, which is number \($x)\n")`,
		`reduce ALL ({}; .count += 1 | .groups["\($x % 2)"] += [$x])`,
		`reduce ALL ({}; "\($x)" as $k | if has($k) then . else .[$k] = (.[$k] // 0) + 1 end)`,
		`reduce ALL ({}; .all |= (. // []) + [$x])`,
		`reduce ALL ({}; reduce ("a", "b") as $y (.; setpath([$y, "\($x)"]; 1)))`,
		`reduce ALL ({}; .["\($x)"] = 1) | reduce ALL (.; del(.["\($x)"]))`,
		`INDEX(ALL | $x; .)`,
		`foreach ALL ({}; .["\($x)"] += 1; .["\($x)"])`,
	} {
		assert.Less(t, allocated(loop, 3000), 12*allocated(loop, 300), loop)
	}
}
