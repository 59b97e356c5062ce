package recovery

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/plainjson"
)

const (
	functionClose  = "</function>"
	parameterOpen  = "<parameter="
	parameterClose = "</parameter>"
	fence          = "```"
	// nameWithin is how far into a call its tool's name is looked for.
	nameWithin = 200
)

// readSeveral is readJSON for calls that follow each other, with blanks, commas or Llama's semicolons between.
func readSeveral(text string, tagged bool) (calls []llm.Call, rest string) {
	calls, rest = readJSON(text, tagged)
	for len(calls) > 0 {
		more, after := readJSON(strings.TrimLeft(rest, blanks+",;"), false)
		if len(more) == 0 || more[0].Name == "" {
			break
		}
		calls, rest = append(calls, more...), after
	}
	return calls, rest
}

// readJSON reads the Hermes form, {"name": …, "arguments": {…}}, or a list of those.
// tagged says that <tool_call> came before it.
func readJSON(text string, tagged bool) (calls []llm.Call, rest string) {
	fenced := false
	if inner, found := strings.CutPrefix(text, fence); found && tagged {
		text, fenced = strings.TrimLeft(strings.TrimPrefix(inner, "json"), blanks), true
	}
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil, text
	}
	data, rest := cutJSON(text)
	if fenced {
		rest, _ = cutTag(rest, fence)
	}
	if tagged && !json.Valid([]byte(data)) {
		if meant, after, ok := readLoose(text); ok {
			data, rest = meant, after
		}
	}
	if data[0] == '{' {
		data = "[" + data + "]"
	}
	var written []map[string]json.RawMessage
	if json.Unmarshal([]byte(data), &written) != nil {
		// Where faulty JSON ends cannot be known, so all up to the tag belongs to it.
		end := indexAny(text, callClose)
		return brokenCall(calledName(text), text[:end]), text[end:]
	}
	_, closed := cutTag(rest, callClose)
	for _, fields := range written {
		var inner map[string]json.RawMessage
		if fields["name"] == nil && json.Unmarshal(fields["function"], &inner) == nil { // as OpenAI's API has it
			fields = inner
		}
		isDefinition := fields["description"] != nil && fields["parameters"] != nil
		var name string
		_ = json.Unmarshal(fields["name"], &name) // without one, it is a call to no tool
		args, wrapped := argumentsIn(fields)
		if (!wrapped || isDefinition) && !tagged && !closed {
			return nil, rest // any record may have a name
		}
		if wrapped && hasStrayFlag(fields) {
			calls = append(calls, brokenCall(name, data)...)
			continue
		}
		calls = append(calls, newCall(name, args)...)
	}
	return calls, rest
}

// hasStrayFlag reports whether a brace has come too early, and left out an argument such as append. The call means another thing without it.
func hasStrayFlag(fields map[string]json.RawMessage) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(fields)), func(value json.RawMessage) bool { return string(value) == "true" })
}

// argumentsIn finds a call's arguments: under one of their usual keys, or else beside its name.
func argumentsIn(fields map[string]json.RawMessage) (args string, wrapped bool) {
	delete(fields, "name")
	args = cmp.Or(string(fields["arguments"]), string(fields["parameters"]))
	if args == "" && len(fields) == 1 { // beside other keys, these are arguments themselves
		args = cmp.Or(string(fields["args"]), string(fields["input"]))
	}
	if args != "" {
		return args, true
	}
	flat, _ := json.Marshal(fields) // it was decoded from JSON
	return string(flat), false
}

// newCall takes arguments as an object, as a string that holds one, or as nothing.
func newCall(name, args string) []llm.Call {
	var inner string
	if args == "" || json.Unmarshal([]byte(args), &inner) == nil {
		args = cmp.Or(strings.TrimSpace(inner), "{}")
	}
	if args[0] != '{' || !json.Valid([]byte(args)) {
		return brokenCall(name, args)
	}
	return []llm.Call{{Name: name, Args: json.RawMessage(args)}}
}

// cutJSON splits text after its first balanced value. It escapes the raw line
// breaks and tabs that models leave inside strings.
func cutJSON(text string) (value, rest string) {
	var out strings.Builder
	depth, inString, escaped := 0, false, false
	for i, c := range []byte(text) {
		if inString && c < ' ' {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteByte(c)
		}
		switch {
		case escaped:
			escaped = false
		case inString:
			escaped, inString = c == '\\', c != '"'
		case c == '"':
			inString = true
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return out.String(), text[i+1:]
			}
		}
	}
	return out.String(), ""
}

// readFunction reads the Qwen3-Coder form, <function=NAME><parameter=KEY>value</parameter></function>,
// with any closing tag missing. Values stay strings: the gate knows their types.
func readFunction(text string, cut bool) (calls []llm.Call, rest string) {
	name, rest, _ := cutName(text, functionOpen)
	if args := strings.TrimLeft(rest, blanks); strings.HasPrefix(args, "{") { // Llama's <function=NAME>{…}</function>
		calls, rest = readArguments(name, args)
		rest, _ = cutTag(rest, functionClose)
		return calls, rest
	}
	var fields []string
	seen, sound := map[string]bool{}, true
	for {
		key, after, found := cutName(rest, parameterOpen)
		if !found {
			break
		}
		value, after, sure := cutValue(after)
		rest = after
		fields = append(fields, quote(key)+":"+quote(value))
		sound = sound && sure && !seen[key]
		seen[key] = true
	}
	rest, closed := cutTag(rest, functionClose)
	_, wrapped := cutTag(rest, callClose)
	switch open := !closed && !wrapped; {
	case open && cut && !strings.Contains(rest, functionOpen):
		return brokenCall(name, text), ""
	case open && len(fields) == 0 && strings.TrimSpace(rest) != "":
		return nil, rest // a sentence that mentions the tag
	case !sound:
		return brokenCall(name, text[:len(text)-len(rest)]), rest
	}
	return newCall(name, "{"+strings.Join(fields, ",")+"}"), rest
}

// cutName reads a tag such as <parameter=path>.
func cutName(text, open string) (name, rest string, found bool) {
	if rest, found = cutTag(text, open); found {
		if name, rest, found = strings.Cut(rest, ">"); found {
			return strings.Trim(name, `"' `), rest, true
		}
	}
	return "", text, false
}

// leadingName matches the forms in which a name comes before the arguments.
var leadingName = pattern.Lazy(`^(?:\s|<[\w|]+>|\[TOOL_CALLS\]|\[|call:|assistant|commentary|to=functions\.|` + toolCode + `)*(\w+)\s*(?:[({]|<[a|]|\[[AC])`)

// calledName finds the tool's name near the start of a call that may be unfinished.
func calledName(text string) string {
	text, _ = cutTag(text[:min(len(text), nameWithin)], callOpen)
	if name, _, found := cutName(text, functionOpen); found {
		return name
	}
	if match := leadingName().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	if _, after, found := strings.Cut(text, `"name"`); found {
		if pieces := strings.SplitN(after, `"`, 3); len(pieces) == 3 {
			return pieces[1]
		}
	}
	return ""
}

// indexAny returns where the first of the tags is, or the length of text.
func indexAny(text string, tags ...string) int {
	for _, tag := range tags {
		text, _, _ = strings.Cut(text, tag)
	}
	return len(text)
}

// quote writes a JSON string as a model would.
func quote(text string) string { return string(plainjson.Quote(text)) }
