package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/phrase"
)

// What a View holds at most, so that a huge trace stays quick to draw.
const (
	maxRows   = 2000
	maxBars   = 120
	maxHints  = 100
	maxDetail = 2000 // characters
)

// View is a trace as the TRACE panel draws it.
type View struct {
	Facts   []Fact   `json:"facts"`
	Hints   []Hint   `json:"hints"`
	Skipped []string `json:"skipped,omitempty"`
	Bars    []Bar    `json:"bars"`
	Rows    []Row    `json:"rows"`
	// Note says what was left out.
	Note string `json:"note,omitempty"`
	// Text is the summary, for the transcript.
	Text string `json:"-"`
}

// Bar is the tokens of one step, which in a long run is the costliest of several.
type Bar struct {
	Label  string `json:"label"`
	Event  int    `json:"event"`
	Cached int    `json:"cached"`
	Fresh  int    `json:"fresh"`
	Output int    `json:"output"`
}

// Row is one line of the timeline. A tool's call and result share one.
type Row struct {
	Event int `json:"event"`
	// Result is the number of the result that the row also stands for.
	Result    int    `json:"result,omitempty"`
	Type      Type   `json:"kind"`
	Label     string `json:"label"`
	Title     string `json:"title"`
	Detail    string `json:"detail"`
	Failed    bool   `json:"failed,omitempty"`
	Delegated bool   `json:"delegated,omitempty"`
	Took      string `json:"took,omitempty"`
	// Share is the row's duration as a part of the longest, from 0 to 1.
	Share float64 `json:"share,omitempty"`
}

// View lays the trace out, with more hints before its own. Every event that a hint or a bar names has a row,
// and so have the slowest and, up to a limit of their own, the failed.
func (t *Trace) View(more ...Hint) View {
	s := t.Summary()
	hints := append([]Hint{}, slices.Concat(more, s.Highlights, s.Hints)...)
	v := View{Facts: s.Facts(), Hints: hints[:min(len(hints), maxHints)], Skipped: Skipped(t.Problems), Bars: t.bars(), Text: s.String()}
	wanted := map[int]bool{len(t.Events): true}
	for i, hint := range v.Hints {
		v.Hints[i].Events = hint.Events[:min(len(hint.Events), listed)]
		for _, number := range v.Hints[i].Events {
			wanted[number] = true
		}
	}
	for _, bar := range v.Bars {
		wanted[bar.Event] = true
	}
	longest, slowest, failures, left := int64(1), 0, 0, 0
	for _, e := range t.Events {
		if e.Millis != nil && *e.Millis > longest {
			longest, slowest = *e.Millis, e.Number
		}
		if e.failed() && failures < maxRows {
			wanted[e.Number], failures = true, failures+1
		}
	}
	wanted[slowest] = true
	for _, e := range t.Events {
		switch {
		case e.Type == ToolReturned && e.Call != 0:
		case len(v.Rows) < maxRows || wanted[e.Number] || wanted[e.Result]:
			v.Rows = append(v.Rows, t.row(e, longest))
		default:
			left++
		}
	}
	if left > 0 || len(hints) > maxHints {
		v.Note = fmt.Sprintf("%s and %s are not shown. In the terminal, buttercup trace gives them all.",
			phrase.Count(left, "row"), phrase.Count(len(hints)-len(v.Hints), "hint"))
	}
	return v
}

func (t *Trace) bars() []Bar {
	bars, steps, counted := []Bar{}, t.Of(ModelCalled), false
	width := (len(steps) + maxBars - 1) / maxBars
	for from := 0; from < len(steps); from += width {
		to := min(from+width, len(steps))
		at := from + costliest(steps[from:to])
		bar := Bar{Label: fmt.Sprintf("step %d", at+1), Event: steps[at].Number}
		if to-from > 1 {
			bar.Label += fmt.Sprintf(", the costliest of steps %d to %d", from+1, to)
		}
		if u := steps[at].Usage; u != nil {
			bar.Cached, bar.Fresh, bar.Output, counted = u.Cached, max(u.Input-u.Cached, 0), u.Output, true
		}
		bars = append(bars, bar)
	}
	if !counted {
		return bars[:0]
	}
	return bars
}

func (t *Trace) row(e *Event, longest int64) Row {
	row := Row{Event: e.Number, Result: e.Result, Type: e.Type, Title: e.Text, Failed: e.failed(), Delegated: e.Delegated || e.Nested}
	details := []string{e.Text}
	switch e.Type {
	case RunStarted:
		row.Label, row.Title = "start", e.RunID
	case UserMessage:
		row.Label = "user"
	case ModelCalled:
		row.Label, row.Title = "model", cmp.Or(e.Text, e.Model)
		details = append(details, e.describeCall())
	case ToolCalled:
		row.Label, row.Title = Excerpt(e.ToolName), e.Args.subject()
		details = []string{e.Args.String(), "(no result)"}
		if result := t.Event(e.Result); result != nil {
			row.Failed, details[1] = result.failed(), "→ "+result.Text
		}
	case ToolReturned:
		row.Label = "result"
	case AgentHandoff:
		row.Label, row.Title = "hand-off", "to "+e.To
	case StateChanged:
		row.Label = e.Key
	case ArtifactProduced:
		row.Label, row.Title = "file", e.Artifact.Path+" "+e.Artifact.Change
		if e.Artifact.Content != nil {
			details = []string{*e.Artifact.Content}
		}
	case FinalResponse:
		row.Label = "reply"
	case RunFinished:
		row.Label, row.Title = "end", string(e.Status)
	}
	row.Title, row.Detail = Excerpt(row.Title), strings.TrimSpace(fmt.Sprint(e.Type, ", ", e.Where(), " ", e.Agent))
	for _, detail := range details {
		if detail != "" {
			row.Detail += "\n\n" + phrase.Clip(detail, maxDetail)
		}
	}
	if e.Millis != nil {
		row.Took, row.Share = duration(e.Millis), float64(*e.Millis)/float64(longest)
	}
	return row
}

func (e *Event) failed() bool {
	return e.Failed || e.Type == ToolReturned && !e.Worked() || e.Key == StateError || e.Status == Failed
}

// subject is what a call is about: a path or a command if it has one.
func (a Args) subject() string {
	if path, ok := a.path(); ok {
		return path
	}
	if text, ok := a.Text("command", "cmd", "pattern", "query", "url"); ok {
		return text
	}
	return a.String()
}

func (e *Event) describeCall() string {
	f, tokens := e.Fingerprint, Unknown
	if u := e.Usage; u != nil {
		tokens = fmt.Sprintf("%d in (%d cached), %d out", u.Input, u.Cached, u.Output)
	}
	lines := []string{"model: " + cmp.Or(e.Model, Unknown), "tokens: " + tokens, "system: " + f.System.String(), "tools: " + f.Tools.String(), "messages: " + f.Basis}
	if e.Previous != 0 && f.Basis != Unknown {
		lines = append(lines,
			fmt.Sprintf("shared with event %d: %s (estimate: %s)", e.Previous, phrase.Count(f.SharedBytes, "byte"), phrase.Count(f.SharedTokens, "token")),
			"first difference: "+cmp.Or(f.Differs, "none"))
	}
	for i, p := range f.Added[:min(len(f.Added), listed)] {
		lines = append(lines, fmt.Sprintf("message %d (%s): %s", f.Kept+i+1, p.Role, p))
	}
	return strings.Join(lines, "\n")
}
