package archive

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"buttercup/wasm/internal/model/llm"
)

// EncodeConversation writes messages as JSON, one to a line.
func EncodeConversation(messages []llm.Message) ([]byte, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, message := range messages {
		if err := encoder.Encode(message); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

// DecodeConversation undoes EncodeConversation, passing over blank lines. Errors call the data by name.
func DecodeConversation(name string, data []byte) (messages []llm.Message, err error) {
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var m llm.Message
		if json.Unmarshal(line, &m) != nil || !wellFormed(m) || m.Keep > len(messages) {
			return nil, fmt.Errorf("line %d of %s is not a message", number, name)
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// wellFormed checks what the rest of the program takes for granted of a message.
func wellFormed(m llm.Message) bool {
	if m.Role != llm.User && m.Role != llm.Assistant && m.Role != llm.Tool || m.Keep < 0 {
		return false
	}
	for _, p := range m.Parts {
		if (p.Type == llm.ImagePart) != (p.Image != nil) || (p.Type == llm.CallPart) != (p.Call != nil) ||
			(p.Type == llm.ResultPart) != (p.Result != nil) {
			return false
		}
		if p.Result != nil && slices.ContainsFunc(p.Result.Display.Steps, func(step llm.Message) bool { return !wellFormed(step) }) {
			return false
		}
	}
	return true
}
