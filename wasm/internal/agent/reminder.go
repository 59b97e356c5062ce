package agent

import (
	"errors"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/tool"
)

const (
	maxReminders = 2
	// programLines is the length from which code in a reply is taken for the work itself, and not for an illustration.
	programLines = 20
	// maxUnreadable is how many calls in a row may be malformed, or to no tool, before the model counts as unable to call.
	maxUnreadable = 3

	// The tags work for every model: where they are not its own form, package recovery reads them.
	// A small model does what it is told last, and keeps to the way in which its reply begins.
	unrunNote = "Your reply showed a call, but did not make it, so nothing was run. If it was only an example, " +
		"give your answer again in short. Otherwise, make the call now: begin your reply with <tool_call>, and use no code fence."
	unsavedNote = "No file has changed: code in a reply is not saved. If the user asked for a file or a change, " +
		"call a tool now, and read a file before you change it. If they wanted only an answer, give it again in short."
)

var (
	shownCall = pattern.Lazy(`"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"\s*:`)
	fileName  = pattern.Lazy(`\w\.[a-z]{1,5}(?:[^\w(]|$)`)
)

// IsQuestion reports whether a text has a question mark, of any script.
func IsQuestion(text string) bool { return strings.ContainsAny(text, "?？؟") }

// reminder notices a reply that shows work instead of doing it, which is how a small model most often fails, and returns
// the note that sends it back. Nothing in the reply is run: it may be only an example. If the model has been told
// already, guidance takes over where it may, and again says that the loop goes on without a note.
func reminder(step Step, reply llm.Message) (notes []llm.Message, again bool) {
	request := liveRequest(step.Request.Messages)
	if !step.Reminds || request == nil || len(reply.Calls()) > 0 || reply.Stop == llm.StopLength || reply.Stop == llm.StopRefusal {
		return nil, false
	}
	note, reminded := noteFor(step.Tools, request, reply.Text()), 0
	for _, m := range request {
		if m.Kind == llm.Steer {
			return nil, false // the user is watching, and may have asked for something else
		}
		if isReminder(m) {
			reminded++
		}
	}
	last := request[len(request)-1]
	switch {
	case note == "":
		return nil, false
	case isReminder(last) && step.failedTools():
		return nil, true
	case last.Text() == note || reminded >= maxReminders:
		return nil, false
	}
	return []llm.Message{llm.NewNote(note)}, true
}

func isReminder(m llm.Message) bool {
	return m.Kind == llm.Note && (m.Text() == unrunNote || m.Text() == unsavedNote)
}

// noteFor goes by the forms of the request and the reply, and by no word of any language.
func noteFor(tools tool.Set, request []llm.Message, reply string) string {
	asked, code := request[0].Text(), codeLines(reply)
	namesFile := fileName().MatchString(asked)
	undone := !IsQuestion(asked) && !slices.ContainsFunc(request, func(m llm.Message) bool { return len(m.Files.Changed) > 0 })
	writes := slices.ContainsFunc(tools.Tools, func(t tool.Tool) bool { return t.Has(tool.Writes) })
	switch shown, ok := shownTool(reply, tools); {
	case ok && (undone && (namesFile || len(code) >= programLines) || shown.Gate() == "" && namesFile):
		return unrunNote
	case writes && undone && (namesFile || len(code) >= programLines) && !allQuoted(code, request):
		return unsavedNote
	}
	return ""
}

// codeLines lists the lines of a text's code blocks, trimmed.
func codeLines(text string) (lines []string) {
	inside := false
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") {
			inside = !inside
		} else if inside {
			lines = append(lines, line)
		}
	}
	return lines
}

// allQuoted reports whether every line is one that a tool has shown.
func allQuoted(lines []string, request []llm.Message) bool {
	return !slices.ContainsFunc(lines, func(line string) bool {
		return !slices.ContainsFunc(request, func(m llm.Message) bool { return m.Role == llm.Tool && strings.Contains(m.Parts[0].Result.Text, line) })
	})
}

// liveRequest is the end of a history, from the message that opened its last request.
func liveRequest(history []llm.Message) []llm.Message {
	for i, m := range slices.Backward(history) {
		if m.OpensRequest() {
			return history[i:]
		}
	}
	return nil
}

// shownTool finds the first tool to which a text shows a call.
func shownTool(text string, tools tool.Set) (tool.Tool, bool) {
	for _, match := range shownCall().FindAllStringSubmatch(text, -1) {
		if t, err := tool.Find(tools.Tools, match[1], true); err == nil {
			return t, true
		}
	}
	return tool.Tool{}, false
}

// unreadable counts the calls in a row that were malformed or to no tool.
type unreadable int

func (u *unreadable) check(step Step, call llm.Call, result llm.Result) {
	if !result.IsError {
		*u = 0
	} else if _, _, err := step.Tools.Resolve(call); (err == nil || errors.Is(err, tool.ErrPlanning)) && call.Broken == "" {
		*u = 0
	} else if *u++; *u == maxUnreadable && !step.Tools.Strict {
		step.failedTools()
	}
}
