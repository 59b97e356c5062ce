package recovery

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

const (
	callOpen     = "<tool_call>"
	callClose    = "</tool_call>"
	functionOpen = "<function="
)

// textCalls recovers calls that a model wrote as text, when it made no native one.
type textCalls struct {
	next   llm.Model
	wanted func() bool
}

func (t textCalls) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if len(req.Tools) == 0 {
		return t.next.Stream(ctx, req, emit)
	}
	var tools []string
	for _, spec := range req.Tools {
		tools = append(tools, spec.Name)
	}
	live := &callBuffer{emit: emit, tools: tools, scan: callScanner()}
	reply, err := t.next.Stream(ctx, req, func(delta llm.Delta) {
		if delta.Type == llm.TextDelta && t.wanted() {
			live.feed(delta.Text)
		} else {
			emit(delta)
		}
	})
	prose := live.text.String()
	if err == nil && t.wanted() && len(reply.Calls()) == 0 {
		if rest, calls := readCalls(reply.Text(), tools, reply.Stop == llm.StopLength); len(calls) > 0 {
			prose, reply = rest, withCalls(reply, rest, calls, len(req.Messages))
		}
	}
	live.release(prose)
	return reply, err
}

// withCalls replaces a reply's text by its prose and its calls.
func withCalls(reply llm.Message, prose string, calls []llm.Call, position int) llm.Message {
	sum := crc32.ChecksumIEEE(fmt.Append(nil, reply.Text(), position))
	reply.Parts = slices.DeleteFunc(slices.Clone(reply.Parts), func(p llm.Part) bool { return p.Type == llm.TextPart })
	if prose = strings.TrimSpace(prose); prose != "" {
		reply.Parts = append(reply.Parts, textPart(prose))
	}
	for i, call := range calls {
		call.ID = fmt.Sprintf("c%08x", sum+uint32(i)) // nine letters and digits, which every server takes
		reply.Parts = append(reply.Parts, llm.Part{Type: llm.CallPart, Call: &call})
	}
	return reply
}

func callScanner() scanner {
	return scanner{marks: []string{callOpen, functionOpen, thinkOpen}, lineMarks: []string{"{", "[{", "[\n"}, skipsAsides: true}
}

// readCalls parts text into prose and calls to the named tools. cut says that
// the output limit ended the text, so that a missing tag is not mere sloppiness.
func readCalls(text string, tools []string, cut bool) (prose string, calls []llm.Call) {
	var kept strings.Builder
	scan, from := callScanner(), 0
	for mark := scan.next(text, false); mark != ""; mark = scan.next(text, false) {
		found, rest := readAt(text[scan.pos:], mark, strings.TrimSpace(text[:scan.pos]) == "", cut)
		end := max(len(text)-len(rest), scan.pos+len(mark))
		undeclared := func(call llm.Call) bool {
			_, ok := tool.Named(tools, call.Name)
			return !ok
		}
		// An unknown name goes to the gate, which tells the model, if both tags or a known name show that a call was meant.
		if len(found) > 0 && enclosed(text[scan.pos:end]) || len(slices.DeleteFunc(slices.Clone(found), undeclared)) > 0 {
			kept.WriteString(text[from:scan.pos])
			calls, from = append(calls, found...), end
		}
		scan.pos = end
	}
	return kept.String() + text[from:], calls
}

// enclosed reports whether a written call has an opening and a closing tag.
func enclosed(written string) bool {
	return strings.HasPrefix(written, "<") && (strings.HasSuffix(written, callClose) || strings.HasSuffix(written, functionClose))
}

// readAt reads what a mark opens, and returns the text after it.
func readAt(text, mark string, first, cut bool) (calls []llm.Call, rest string) {
	if mark == thinkOpen {
		_, rest, _ = strings.Cut(text, thinkClose)
		return nil, rest
	}
	body, tagged := cutTag(text, callOpen)
	if body = strings.TrimLeft(body, blanks); strings.HasPrefix(body, functionOpen) {
		calls, rest = readFunction(body, cut)
		tagged = true
	} else {
		calls, rest = readJSON(body, tagged)
	}
	rest, closed := cutTag(rest, callClose)
	// JSON with neither tag may be an answer or an example, unless it is the whole reply.
	if !tagged && !closed && (!first || strings.TrimSpace(rest) != "") {
		return nil, rest
	}
	return calls, rest
}

// cutTag removes blanks and tag from the start of text, if the tag is there.
func cutTag(text, tag string) (rest string, found bool) {
	if rest, found = strings.CutPrefix(strings.TrimLeft(text, blanks), tag); found {
		return rest, true
	}
	return text, false
}

func brokenCall(name, text string) []llm.Call {
	return []llm.Call{{Name: name, Args: json.RawMessage("{}"), Broken: text}}
}

// callBuffer streams prose, and holds back all from the first thing that may be a
// call: only the whole reply shows whether it is one.
type callBuffer struct {
	emit  func(llm.Delta)
	tools []string
	text  strings.Builder
	scan  scanner
	name  string // the tool being called, once that is plain
}

func (h *callBuffer) feed(piece string) {
	h.text.WriteString(piece)
	text, from := h.text.String(), h.scan.pos
	mark := h.scan.next(text, true)
	if h.scan.pos > from {
		h.emit(llm.Delta{Type: llm.TextDelta, Text: text[from:h.scan.pos]})
	}
	if h.name == "" && (mark == callOpen || mark == functionOpen) {
		piece = text[h.scan.pos:]
		h.name, _ = tool.Named(h.tools, calledName(piece))
	}
	if h.name != "" {
		h.emit(llm.Delta{Type: llm.CallDelta, Name: h.name, Text: piece})
	}
}

// release streams the part of the reply's prose that was held back.
func (h *callBuffer) release(prose string) {
	if held, ok := strings.CutPrefix(prose, h.text.String()[:h.scan.pos]); ok && held != "" {
		h.emit(llm.Delta{Type: llm.TextDelta, Text: held})
	}
}
