package recovery

import (
	"context"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
)

// Harmony is gpt-oss's format. A reply is a row of messages, each with a header that names its channel and, for a call, its recipient:
//
//	<|channel|>analysis<|message|>…<|end|><|start|>assistant<|channel|>commentary to=functions.NAME<|message|>{…}<|call|>
//
// A server that drops the tokens leaves their bare words: analysis…assistantcommentary to=functions.NAME json{…}
const (
	harmonyStart   = "<|start|>"
	harmonyChannel = "<|channel|>"
	harmonyMessage = "<|message|>"
	harmonyEnd     = "<|end|>"
	harmonyCall    = "<|call|>"
	harmonyReturn  = "<|return|>"
)

var (
	tokenHeader = pattern.Lazy(`^(?:\s|<\|\w+\|>|assistant|analysis|commentary|final|json|code|to=[\w.-]+)*?<\|message\|>`)
	bareCall    = pattern.Lazy(`^\s*(?:(?:assistant)?(?:analysis|commentary)? )?to=([\w.-]+?)(?:commentary)?\s*(?:json|code)?\s*\{`)
	bareHeader  = pattern.Lazy(`^\s*(?:assistant)?(?:analysis|commentary|final)`)
	bareStart   = pattern.Lazy(`^analysis\p{Lu}`)
	recipient   = pattern.Lazy(`to=([\w.-]+)`)
)

// header is the start of one message. Its length is 0 if there is none.
type header struct {
	length int
	to     string
	words  string
}

func readHeader(text string) header {
	text = text[:min(len(text), nameWithin)]
	if words := tokenHeader().FindString(text); words != "" {
		h := header{length: len(words), words: words}
		if match := recipient().FindStringSubmatch(words); match != nil {
			h.to = match[1]
		}
		return h
	}
	if match := bareCall().FindStringSubmatch(text); match != nil {
		return header{length: len(match[0]) - len("{"), to: match[1]}
	}
	return header{}
}

// readHarmony reads the calls that text begins with. What follows <|call|> is dropped: the model was to stop there, and makes up a result.
func readHarmony(text string) (calls []llm.Call, rest string) {
	rest = text
	for h := readHeader(rest); h.to != ""; h = readHeader(rest) {
		var found []llm.Call
		found, rest = readArguments(strings.TrimPrefix(h.to, "functions."), strings.TrimLeft(rest[h.length:], blanks))
		calls = append(calls, found...)
	}
	if after, ended := cutTag(rest, harmonyCall); ended && len(calls) > 0 && !continuesSentence(after) {
		return calls, ""
	}
	for _, tag := range []string{harmonyCall, harmonyEnd} {
		rest, _ = cutTag(rest, tag)
	}
	return calls, rest
}

// channels turns a reply in Harmony into reasoning and text. A call stays in the text, for textCalls to read.
type channels struct{ next llm.Model }

func (c channels) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	live := &channelSplitter{emit: emit}
	reply, err := c.next.Stream(ctx, req, func(delta llm.Delta) {
		if delta.Type == llm.TextDelta {
			live.feed(delta.Text, true)
		} else {
			emit(delta)
		}
	})
	live.feed("", false)

	said := map[llm.DeltaType]string{}
	whole := &channelSplitter{emit: func(delta llm.Delta) { said[delta.Type] += delta.Text }}
	whole.feed(reply.Text(), false)
	switch {
	case whole.headers == 0:
	case whole.bare && whole.headers == 1 && whole.state == inAnalysis && reply.Stop == llm.StopEnd:
		emit(llm.Delta{Type: llm.TextDelta, Text: reply.Text()}) // it only began with a word such as analysisResult
	default:
		isText := func(p llm.Part) bool { return p.Type == llm.TextPart }
		reply.Parts = append(slices.DeleteFunc(slices.Clone(reply.Parts), isText), wordParts(said[llm.ReasoningDelta], said[llm.TextDelta])...)
	}
	return reply, err
}

type channelState int

const (
	atStart channelState = iota
	atHeader
	inAnalysis
	inCommentary
	inFinal
	passing // the rest goes on as it is: it is a call, or not Harmony
)

// channelSplitter passes text on as it arrives, holding back only what may be the start of a header.
type channelSplitter struct {
	emit    func(llm.Delta)
	held    string
	state   channelState
	bare    bool
	headers int
	spoke   bool // there has been text
}

func (s *channelSplitter) feed(piece string, more bool) {
	s.held += piece
	for s.held != "" && s.step(more) {
	}
}

// step reports false if it must wait for more.
func (s *channelSplitter) step(more bool) bool {
	switch s.state {
	case atStart:
		return s.begin(more)
	case atHeader:
		return s.header(more)
	case passing:
		s.send(llm.TextDelta, len(s.held))
		return false
	case inFinal: // a token is its end only if nothing follows, since an answer may speak of tokens
		end := len(s.held) - heldBack(s.held, harmonyReturn, harmonyEnd)
		if !more && !strings.HasSuffix(s.held, ">") {
			end = len(s.held)
		}
		s.send(llm.TextDelta, end)
		return false
	default:
		return s.body(more)
	}
}

func (s *channelSplitter) begin(more bool) bool {
	const longestLetter = 4
	head := strings.TrimLeft(s.held, blanks)
	undecided := strings.HasPrefix(head, "analysis") && len(head) < len("analysis")+longestLetter
	s.state = passing
	for _, start := range []string{harmonyChannel, harmonyStart, "to=functions.", "commentary to=", "analysis to=", "assistantcommentary to="} {
		if undecided = undecided || strings.HasPrefix(start, head); strings.HasPrefix(head, start) || bareStart().MatchString(head) {
			s.state, s.bare = atHeader, head[0] != '<'
			return true
		}
	}
	if undecided && more {
		s.state = atStart
	}
	return s.state == passing
}

func (s *channelSplitter) header(more bool) bool {
	h := readHeader(s.held)
	mayGrow := more && len(s.held) < nameWithin
	if words := bareHeader().FindString(s.held); h.length == 0 && s.bare && words != "" {
		if after := s.held[len(words):]; !strings.HasPrefix(after, " to=") && (!mayGrow || !strings.HasPrefix(" to=", after)) {
			h = header{length: len(words), words: words}
		}
	}
	switch {
	case h.length == 0 && mayGrow:
		return false
	case h.length == 0:
		if s.state = passing; s.headers > 0 {
			for _, tag := range []string{harmonyEnd, harmonyCall, harmonyReturn} {
				s.held, _ = cutTag(s.held, tag)
			}
		}
		return true
	case h.to != "":
		s.state = passing
	case strings.Contains(h.words, "analysis"):
		s.state = inAnalysis
	case strings.Contains(h.words, "commentary"):
		s.state = inCommentary
	default:
		s.state = inFinal
	}
	s.held, s.headers = s.held[h.length:], s.headers+1
	if h.to != "" {
		s.held = harmonyChannel + "commentary to=" + h.to + harmonyMessage + s.held
	}
	if s.spoke && s.state != inAnalysis {
		s.held = "\n\n" + s.held
	}
	return true
}

func (s *channelSplitter) body(more bool) bool {
	ends := []string{harmonyEnd, harmonyCall, harmonyReturn, harmonyStart, harmonyChannel}
	if s.bare {
		ends = []string{"assistantfinal", "assistantcommentary", "assistantanalysis", "assistant to="}
	}
	kind := llm.TextDelta
	if s.state == inAnalysis {
		kind = llm.ReasoningDelta
	}
	end := indexAny(s.held, ends...)
	if end < len(s.held) {
		s.state = atHeader
	} else if more {
		end -= heldBack(s.held, ends...)
	}
	s.send(kind, end)
	return s.state == atHeader
}

func (s *channelSplitter) send(kind llm.DeltaType, length int) {
	if length > 0 {
		s.emit(llm.Delta{Type: kind, Text: s.held[:length]})
		s.held, s.spoke = s.held[length:], s.spoke || kind == llm.TextDelta
	}
}

// heldBack is the length of the longest end of text that is a tag, or the start of one.
func heldBack(text string, tags ...string) (length int) {
	for _, tag := range tags {
		for n := min(len(tag), len(text)); n > length; n-- {
			if strings.HasSuffix(text, tag[:n]) {
				length = n
			}
		}
	}
	return length
}
