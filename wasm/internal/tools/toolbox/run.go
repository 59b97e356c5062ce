package toolbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

const (
	runJSTime    = 15 * time.Second
	runAgentTime = 20 * time.Second
	maxRunTime   = 10 * time.Minute
)

type runJSInput struct {
	Code      string `json:"code"`
	TimeoutMS int    `json:"timeout_ms,omitempty"`
}

// script is the code as it was meant. A model that writes split('\n') in JSON often escapes it once too few,
// which leaves a line break between the quotes, where JavaScript allows none.
func (in runJSInput) script() string {
	return strings.NewReplacer("('\n')", `('\n')`, "(\"\n\")", `("\n")`).Replace(in.Code)
}

// RunJS is the run_js tool.
func RunJS(runner sandbox.Runner) tool.Tool {
	return tool.New(tool.Def[runJSInput]{
		Name: "run_js",
		Description: "Run JavaScript as an async function's body and see its console output and return value. " +
			"It may start with imports. No DOM or Node. Read the workspace with await files.read(path), files.bytes(path), files.rows(csvPath), files.list().",
		Traits: tool.Executes | tool.Essential,
		Show: func(in runJSInput) (llm.Display, error) {
			first, _, _ := strings.Cut(strings.TrimSpace(in.Code), "\n")
			return llm.Display{Title: first, Code: in.script()}, nil
		},
		Run: func(ctx context.Context, in runJSInput) (tool.Result, error) {
			return RunJob(ctx, runner, sandbox.Job{Code: in.script(), Timeout: runTime(in.TimeoutMS, runJSTime)})
		},
	})
}

type runAgentInput struct {
	Entry     string `json:"entry"`
	TimeoutMS int    `json:"timeout_ms,omitempty"`
}

// RunAgent is the run_agent tool. runner must link: see sandbox.Linking.
func RunAgent(runner sandbox.Runner) tool.Tool {
	return tool.New(tool.Def[runAgentInput]{
		Name: "run_agent",
		Description: "Run a JavaScript or TypeScript file of the workspace with its imports, and see its output. " +
			"Its default export or main is called. No DOM or Node.",
		Traits: tool.Executes,
		Show: func(in runAgentInput) (llm.Display, error) {
			_, err := vfs.Clean(in.Entry)
			return llm.Display{Title: in.Entry}, err
		},
		Run: func(ctx context.Context, in runAgentInput) (tool.Result, error) {
			return RunJob(ctx, runner, sandbox.Job{Module: in.Entry, Timeout: runTime(in.TimeoutMS, runAgentTime)})
		},
	})
}

func runTime(ms int, usual time.Duration) time.Duration {
	if ms <= 0 {
		return usual
	}
	return time.Duration(min(int64(ms), maxRunTime.Milliseconds())) * time.Millisecond
}

// RunJob runs a job and words its outcome for the model.
func RunJob(ctx context.Context, runner sandbox.Runner, job sandbox.Job) (tool.Result, error) {
	outcome, err := runner.Run(ctx, job)
	if err != nil {
		return tool.Result{}, err
	}
	text := consoleLines(outcome.Lines)
	result := tool.Result{Display: llm.Display{Summary: "ok"}}
	if slices.ContainsFunc(outcome.Lines, func(l sandbox.Line) bool { return l.Kind == sandbox.Uncaught }) {
		result.Failed, result.Display.Summary = true, "threw"
		text = append(text, runHints(outcome.Lines)...)
	}
	if outcome.Returned != nil {
		text = append(text, "=> "+*outcome.Returned)
	}
	if outcome.TimedOut {
		result.Failed, result.Display.Summary = true, "timed out"
		text = append(text, fmt.Sprintf("Timed out after %d ms and was ended. Look for an endless loop, or raise timeout_ms.",
			job.Timeout.Milliseconds()))
	}
	if len(text) == 0 {
		text = append(text, "It ran, but printed and returned nothing. Use console.log or return.")
	}
	if outcome.ModelCalls > 0 {
		calls := fmt.Sprintf("model calls: %d", outcome.ModelCalls)
		text = append(text, "("+calls+")")
		result.Display.Summary += ", " + calls
	}
	result.Text = strings.Join(text, "\n")
	return result, nil
}

func consoleLines(lines []sandbox.Line) []string {
	var text []string
	for _, line := range lines {
		text = append(text, line.String())
	}
	return text
}

// runHints names the way out of the errors that come of taking the sandbox for Node or a page.
func runHints(lines []sandbox.Line) []string {
	return hintsFor(lines, []hint{
		{[]string{"require is not defined", "process is not defined", "import statement", "import declarations", "module specifier"},
			"This is not Node. Put imports first, and read files with await files.read(path); or use node in the shell."},
		{[]string{"document is not defined", "window is not defined", "localStorage is not defined"},
			"There is no DOM here. Run a page with preview."},
	})
}

// hint is advice for a fault whose text holds one of the signs.
type hint struct {
	signs  []string
	advice string
}

func hintsFor(lines []sandbox.Line, hints []hint) (advice []string) {
	for _, h := range hints {
		if slices.ContainsFunc(lines, func(line sandbox.Line) bool {
			return line.Fault() && slices.ContainsFunc(h.signs, func(sign string) bool { return strings.Contains(line.Text, sign) })
		}) {
			advice = append(advice, h.advice)
		}
	}
	return advice
}
