package agent

import (
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

const (
	maxReminders = 2

	// The tags work for every model: where they are not its own form, package recovery reads them.
	unrunNote = "Your reply showed a call, but did not make it, so nothing was run. " +
		"If you meant it, send it now between <tool_call> and </tool_call>, with no code fence and no other words. " +
		"If it was an example, give your answer again in short."
	unsavedNote = "No file has changed: code in a reply is not saved. If the user asked for a file or a change, " +
		"call a tool now, and read a file before you change it. If they wanted only an answer, give it again in short."
)

var (
	shownCall = regexp.MustCompile(`"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"\s*:`)
	// These read English only. A request that they do not understand gets no reminder, which is the safe mistake.
	asksForChange = regexp.MustCompile(`(?i)\b(?:create|write|make|build|add|fix|change|edit|update|set|replace|rename|move|remove|delete|implement|refactor)\b`)
	asksForWords  = regexp.MustCompile(`(?i)^\W*(?:how|what|why|which|where|is|does|should|explain|describe|review|compare|suggest)\b|` +
		`\b(?:show|tell|give) me\b|\b(?:don.?t|do not|without) (?:chang|edit|writ|sav)`)
	aboutCalls = regexp.MustCompile(`(?i)\b(?:tool|call|example)s?\b`)
)

// reminder notices a reply that describes work instead of doing it, which is how a small model most often
// fails, and returns the note that sends it back. Nothing in the reply is run: it may be only an example.
func reminder(step Step, reply llm.Message) []llm.Message {
	request := liveRequest(step.Request.Messages)
	if !step.Reminds || request == nil || len(reply.Calls()) > 0 || reply.Stop == llm.StopLength || reply.Stop == llm.StopRefusal {
		return nil
	}
	asked := request[0].Text()
	undone, reminded := asksForChange.MatchString(asked) && !asksForWords.MatchString(asked), 0
	for _, m := range request {
		if m.Kind == llm.Steer {
			return nil // the user is watching, and may have asked for something else
		}
		if m.Kind == llm.Note && (m.Text() == unrunNote || m.Text() == unsavedNote) {
			reminded++
		}
		undone = undone && len(m.Files.Changed) == 0
	}
	writes := slices.ContainsFunc(step.Tools.Tools, func(t tool.Tool) bool { return t.Has(tool.Writes) })
	var note string
	switch shown, ok := shownTool(reply.Text(), step.Tools); {
	case ok && (undone || shown.Gate() == "" && !aboutCalls.MatchString(asked)):
		note = unrunNote
	case writes && undone && strings.Contains(reply.Text(), "```"):
		note = unsavedNote
	}
	if justTold := request[len(request)-1].Text() == note; note == "" || justTold || reminded >= maxReminders {
		return nil
	}
	return []llm.Message{llm.NewNote(note)}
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
	for _, match := range shownCall.FindAllStringSubmatch(text, -1) {
		if t, err := tool.Find(tools.Tools, match[1], true); err == nil {
			return t, true
		}
	}
	return tool.Tool{}, false
}
