package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// jqPrelude adds what gojq lacks, and has the builtins that show an object's order ask keyOrder.
const jqPrelude = `
	def _each: if type == "object" then .[keys_unsorted[]] else .[] end;
	def map(f): [_each | f];
	def to_entries: [keys_unsorted[] as $k | {key: $k, value: .[$k]}];
	def with_entries(f): to_entries | map(f) | from_entries;
	def tojson: _ordered_json;
	def tostring: if type == "string" then . else tojson end;
	def paths: if type == "object" or type == "array" then keys_unsorted[] as $k | [$k], [$k] + (.[$k] | paths) else empty end;
	def paths(f): . as $in | paths | select(. as $p | $in | getpath($p) | f);
	def leaf_paths: paths(scalars);
	def localtime: gmtime;
	def strflocaltime(f): strftime(f);
	.`

// The exit statuses of jq, besides 2 for wrong usage and unreadable input.
const (
	jqFalse    = 1
	jqSyntax   = 3
	jqNoOutput = 4
	jqFailed   = 5
)

type jqRun struct {
	*call
	order                    keyOrder
	raw, joined, sorted      *bool
	rawInput, slurp, noInput *bool
	indent, filename         string
	names                    []string
	values                   []any
}

func jq(c *call) error {
	c.errorStatus = 2
	j := &jqRun{
		call: c, raw: c.on("r raw-output"), joined: c.on("j join-output"), sorted: c.on("S sort-keys"),
		rawInput: c.on("R raw-input"), slurp: c.on("s slurp"), noInput: c.on("n null-input"),
	}
	compact, tab, width := c.on("c compact-output"), c.on("tab"), c.number("indent", 2)
	byValue, script := c.on("e exit-status"), c.text("f from-file", "")
	c.accept("M monochrome-output", "C color-output", "arg", "argjson", "slurpfile", "rawfile")
	if err := j.takeVariables(); err != nil {
		return err
	}
	if err := c.parse(0); err != nil {
		return err
	}
	if j.indent = strings.Repeat(" ", min(max(*width, 0), 7)); *compact {
		j.indent = ""
	} else if *tab {
		j.indent = "\t"
	}
	filter := "."
	if *script != "" {
		var err error
		if filter, err = c.contents(*script); err != nil {
			return err
		}
	} else if len(c.args) > 0 {
		filter, c.args = cmp.Or(c.args[0], filter), c.args[1:]
	}
	next, stop := iter.Pull(j.inputs)
	defer stop()
	code, err := j.compile(filter, next)
	if err != nil {
		c.errorStatus = jqSyntax
		return fmt.Errorf("error: %w", err)
	}
	if verdict := j.run(code, next); *byValue && c.status == 0 {
		c.status = verdict
	}
	return nil
}

// takeVariables reads the flags that have two values, which package pflag cannot.
func (j *jqRun) takeVariables() error {
	named := map[string]any{}
	for i := 0; i < len(j.args); {
		flag := j.args[i]
		if !slices.Contains([]string{"--arg", "--argjson", "--slurpfile", "--rawfile"}, flag) {
			i++
			continue
		}
		if i+2 >= len(j.args) {
			return fmt.Errorf("%s takes a name and a value", flag)
		}
		name := j.args[i+1]
		value, err := j.variable(flag, j.args[i+2])
		if err != nil {
			return fmt.Errorf("%s %s: %w", flag, name, err)
		}
		named[name], j.names, j.values = value, append(j.names, "$"+name), append(j.values, value)
		j.args = slices.Concat(j.args[:i], j.args[i+3:])
	}
	j.names, j.values = append(j.names, "$ARGS"), append(j.values, map[string]any{"named": named, "positional": []any{}})
	return nil
}

func (j *jqRun) variable(flag, text string) (value any, err error) {
	if strings.HasSuffix(flag, "file") {
		text, err = j.contents(text)
	}
	if err != nil || flag == "--arg" || flag == "--rawfile" {
		return text, err
	}
	values := slices.AppendSeq([]any{}, j.order.decode(asText(strings.NewReader(text)), &err))
	if err != nil || flag == "--slurpfile" {
		return values, err
	}
	if len(values) != 1 {
		return nil, errors.New("not one JSON value")
	}
	return values[0], nil
}

// pulled is a gojq.Iter.
type pulled func() (any, bool)

func (p pulled) Next() (any, bool) { return p() }

func (j *jqRun) compile(filter string, inputs pulled) (*gojq.Code, error) {
	query, err := gojq.Parse(filter)
	prelude, _ := gojq.Parse(jqPrelude) // a constant, and tested
	if err != nil {
		return nil, err
	}
	j.order.learnQuery(query)
	eachNode(reflect.ValueOf(query), iterateInOrder)
	if mayAccumulate(filter) {
		accumulateInPlace(query)
	}
	query.FuncDefs = append(prelude.FuncDefs, query.FuncDefs...)
	function := func(name string, fn func(any) any) gojq.CompilerOption {
		return gojq.WithFunction(name, 0, 0, func(value any, _ []any) any { return fn(value) })
	}
	return gojq.Compile(query, append(accumulatorFunctions(), gojq.WithVariables(j.names), gojq.WithInputIter(inputs),
		gojq.WithEnvironLoader(func() []string { return j.Env }),
		function("keys_unsorted", j.order.keysUnsorted),
		function("_ordered_json", func(value any) any { return j.order.encode(value, "") }),
		function("input_filename", func(any) any { return j.filename }),
		function("debug", func(value any) any {
			j.Fail(0, "%s", j.order.encode([]any{"DEBUG:", value}, ""))
			return value
		}))...)
}

// inputs yields the values, or the lines, of the operands: one by one, or all as one.
func (j *jqRun) inputs(yield func(any) bool) {
	slurped, text, more := []any{}, "", true
	take := func(value any) bool {
		if *j.slurp {
			slurped = append(slurped, value)
		} else {
			more = yield(value)
		}
		return more
	}
	j.each(j.args, func(name string, r io.Reader) (err error) {
		switch j.filename, r = name, asText(r); {
		case !more:
		case *j.rawInput && *j.slurp:
			part, err := readAll(r)
			text += part
			return err
		case *j.rawInput:
			records(r, '\n', &err)(func(line string) bool { return take(strings.TrimSuffix(line, "\n")) })
		default:
			j.order.decode(r, &err)(take)
		}
		return err
	})
	if *j.slurp && j.status == 0 && *j.rawInput {
		yield(text)
	} else if *j.slurp && j.status == 0 {
		yield(slurped)
	}
}

// yielding lets the watchers of time and memory run during a filter, since gojq asks Done at each of its steps.
type yielding struct {
	context.Context
	steps int
}

func (b *yielding) Done() <-chan struct{} {
	if b.steps++; b.steps%1000 == 0 {
		Yield()
	}
	return b.Context.Done()
}

// run filters each input, and returns the exit status that -e asks for.
func (j *jqRun) run(code *gojq.Code, next pulled) (verdict int) {
	verdict = jqNoOutput
	ctx := &yielding{Context: j.ctx}
	if *j.noInput {
		next = gojq.NewIter[any](nil).Next
	}
	for input, ok := next(); ok && j.stopped() == nil; input, ok = next() {
		outputs := code.RunWithContext(ctx, input, j.values...)
		for value, ok := outputs.Next(); ok && j.stopped() == nil; value, ok = outputs.Next() {
			if halt, ok := value.(*gojq.HaltError); ok {
				if j.status = halt.ExitCode(); halt.Value() != nil {
					j.Fail(0, "%s", strings.TrimSuffix(j.render(halt.Value(), true), "\n"))
				}
				return j.status
			}
			if err, ok := value.(error); ok {
				j.reportError("error: %s", strings.TrimPrefix(err.Error(), "error: "))
				j.status = jqFailed
				break
			}
			if verdict = 0; value == nil || value == false {
				verdict = jqFalse
			}
			if j.print(j.render(value, *j.raw || *j.joined)); !*j.joined {
				j.print("\n")
			}
		}
	}
	return verdict
}

func (j *jqRun) render(value any, raw bool) string {
	if text, ok := value.(string); ok && raw {
		return text
	}
	if *j.sorted {
		return new(keyOrder).encode(value, j.indent)
	}
	return j.order.encode(value, j.indent)
}
