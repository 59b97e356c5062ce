package guidance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
)

// request is what the user wants, read from the end of the conversation.
type request struct {
	text     string
	pictures []llm.Part
	steered  int      // how many lines the user has added to it
	notes    []string // what the harness has to tell with it
	recent   []string // the files that the last request changed or, if none, read
	previous string   // the last request
	// followsChange is set if that changed files.
	followsChange bool
	before        []llm.Message
	// talk is the conversation so far, if previous does not tell all that the request may refer to, such as a plan or an answer.
	talk []llm.Message
}

func readRequest(history []llm.Message) request {
	at := opening(history)
	if history[at].Text() == llm.ContinueText && at > 0 { // the CONTINUE button
		at = opening(history[:at])
	}
	r := request{before: history[:at], recent: filesOf(history[opening(history[:at]):at])}
	r.followsChange = slices.ContainsFunc(history[opening(history[:at]):at], func(m llm.Message) bool { return len(m.Files.Changed) > 0 })
	if last := history[opening(history[:at])]; at > 0 && last.OpensRequest() {
		r.previous = last.Text()
	}
	if !r.followsChange || len(r.previous) > longestRestated {
		r.talk = r.before
	}
	first := at
	for first > 0 && history[first-1].Kind == llm.Note {
		first--
	}
	replied := false // later notes are about the model's own calls
	for i, m := range history[first:] {
		switch replied = replied || m.Role == llm.Assistant; {
		case m.Kind == llm.Note && len(m.Files.Edited) == 0 && !replied: // a file that has changed is shown again in any case
			r.notes = append(r.notes, m.Text())
		case m.Role == llm.Assistant && len(m.Calls()) == 0 && len(m.Exchanges) > 0 && m.Stop == llm.StopEnd:
			r.text, r.pictures, r.notes, r.talk = "", nil, nil, history[:first+i+1] // it was done before the next line came
		case m.Role == llm.User && m.Kind != llm.Note && (m.Text() != llm.ContinueText || r.text == ""):
			r.text = strings.TrimSpace(r.text + "\n" + m.Text())
			r.pictures = append(r.pictures, slices.DeleteFunc(slices.Clone(m.Parts), func(p llm.Part) bool { return p.Image == nil })...)
			r.steered++
		}
	}
	return r
}

// opening is the index of the message that opened the last request.
func opening(history []llm.Message) int {
	for i, m := range slices.Backward(history) {
		if m.OpensRequest() {
			return i
		}
	}
	return 0
}

func filesOf(messages []llm.Message) []string {
	var changed, read []string
	for _, m := range messages {
		changed, read = append(changed, m.Files.Changed...), append(read, m.Files.Read...)
	}
	if len(changed) > 0 {
		return repomap.Unique(changed)
	}
	return read[:min(len(read), 1)]
}

// textChange is what a write or an edit has taken out of a file, and put in.
type textChange struct{ old, now string }

// lastEdits lists those of the last request.
func (r request) lastEdits() (edits []textChange) {
	for _, m := range r.before[opening(r.before):] {
		for _, c := range m.Calls() {
			var args map[string]string
			_ = json.Unmarshal(c.Args, &args) // other values are left out
			edits = append(edits, textChange{args["old_string"], args["content"] + args["new_string"]})
		}
	}
	return edits
}

// lastDefinitions lists the definitions that the last request added.
func (r request) lastDefinitions() (added []string) {
	var replaced string
	for _, e := range r.lastEdits() {
		replaced += e.old + "\n"
		added = append(added, slices.DeleteFunc(repomap.Definitions(e.now), func(name string) bool { return hasWord(replaced, name) })...)
	}
	return repomap.Unique(added)
}

// onlyRemoved reports whether the last request took words out of the files, and added none.
func (r request) onlyRemoved() bool {
	var all textChange
	for _, e := range r.lastEdits() {
		all = textChange{all.old + "\n" + e.old, all.now + "\n" + e.now}
	}
	return len(repomap.AddedWords(all.old, withoutComments(all.now))) == 0 && len(repomap.AddedWords(all.now, all.old)) > 0
}

// recap tells the end of a conversation in at most about some bytes: the words, without the calls.
func recap(history []llm.Message, bytes int) string {
	var lines []string
	used := 0
	for _, m := range slices.Backward(history) {
		speaker := "User"
		switch {
		case m.Kind == llm.Summary:
			speaker = "Summary"
		case m.Kind == llm.Note || m.Text() == "" || len(m.Calls()) > 0:
			continue
		case m.Role == llm.Assistant:
			speaker = "You"
		}
		line := fmt.Sprintf("%s: %.*s", speaker, bytes/2, m.Text())
		if used += len(line); used > bytes && len(lines) > 1 {
			break
		}
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// withoutPaths is a text without the paths in it, whose parts may be the names of functions too.
func (j *job) withoutPaths(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		existing, fresh := j.project.Paths(word)
		return len(existing)+len(fresh) > 0
	}), " ")
}
