package adapter

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/eval/trace"
)

// attributes turns OTLP's list of dotted keys and typed values into a tree.
// Where a key is both a value and the start of other keys, the others win.
func attributes(list Value) Value {
	root := map[string]any{}
	for _, attribute := range list.List() {
		at, keys := root, strings.SplitN(attribute.Get("key").String(), ".", 16)
		for _, key := range keys[:len(keys)-1] {
			next, ok := at[key].(map[string]any)
			if !ok {
				next = map[string]any{}
				at[key] = next
			}
			at = next
		}
		if _, taken := at[keys[len(keys)-1]].(map[string]any); !taken {
			at[keys[len(keys)-1]] = untyped(attribute.Get("value"))
		}
	}
	return Value{raw: listed(root)}
}

func untyped(v Value) any {
	if list := v.Get("arrayValue", "array_value"); list.Exists() {
		items := []any{}
		for _, item := range list.Get("values").List() {
			items = append(items, untyped(item))
		}
		return items
	}
	if pairs := v.Get("kvlistValue", "kvlist_value"); pairs.Exists() {
		object := map[string]any{}
		for _, pair := range pairs.Get("values").List() {
			object[pair.Get("key").String()] = untyped(pair.Get("value"))
		}
		return object
	}
	return v.Get("stringValue", "intValue", "doubleValue", "boolValue", "string_value", "int_value").raw
}

// listed makes a list of each object whose keys are positions. Exporters that limit attributes leave gaps.
func listed(node any) any {
	object, ok := node.(map[string]any)
	if !ok || len(object) == 0 {
		return node
	}
	byPlace := map[int]any{}
	for key, value := range object {
		object[key] = listed(value)
		if place, err := strconv.Atoi(key); err == nil {
			byPlace[place] = object[key]
		}
	}
	if len(byPlace) < len(object) {
		return object
	}
	var items []any
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		items = append(items, byPlace[place])
	}
	return items
}

// otelMessages reads a list of messages: GenAI's with parts, its older flat ones, or OpenInference's.
func otelMessages(list Value) []trace.Message {
	var messages []trace.Message
	for _, item := range list.Parsed().List() {
		item = item.or(item.Get("message"))
		m := chatMessage(item)
		var texts []string
		for _, part := range item.Get("parts", "contents").List() {
			part = part.or(part.Get("message_content"))
			switch part.Get("type").String() {
			case "text":
				texts = append(texts, part.Get("content", "text").Text())
			case "tool_call":
				m.Calls = append(m.Calls, trace.Call{ID: part.Get("id").String(), Name: part.Get("name").String(), Args: part.Get("arguments").Args()})
			case "tool_call_response":
				messages = append(messages, trace.Message{Role: "tool", CallID: part.Get("id").String(), Text: part.Get("response", "result").Text()})
			}
		}
		if m.Text == "" {
			m.Text = strings.Join(texts, "\n")
		}
		if m.Text != "" || len(m.Calls) > 0 || m.CallID != "" {
			messages = append(messages, m)
		}
	}
	return messages
}
