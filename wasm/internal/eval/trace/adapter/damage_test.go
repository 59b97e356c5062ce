package adapter_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/eval/trace/adapter"
)

func indented(text string) string {
	var out bytes.Buffer
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); out.WriteByte('\n') {
		var value json.RawMessage
		_ = decoder.Decode(&value)
		_ = json.Indent(&out, value, "", "\t")
	}
	return out.String()
}

func TestResavedTracesReadTheSame(t *testing.T) {
	utf16 := func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return text
	}
	resaves := map[string]func(string) string{
		"CRLF":          strings.NewReplacer("\n", "\r\n").Replace,
		"CR":            strings.NewReplacer("\n", "\r").Replace,
		"empty lines":   strings.NewReplacer("\n", "  \n\n").Replace,
		"BOM":           func(text string) string { return "\ufeff" + text },
		"UTF-16":        utf16,
		"indented":      indented,
		"Python's NaN":  strings.NewReplacer(`{"role"`, `{"a":NaN,"b":[-Infinity,"\"NaN"],"role"`).Replace,
		"capitals":      strings.NewReplacer(`"role":"assistant"`, `"role":"Assistant "`).Replace,
		"zone as +0000": strings.NewReplacer(`Z"`, `+0000"`).Replace,
		// Large values are taken apart, and small ones searched.
		"padded":      strings.NewReplacer(`}`+"\n", strings.Repeat(" ", 20_000)+"}\n", `},`+"\n", strings.Repeat(" ", 20_000)+"},\n").Replace,
		"no last end": strings.TrimSpace,
	}
	for _, a := range adapter.BuiltIn() {
		clean := string(sample(t, a.ID))
		for name, resave := range resaves {
			want, got := ingest(t, clean).Summary(), ingest(t, resave(clean)).Summary()
			got.RunID = want.RunID // where there is none, it is a digest of the first record
			assert.Equal(t, want, got, "%s, %s", a.ID, name)
		}
	}
}

func TestADamagedLineIsNamedAndTheRestIsRead(t *testing.T) {
	for _, id := range []string{"claude-code", "openai-chat"} {
		lines := strings.SplitAfter(string(sample(t, id)), "\n")
		for _, junk := range []string{"Loading model...\n", `{"role":"user","conte` + "\n"} {
			run := ingest(t, strings.Join(slices.Insert(slices.Clone(lines), 3, junk), ""))
			require.Len(t, run.Problems, 1, "%s %s", id, junk)
			assert.Contains(t, run.Problems[0].String(), "line 4 is damaged")
			assert.Equal(t, totalsOf(ingest(t, strings.Join(lines, ""))), totalsOf(run))
		}

		cut := ingest(t, strings.Join(lines[:8], "")+lines[8][:30])
		assert.Equal(t, []trace.Problem{{Source: "line 9", Text: "is cut off"}}, cut.Problems)
		assert.Equal(t, trace.Incomplete, cut.Status())
		assert.Contains(t, cut.Summary().ToolCalls, "price")
	}
}

func TestAMessageOfAnUnknownRoleIsReported(t *testing.T) {
	for id, role := range map[string]string{"buttercup": "assistant", "openai-chat": "assistant", "langchain-messages": "ai", "atif": "agent"} {
		run := ingest(t, strings.Replace(string(sample(t, id)), `:"`+role+`"`, `:"robot"`, 1))
		require.Len(t, run.Problems, 1, id)
		assert.Regexp(t, `^(line|item|step) \d has the role "robot"`, run.Problems[0].String())
	}
	const hello = `{"role":"user","content":"NaN"}` + "\n"
	assert.Equal(t, []string{"NaN"}, texts(ingest(t, hello), trace.UserMessage))
	assert.Equal(t, "line 2 is damaged: it is not valid JSON", ingest(t, hello+`{"role":"user",}`).Problems[0].String())
}

func TestATimeThatIsNotISOIsNamedAndNotGuessed(t *testing.T) {
	run := ingest(t, strings.ReplaceAll(string(sample(t, "claude-code")), "2026-01-02T", "01/02/2026 "))
	assert.Contains(t, run.Summary().String(), `time    unknown: line 2 has the time "01/02/2026 03:04:00Z"`)
}

func TestWhatIsNoTraceIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                  "it is empty",
		"name,price\nmilk,1":   "it holds no JSON (line 1 is damaged",
		`{"milk": 1}`:          "its format is unknown. The known formats are: ButterCup, Claude Code, Codex, OTLP JSON, ATIF, LangSmith runs, LangChain messages, OpenAI chat messages",
		"PK\x03\x04\x00\x00":   "binary",
		`{"resourceSpans":[]}`: "it looks like OTLP JSON, but holds no message",
		"{\"role\":\"user\",\"content\":\"caf\xe9\"}":       "UTF-8",
		strings.Repeat("[", 300) + strings.Repeat("]", 300): "nested more than 200 deep",
		strings.Repeat("x\n", 20_000):                       "more than 10000 of its lines are not JSON",
	} {
		_, err := adapter.BuiltIn().IngestText(text, adapter.Options{})
		assert.ErrorContains(t, err, want)
	}
	_, err := adapter.BuiltIn().Ingest(sample(t, "codex"), adapter.Options{Adapter: "atif"})
	assert.EqualError(t, err, "its format is codex, not atif")
	_, err = adapter.BuiltIn().Ingest(make([]byte, adapter.MaxBytes+1), adapter.Options{})
	assert.ErrorIs(t, err, adapter.ErrTooLarge)
}

// checkInvariants checks what must be true of whatever is read, and that all that is made from it can be.
func checkInvariants(t *testing.T, registry adapter.Registry, data []byte) {
	run, err := registry.Ingest(data, adapter.Options{})
	if err != nil {
		return
	}
	require.Equal(t, trace.RunStarted, run.Events[0].Type)
	require.Equal(t, trace.RunFinished, run.Events[len(run.Events)-1].Type)
	for i, e := range run.Events {
		require.Equal(t, i+1, e.Number)
		if e.Result != 0 {
			require.Equal(t, e.Number, run.Event(e.Result).Call)
		}
	}
	for _, hint := range run.Hints() {
		for _, number := range hint.Events {
			require.NotNil(t, run.Event(number))
		}
	}
	_, err = json.Marshal([]any{run, run.View()})
	require.NoError(t, err)
	_, err = run.ATIF()
	require.NoError(t, err)
}

func FuzzIngest(f *testing.F) {
	registry := adapter.BuiltIn()
	for _, a := range registry {
		f.Add(sample(f, a.ID))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkInvariants(t, registry, data) })
}

// A fuzzer's changes seldom leave valid JSON, so these swap whole values.
func TestValuesOfAnotherShapeBreakNothing(t *testing.T) {
	random, registry := rand.New(rand.NewPCG(8, 8)), adapter.BuiltIn()
	odd := []any{nil, "", "id-0", "id-root", -1, 1e300, true, []any{}, []any{nil}, map[string]any{}}
	var mangle func(value any) any
	mangle = func(value any) any {
		if random.IntN(25) == 0 {
			return odd[random.IntN(len(odd))]
		}
		switch value := value.(type) {
		case []any:
			for i := range value {
				value[i] = mangle(value[i])
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				value[key] = mangle(value[key])
			}
		}
		return value
	}
	for _, a := range registry {
		for range 60 {
			var out bytes.Buffer
			for decoder := json.NewDecoder(bytes.NewReader(sample(t, a.ID))); decoder.More(); {
				var value any
				require.NoError(t, decoder.Decode(&value))
				out.WriteString(trace.JSON(mangle(value)) + "\n")
			}
			checkInvariants(t, registry, out.Bytes())
		}
	}
}
