package compact

import (
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
)

// shortestEntry is the least of an entry that is still worth reading.
const shortestEntry = 300

// render writes messages as plain text of at most size bytes. As text, a
// conversation needs no tool definitions, and a model does not try to carry it on.
// Long entries are shortened first, then the middle of the whole.
func render(messages []llm.Message, size int) (text string, abridged bool) {
	var entries []string
	for _, m := range messages {
		entries = append(entries, entriesOf(m)...)
	}
	text = strings.Join(entries, "\n\n")
	abridged = len(text) > size
	for longest := size / 2; len(text) > size && longest >= shortestEntry; longest /= 2 {
		short := slices.Clone(entries)
		for i := range short {
			if i > 0 || messages[0].Kind != llm.Summary { // an earlier summary is all that is left of its time
				short[i] = clip(short[i], longest)
			}
		}
		text = strings.Join(short, "\n\n")
	}
	return clip(text, size), abridged
}

func entriesOf(m llm.Message) []string {
	var entries []string
	if text := m.Text(); text != "" {
		entries = append(entries, fmt.Sprintf("[%s] %s", m.Role, text))
	}
	for _, p := range m.Parts {
		switch p.Type {
		case llm.ImagePart:
			entries = append(entries, "[picture]")
		case llm.CallPart:
			entries = append(entries, fmt.Sprintf("[call] %s %s", p.Call.Name, p.Call.SafeArgs()))
		case llm.ResultPart:
			entries = append(entries, fmt.Sprintf("[result of %s] %s", p.Result.Name, p.Result.Text))
		}
	}
	return entries
}

// clip shortens text to size bytes by leaving out its middle.
func clip(text string, size int) string { return clipWith(text, size, " […] ") }

func clipWith(text string, size int, gap string) string {
	if len(text) <= size {
		return text
	}
	half := max(size-len(gap), 0) / 2
	return strings.ToValidUTF8(text[:half], "") + gap + strings.ToValidUTF8(text[len(text)-half:], "")
}
