package recovery

import (
	"cmp"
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
		prose, reply = recovered(reply, prose, tools, len(req.Messages))
	}
	live.release(prose)
	return reply, err
}

// recovered gives a reply with the calls that it holds as text, and what is left to show of the text that was streamed.
func recovered(reply llm.Message, streamed string, tools []string, position int) (string, llm.Message) {
	cut := reply.Stop == llm.StopLength || reply.Stop == llm.StopRepeated
	if strings.TrimSpace(reply.Text()) == "" && !cut && reply.Stop != llm.StopRefusal {
		return streamed, withReasonedCalls(reply, tools, position)
	}
	prose, calls := readCalls(reply.Text(), tools, cut)
	switch {
	case reply.Stop == llm.StopRepeated && len(calls) > 0:
		return prose, withCalls(reply, prose, nil, position)
	case reply.Stop == llm.StopRepeated:
		return prose, reply
	case len(calls) > 0:
		return prose, withCalls(reply, prose, calls, position)
	}
	return streamed, reply
}

// withReasonedCalls is for a reply without words, whose model went from its reasoning to a call and never closed the thought.
// Only the calls at the very end count: one that more reasoning follows was only considered.
func withReasonedCalls(reply llm.Message, tools []string, position int) llm.Message {
	for _, part := range slices.Backward(reply.Parts) {
		if part.Type != llm.ReasoningPart {
			continue
		}
		var calls []llm.Call
		end := len(part.Text)
		for _, w := range slices.Backward(findCalls(part.Text, tools, true, false)) {
			if strings.TrimSpace(part.Text[w.end:end]) != "" || slices.ContainsFunc(w.calls, isBroken) {
				break
			}
			calls, end = append(w.calls, calls...), w.start
		}
		if len(calls) == 0 {
			break
		}
		if reply = withCalls(reply, "", calls, position); part.Replay == nil { // a signed thought must stay as it is
			i := slices.IndexFunc(reply.Parts, func(p llm.Part) bool { return p.Text == part.Text })
			reply.Parts[i].Text = part.Text[:end]
		}
		break
	}
	return reply
}

// withCalls replaces a reply's text by its prose and its calls.
func withCalls(reply llm.Message, prose string, calls []llm.Call, position int) llm.Message {
	sum := crc32.ChecksumIEEE(fmt.Append(nil, cmp.Or(reply.Text(), reply.Reasoning()), position))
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

// callMarks lists what may open a call anywhere in a line.
func callMarks() []string {
	marks := []string{callOpen, functionOpen}
	for _, form := range vendorForms() {
		marks = append(marks, form.open)
	}
	return marks
}

func callScanner() scanner {
	return scanner{marks: append(callMarks(), thinkOpen), lineMarks: []string{"{", "[{", "[\n", toolCode}, skipsAsides: true}
}

// readCalls parts text into prose and calls to the named tools. cut says that
// the text was ended for the model, so that a missing tag is not mere sloppiness.
func readCalls(text string, tools []string, cut bool) (prose string, calls []llm.Call) {
	if calls := readWhole(text, tools, cut); anyDeclared(calls, tools) {
		return "", calls
	}
	var kept strings.Builder
	from := 0
	for _, w := range findCalls(text, tools, false, cut) {
		kept.WriteString(text[from:w.start])
		calls, from = append(calls, w.calls...), w.end
	}
	return kept.String() + text[from:], calls
}

// written is the calls in one stretch of a text.
type written struct {
	start, end int
	calls      []llm.Call
}

// findCalls finds the calls that a mark opens. inReasoning lets JSON without tags end a text that it does not begin.
func findCalls(text string, tools []string, inReasoning, cut bool) (all []written) {
	scan := callScanner()
	for mark := scan.next(text, false); mark != ""; mark = scan.next(text, false) {
		first := strings.TrimSpace(text[:scan.pos]) == ""
		found, rest := readAt(text[scan.pos:], mark, first || inReasoning, cut)
		end := max(len(text)-len(rest), scan.pos+len(mark))
		if isInSentence(text[:scan.pos], text[scan.pos:end], rest) {
			found = nil
		}
		// An unknown name goes to the gate, which tells the model, if the marks or a known name show that a call was meant.
		if len(found) > 0 && isPlainlyMeant(text[scan.pos:end], found) || anyDeclared(found, tools) {
			all = append(all, written{scan.pos, end, found})
		}
		scan.pos = end
	}
	return all
}

// isInSentence reports whether a closed call has words on both sides of it in their lines, which makes it an example.
func isInSentence(before, call, after string) bool {
	lead := strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:])
	return lead != "" && !strings.HasSuffix(lead, ">") && strings.HasSuffix(call, callClose) && continuesSentence(after)
}

func anyDeclared(calls []llm.Call, tools []string) bool {
	return slices.ContainsFunc(calls, func(call llm.Call) bool {
		_, ok := tool.Named(tools, call.Name)
		return ok
	})
}

// isPlainlyMeant reports whether text has an opening and a closing tag, or is sound calls behind a vendor's token.
func isPlainlyMeant(text string, calls []llm.Call) bool {
	if _, ok := vendorFormAt(text); ok {
		return len(calls) > 0 && !slices.ContainsFunc(calls, isBroken)
	}
	return strings.HasPrefix(text, "<") && (strings.HasSuffix(text, callClose) || strings.HasSuffix(text, functionClose))
}

// readAt reads what a mark opens, and returns the text after it.
func readAt(text, mark string, first, cut bool) (calls []llm.Call, rest string) {
	switch form, isVendors := vendorFormAt(text); {
	case mark == thinkOpen:
		_, rest, _ = strings.Cut(text, thinkClose)
		return nil, rest
	case mark == toolCode:
		return readToolCode(text, cut)
	case isVendors:
		if calls, rest = form.readAt(text); continuesSentence(rest) {
			return nil, rest
		}
		return calls, rest
	}
	body, tagged := cutTag(text, callOpen)
	switch body = strings.TrimLeft(body, blanks); {
	case strings.HasPrefix(body, functionOpen):
		calls, rest = readFunction(body, cut)
		tagged = true
	case tagged && glmName().MatchString(body):
		calls, rest = readGLM(body, cut)
		if after, _ := cutTag(rest, callClose); continuesSentence(after) {
			return nil, after
		}
	default:
		calls, rest = readSeveral(body, tagged)
	}
	rest, closed := cutTag(rest, callClose)
	// JSON with neither tag may be an answer or an example, unless it is the whole reply.
	if !tagged && !closed && (!first || strings.TrimSpace(rest) != "") {
		return nil, rest
	}
	return calls, rest
}

// continuesSentence reports whether words follow a call on its line, which makes it an example: a vendor's call ends the turn.
func continuesSentence(rest string) bool {
	line, _, _ := strings.Cut(rest, "\n")
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '<' && !strings.HasPrefix(line, mistralOpen)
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
	// begun is set once the reply cannot be one that readWhole reads.
	begun bool
	name  string // the tool being called, once that is plain
}

func (h *callBuffer) feed(piece string) {
	h.text.WriteString(piece)
	text, from := h.text.String(), h.scan.pos
	h.begun = h.begun || !mayBeWhole(text, h.tools)
	likely := !h.begun // that a call is being written
	if h.begun {
		mark := h.scan.next(text, true)
		likely = mark == toolCode || mark != thinkOpen && slices.Contains(h.scan.marks, mark)
	}
	if h.scan.pos > from {
		h.emit(llm.Delta{Type: llm.TextDelta, Text: text[from:h.scan.pos]})
	}
	if h.name == "" && likely && len(text)-len(piece)-h.scan.pos < nameWithin {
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
