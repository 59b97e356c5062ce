package guidance

import (
	"maps"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
)

// thread is the conversation that the model is sent: questions and answers, with no calls. It only grows, or is cut back
// to an earlier point, so that each request extends an earlier one and the server's cache holds.
type thread struct {
	exchanges []llm.Exchange
	// told and shown go with the next question.
	told  []string
	shown map[string]string
}

// threadOf rebuilds the thread from the log. It is empty if the last reply was not guided, or a compaction has taken its start.
func threadOf(history []llm.Message) thread {
	var exchanges []llm.Exchange
	for _, m := range history {
		if m.Role == llm.Assistant && m.Sent.Tools.Bytes > 0 {
			exchanges = nil
		}
		for _, e := range m.Exchanges {
			switch {
			case e.Apart:
			case e.After > len(exchanges):
				exchanges = nil
			default:
				exchanges = append(exchanges[:e.After], e)
			}
		}
	}
	return thread{exchanges: exchanges}
}

// tell adds a paragraph to the next question.
func (t *thread) tell(text string) {
	if text != "" {
		t.told = append(t.told, text)
	}
}

// tellFile adds a file's text, or what stands for it, unless that is the last that the model saw of the file.
func (t *thread) tellFile(name, version, text string) {
	if !t.knows(name, version) {
		t.tell(text)
		t.shown = with(t.shown, name, version)
	}
}

func (t *thread) knows(name, version string) bool { return t.lastShown(name) == hash(version) }

// holds reports whether the model has been shown a text.
func (t *thread) holds(text string) bool {
	return slices.ContainsFunc(t.exchanges, func(e llm.Exchange) bool { return strings.Contains(e.Question, text) })
}

func (t *thread) lastShown(name string) string {
	if h, ok := t.shown[name]; ok {
		return h
	}
	for _, e := range slices.Backward(t.exchanges) {
		if h, ok := e.Shown[name]; ok {
			return h
		}
	}
	return ""
}

func with(shown map[string]string, name, version string) map[string]string {
	all := map[string]string{name: ""}
	maps.Copy(all, shown)
	all[name] = hash(version)
	return all
}

func hash(text string) string { return vfs.VersionOf([]byte(text))[:12] }

// pose makes the next exchange, which has no answer yet.
func (t *thread) pose(question string) llm.Exchange {
	e := llm.Exchange{After: len(t.exchanges), Question: strings.Join(append(t.told, question), "\n\n"), Shown: t.shown}
	t.told, t.shown = nil, nil
	return e
}

// messages is the thread with one more question. The pictures go with the question that has the given index.
func (t *thread) messages(next llm.Exchange, pictures []llm.Part, picturesAt int) (messages []llm.Message) {
	for i, e := range append(slices.Clip(t.exchanges), next) {
		question := llm.Say(llm.User, e.Question)
		if i == picturesAt {
			question.Parts = append(question.Parts, pictures...)
		}
		messages = append(messages, question, llm.Say(llm.Assistant, e.Answer))
	}
	return messages[:len(messages)-1]
}

// mark returns the thread as it is, to go back to.
func (t *thread) mark() thread {
	return thread{slices.Clone(t.exchanges), slices.Clone(t.told), t.shown}
}

func (t *thread) bytes() (size int) {
	for _, e := range t.exchanges {
		size += len(e.Question) + len(e.Answer)
	}
	return size
}
