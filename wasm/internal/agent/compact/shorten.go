package compact

import (
	"encoding/json"
	"slices"

	"buttercup/wasm/internal/model/llm"
)

const (
	// smallMessage is the tokens of a message that is not worth shortening.
	smallMessage  = 500
	shortenedMark = "\n\n[… A part of this message is left out here: it is too long for the context window. …]\n\n"
)

// Shortener keeps one oversized message from blocking a conversation, also where no summary can be made:
// the model is sent its start and its end, with a mark between. The log keeps it whole. What the user
// wrote in the latest request is never shortened, since the model would then act on a part of it.
// The zero value shortens only what a known window cannot hold.
type Shortener struct {
	limits map[messageKey]int // tokens
}

// messageKey finds a message again after a compaction has moved it.
type messageKey struct {
	time   int64
	tokens int
}

func keyOf(m llm.Message) messageKey { return messageKey{m.Time, Estimate(m)} }

// Apply returns the messages to send, and whether it shortened any. A window of 0 is unknown.
func (s *Shortener) Apply(req llm.Request, window int) (messages []llm.Message, shortened bool) {
	messages, room := req.Messages, max(window-Overhead(req), smallMessage)
	isLive := liveWords(messages)
	for i, m := range req.Messages {
		key := keyOf(m)
		// The estimate can be a third too high, so nearer to the limit than that, the server decides.
		if window > 0 && key.tokens*3/4 > room && s.limits[key] == 0 {
			s.limit(key, room/4)
		}
		if limit := s.limits[key]; limit > 0 && !isLive(i) {
			if !shortened {
				messages, shortened = slices.Clone(messages), true
			}
			messages[i] = shorten(m, limit)
		}
	}
	return messages, shortened
}

// Tighten is called when a server has refused what Apply made of these messages. It cuts the oversized ones to a
// quarter, and reports whether there were any. A message is oversized if it outweighs all the others together,
// or if its own request got no reply. A conversation that is merely long is left to compaction.
func (s *Shortener) Tighten(messages []llm.Message) bool {
	sizes, total := s.sizes(messages)
	isLive := liveWords(messages)
	oversized, largest, unanswered := map[messageKey]int{}, 0, false
	for i, m := range slices.Backward(messages) {
		unanswered = unanswered && m.Role == llm.User
		if sizes[i] > smallMessage && !isLive(i) && (unanswered || sizes[i] > total/2) {
			oversized[keyOf(m)], largest = sizes[i], max(largest, sizes[i])
		}
		unanswered = unanswered || m.OpensRequest()
	}
	for key, size := range oversized {
		if size > largest/2 {
			s.limit(key, size/4)
		}
	}
	return largest > 0
}

// MostlyLive reports whether most of a request, as it is sent, is what the user wrote in the latest one.
func (s *Shortener) MostlyLive(req llm.Request) bool {
	sizes, total := s.sizes(req.Messages)
	isLive, live := liveWords(req.Messages), 0
	for i, size := range sizes {
		if isLive(i) {
			live += size
		}
	}
	return live > smallMessage && live > (total+Overhead(req))/2
}

func (s *Shortener) limit(key messageKey, tokens int) {
	if s.limits == nil {
		s.limits = map[messageKey]int{}
	}
	s.limits[key] = tokens
}

// sizes gives the tokens of each message as it is sent, and their sum.
func (s *Shortener) sizes(messages []llm.Message) (sizes []int, total int) {
	isLive := liveWords(messages)
	for i, m := range messages {
		key := keyOf(m)
		size := key.tokens
		if limit := s.limits[key]; limit > 0 && !isLive(i) {
			size = limit
		}
		sizes, total = append(sizes, size), total+size
	}
	return sizes, total
}

// liveWords tells which messages hold the user's words of the latest request. After a compaction, the summary may.
func liveWords(messages []llm.Message) func(i int) bool {
	opening := max(lastIndex(messages, llm.Message.OpensRequest), 0)
	return func(i int) bool { return i == opening || i > opening && messages[i].Kind == llm.Steer }
}

// shorten cuts a message to about this many tokens, shared equally among its parts.
func shorten(m llm.Message, tokens int) llm.Message {
	m.Origin = llm.Origin{} // what a vendor signed is void once changed, so it goes back as another model's would
	m.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p llm.Part) bool { return p.Type == llm.ReasoningPart })
	share := tokens / max(len(m.Parts), 1)
	size := max(share*bytesPerToken, 2*len(shortenedMark))
	for i, p := range m.Parts {
		switch {
		case p.Type == llm.ImagePart && share < pictureTokens:
			p = llm.Part{Type: llm.TextPart, Text: shortenedMark}
		case p.Call != nil && len(p.Call.Args) > size:
			call := *p.Call
			call.Args, _ = json.Marshal(map[string]string{"shortened": clipWith(string(call.Args), size, shortenedMark)}) // a string always encodes
			p.Call = &call
		case p.Result != nil:
			result := *p.Result
			result.Text = clipWith(result.Text, size, shortenedMark)
			if len(result.Images)*pictureTokens > share {
				result.Images, result.Text = nil, result.Text+pictureRemoved
			}
			p.Result = &result
		default:
			p.Text = clipWith(p.Text, size, shortenedMark)
		}
		m.Parts[i] = p
	}
	return m
}
