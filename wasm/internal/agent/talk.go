package agent

import (
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/llm"
	"buttercup/wasm/internal/tool"
)

const (
	maxReminders = 2

	// The tags work for every model: where they are not its own form, package mend reads them.
	unrunNote = "Your reply showed a call, but did not make it, so nothing was run. " +
		"If you meant it, send it now between <tool_call> and </tool_call>, with no code fence and no other words. " +
		"If it was an example, give your answer again in short."
	unsavedNote = "No file has changed: code in a reply is not saved. If the user asked for a file or a change, " +
		"call a tool now, and read a file before you change it. If they wanted only an answer, give it again in short."
)

var (
	shownCall = regexp.MustCompile(`"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"\s*:`)
	question  = regexp.MustCompile(`(?i)\?|^\W*(?:how|what|why|which|where|explain|show|describe|review|compare|suggest)\b`)
)

// reminder notices a reply that talks of work instead of doing it, which is how a small model most often
// fails, and returns the note that sends it back. Nothing in the reply is run: it may be only an example.
func reminder(step Step, reply llm.Message) []llm.Message {
	history := step.Request.Messages
	start := len(history) - 1
	for start >= 0 && !history[start].OpensRequest() {
		start--
	}
	if !step.Reminds || start < 0 || len(reply.Calls()) > 0 {
		return nil
	}
	reminded, changed := 0, false
	for _, m := range history[start:] {
		if m.Kind == llm.Note && (m.Text() == unrunNote || m.Text() == unsavedNote) {
			reminded++
		}
		changed = changed || len(m.Files.Changed) > 0
	}
	writes := slices.ContainsFunc(step.Tools.Tools, func(t tool.Tool) bool { return t.Gate == tool.Write })
	var note string
	switch {
	case showsCall(reply.Text(), step.Tools):
		note = unrunNote
	case writes && !changed && strings.Contains(reply.Text(), "```") && !question.MatchString(history[start].Text()):
		note = unsavedNote
	}
	if justTold := history[len(history)-1].Text() == note; note == "" || justTold || reminded >= maxReminders {
		return nil
	}
	return []llm.Message{llm.Remark(note)}
}

func showsCall(text string, tools tool.Set) bool {
	return slices.ContainsFunc(shownCall.FindAllStringSubmatch(text, -1), func(match []string) bool {
		_, err := tool.Find(tools.Tools, match[1], true)
		return err == nil
	})
}
