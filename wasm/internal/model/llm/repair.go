package llm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
)

// What Repair says where a vendor wants words and the log has none.
const (
	noResult = "This call has no result: it was interrupted, and may or may not have run."
	noOutput = "(no output)"
)

// ContinueText is the line that asks a model to go on.
const ContinueText = "Continue."

// Repair turns a log, in whatever state STOP, a crash or a change of vendor
// left it, into a history that every vendor accepts:
//
//   - It opens with a User message, does not end with an Assistant message,
//     and has no empty message and no two neighbours of one role.
//   - An Assistant message with calls is followed by one Tool message that
//     holds exactly one result for each, in the calls' order.
//   - Call ids are unique, and arguments are JSON objects.
//   - Reasoning and Replay survive only in finished replies of the model `to`.
//
// The log is not changed. What Repair makes of a reply never depends on later
// replies, so a server's prompt cache stays valid as the log grows.
func Repair(log []Message, to Origin) []Message {
	h := history{to: to, messages: make([]Message, 0, len(log)+1), taken: make(map[string]bool, len(log)/2)}
	h.add(log)
	return h.messages
}

type history struct {
	to       Origin
	messages []Message
	taken    map[string]bool // call ids
	follows  bool            // messages come before these, and give the model the turn
}

func (h *history) add(log []Message) {
	for i, m := range log {
		switch m.Role {
		case User:
			h.addUser(m.Parts)
		case Assistant:
			h.addReply(m, resultsAtHead(log[i+1:]))
		}
	}
	h.giveModelTheTurn()
}

func (h *history) endsWith(role Role) bool {
	return len(h.messages) > 0 && h.messages[len(h.messages)-1].Role == role
}

func (h *history) giveModelTheTurn() {
	if !h.endsWith(User) && !h.endsWith(Tool) && (len(h.messages) > 0 || !h.follows) {
		h.messages = append(h.messages, Say(User, ContinueText))
	}
}

// addUser joins neighbouring User messages, which some chat templates refuse.
func (h *history) addUser(parts []Part) {
	for _, p := range parts {
		if !p.says() && (p.Type != ImagePart || p.Image == nil || len(p.Image.Data) == 0) {
			continue
		}
		if !h.endsWith(User) {
			h.messages = append(h.messages, Message{Role: User})
		}
		last := &h.messages[len(h.messages)-1]
		last.Parts = append(last.Parts, p)
	}
}

func (h *history) addReply(m Message, results pending) {
	own := m.Origin.Provider == h.to.Provider && m.Origin.Model == h.to.Model && m.Stop != StopAborted
	var parts, answers []Part
	for _, p := range m.Parts {
		if !own {
			p.Replay = nil
		}
		switch {
		case p.Type == CallPart && p.Call != nil:
			result, found := results.take(p.Call.ID)
			if !found && m.Stop == StopAborted {
				continue
			}
			p.Call = &Call{ID: h.uniqueID(p.Call.ID, own), Name: safeName(p.Call.Name), Args: p.Call.SafeArgs()}
			parts, answers = append(parts, p), append(answers, answerTo(*p.Call, result))
		case p.says(), p.Type == TextPart && p.Replay != nil, p.Type == ReasoningPart && own:
			parts = append(parts, p)
		}
	}
	if len(answers) == 0 && !slices.ContainsFunc(parts, Part.says) {
		return
	}
	for parts[len(parts)-1].Type == ReasoningPart { // reasoning that led to nothing is refused
		parts = parts[:len(parts)-1]
	}
	h.giveModelTheTurn()
	h.messages = append(h.messages, Message{Role: Assistant, Parts: parts, Origin: m.Origin})
	if len(answers) > 0 {
		h.messages = append(h.messages, Message{Role: Tool, Parts: answers})
	}
}

func (p Part) says() bool { return p.Type == TextPart && strings.TrimSpace(p.Text) != "" }

// uniqueID lets a model keep its own ids, since some read meaning into them.
// Any other becomes nine letters and digits, the one form that all vendors take.
func (h *history) uniqueID(id string, own bool) string {
	if !own || id == "" {
		id = shortID(id, len(h.taken))
	}
	for h.taken[id] {
		id = shortID(id, len(h.taken))
	}
	h.taken[id] = true
	return id
}

func shortID(id string, place int) string {
	hash := fnv.New64a()
	hash.Write(fmt.Append(nil, id, "/", place))
	return fmt.Sprintf("c%08x", uint32(hash.Sum64()))
}

// safeName keeps a name that a model made up within what vendors accept in a history.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if name == "" {
		return "unnamed"
	}
	return name[:min(len(name), 64)]
}

// SafeArgs spells arguments the same way before and after the log has been
// stored, which compacts JSON and escapes the characters of HTML.
func (call Call) SafeArgs() json.RawMessage {
	var compact bytes.Buffer
	if call.Broken != "" || json.Compact(&compact, call.Args) != nil || compact.Bytes()[0] != '{' {
		return json.RawMessage("{}")
	}
	return Unescaped(compact.Bytes())
}

// Unescaped undoes the escapes that Go's JSON encoder gives to the characters of HTML.
func Unescaped(value json.RawMessage) json.RawMessage {
	if !bytes.Contains(value, []byte(`\u`)) {
		return value
	}
	return json.RawMessage(unescape.Replace(string(value)))
}

var unescape = strings.NewReplacer(
	`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u2028`, "\u2028", `\u2029`, "\u2029")

func answerTo(call Call, logged Result) Part {
	result := Result{CallID: call.ID, Name: call.Name, Text: logged.Text, IsError: logged.IsError}
	if strings.TrimSpace(result.Text) == "" {
		result.Text = noOutput
	}
	for _, image := range logged.Images {
		if len(image.Data) > 0 {
			result.Images = append(result.Images, image)
		}
	}
	return Part{Type: ResultPart, Result: &result}
}

// pending holds results, oldest first: a server may give two calls one id.
type pending []*Result

// resultsAtHead collects the results logged before the next reply.
func resultsAtHead(log []Message) (results pending) {
	for i := 0; i < len(log) && log[i].Role != Assistant; i++ {
		for _, p := range log[i].Parts {
			if p.Type == ResultPart && p.Result != nil {
				results = append(results, p.Result)
			}
		}
	}
	return results
}

func (p pending) take(id string) (result Result, found bool) {
	for i, r := range p {
		if r != nil && r.CallID == id {
			p[i] = nil
			return *r, true
		}
	}
	return Result{Text: noResult, IsError: true}, false
}
