package recovery

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
)

var (
	// These match the start of a form, and any text that may yet become that.
	fencedStart = pattern.Lazy("^(?:`{1,2}$|```\\w*\\s*(?:$|[\\[{]))")
	listStart   = pattern.Lazy(`^\[\s*(?:\{|[\w.-]*(?:$|\())`)

	callKey   = pattern.Lazy(`"(?:name|arguments|parameters)"\s*:`)
	fenceOpen = pattern.Lazy("^\\s*```(\\w*)\\s*")
	// wordsAfterFence finds prose among blocks whose content could not be read.
	wordsAfterFence = pattern.Lazy("\n```[ \t\r]*\n\\s*[^`\\s]")
)

// mayBeWhole reports whether a reply that begins so may be one that readWhole reads. Once false, it is false however the reply goes on.
func mayBeWhole(text string, tools []string) bool {
	head := strings.TrimLeft(text, blanks)
	head = head[:min(len(head), nameWithin)]
	if fencedStart().MatchString(head) {
		return len(head) < nameWithin || callKey().MatchString(head)
	}
	return listStart().MatchString(head) || slices.ContainsFunc(tools, func(name string) bool {
		return strings.HasPrefix(name+`{"`, head) || strings.HasPrefix(head, name+`{"`)
	})
}

// readWhole reads the forms that have no mark, and so are calls only if the reply holds nothing else: fenced JSON,
// a pythonic list, and Mistral's NAME{…} from a server that drops its tokens.
func readWhole(text string, tools []string, cut bool) (calls []llm.Call) {
	if !mayBeWhole(text, tools) {
		return nil
	}
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "`"):
		return readFenced(text, cut)
	case opensJSON(text):
		calls, text = readSeveral(text, false)
	case strings.HasPrefix(text, "["):
		ended := cut || strings.HasSuffix(text, "]") // or else a broken call would take the words after it along
		if calls, text = readPython(text); !ended && slices.ContainsFunc(calls, isBroken) {
			return nil
		}
	default:
		for mistralName().MatchString(text) {
			var found []llm.Call
			found, text = readMistral(text)
			calls = append(calls, found...)
		}
	}
	if strings.TrimSpace(text) != "" {
		return nil
	}
	return calls
}

func isBroken(call llm.Call) bool { return call.Broken != "" }

// readFenced reads text that is nothing but fenced blocks of calls. The last may lack its closing fence.
func readFenced(text string, cut bool) (calls []llm.Call) {
	for strings.TrimSpace(text) != "" {
		open := fenceOpen().FindStringSubmatch(text)
		if open == nil {
			return nil
		}
		body := text[len(open[0]):]
		var found []llm.Call
		var rest string
		if opensJSON(body) {
			found, rest = readSeveral(body, false)
		} else if fence+open[1] == toolCode {
			found, rest = readPython(body)
		}
		if len(found) == 0 {
			return nil
		}
		if last := found[len(found)-1]; isBroken(last) && rest == "" && !cut &&
			(wordsAfterFence().MatchString(last.Broken) || opensJSON(body) && len(callKey().FindAllString(last.Broken, 2)) < 2) {
			return nil
		}
		calls = append(calls, found...)
		text, _ = cutTag(rest, fence)
	}
	return calls
}
