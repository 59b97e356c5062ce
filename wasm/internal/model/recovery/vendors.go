package recovery

import (
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
)

const (
	mistralOpen = "[TOOL_CALLS]"
	toolCode    = fence + "tool_code"
)

// vendorForm is how one family of models marks a call: with tokens of its own, which a server without its parser prints.
type vendorForm struct {
	open string
	// read is given the text after open. It returns no call if the mark is only mentioned.
	read   func(text string) (calls []llm.Call, rest string)
	closes []string
}

func vendorForms() []vendorForm {
	return []vendorForm{
		{"<|python_tag|>", readJSONOrPython, []string{"<|eom_id|>", "<|eot_id|>"}},               // Llama 3
		{"<|python_start|>", readJSONOrPython, []string{"<|python_end|>", "<|eom|>", "<|eot|>"}}, // Llama 4
		{"<|tool_call_start|>", readJSONOrPython, []string{"<|tool_call_end|>"}},                 // LFM2
		{mistralOpen, readMistral, []string{"</s>"}},
		{"<|tool_call>", readGemma, []string{"<tool_call|>", "<|tool_response>"}},                          // Gemma 4
		{"<start_function_call>", readGemma, []string{"<end_function_call>", "<start_function_response>"}}, // FunctionGemma
		{harmonyStart, readHarmony, nil},
		{harmonyChannel, readHarmony, nil},
	}
}

func vendorFormAt(text string) (vendorForm, bool) {
	for _, form := range vendorForms() {
		if strings.HasPrefix(text, form.open) {
			return form, true
		}
	}
	return vendorForm{}, false
}

func (f vendorForm) readAt(text string) (calls []llm.Call, rest string) {
	calls, rest = f.read(text[len(f.open):])
	for _, tag := range f.closes {
		rest, _ = cutTag(rest, tag)
	}
	return calls, rest
}

func opensJSON(text string) bool {
	text, _ = cutTag(text, "[")
	_, found := cutTag(text, "{")
	return found
}

func readJSONOrPython(text string) (calls []llm.Call, rest string) {
	if opensJSON(text) {
		return readSeveral(strings.TrimLeft(text, blanks), true)
	}
	return readPython(text)
}

var mistralName = pattern.Lazy(`^\s*([\w.-]+)\s*(?:\[CALL_ID\]\w*)?(?:\[ARGS\])?\s*\{`)

// readMistral reads a JSON list, as older models write, or NAME[ARGS]{…}.
func readMistral(text string) (calls []llm.Call, rest string) {
	if match := mistralName().FindStringSubmatch(text); match != nil {
		return readArguments(match[1], text[len(match[0])-1:])
	}
	if opensJSON(text) {
		return readJSONOrPython(text)
	}
	return nil, text
}

// readArguments reads the JSON object that text begins with.
func readArguments(name, text string) (calls []llm.Call, rest string) {
	args, rest := cutJSON(text)
	if calls = newCall(name, args); calls[0].Broken != "" {
		return brokenCall(name, text), "" // where faulty JSON ends cannot be known
	}
	return calls, rest
}

var gemmaName = pattern.Lazy(`^\s*call:([\w.-]+)\s*\{`)

// readGemma reads call:NAME{key:<|"|>text<|"|>,other:1}.
func readGemma(text string) (calls []llm.Call, rest string) {
	match := gemmaName().FindStringSubmatch(text)
	if match == nil {
		return nil, text
	}
	l := literal{rest: text[len(match[0]):]}
	if args, ok := l.fields(":", "}"); ok {
		return newCall(match[1], args), l.rest
	}
	return brokenCall(match[1], text), ""
}

// pythonName also takes Gemma's print(default_api.NAME(…)) and Llama's NAME.call(…).
var pythonName = pattern.Lazy(`^\s*(print\(\s*)?(?:\w+\.)??([\w-]+)(?:\.call)?\(`)

// readPython reads NAME(key="text", other=1), or several, in a list or one to a line.
func readPython(text string) (calls []llm.Call, rest string) {
	l := literal{rest: text}
	listed := l.take("[")
	for match := pythonName().FindStringSubmatch(l.rest); match != nil; match = pythonName().FindStringSubmatch(l.rest) {
		written := l.rest
		l.rest = l.rest[len(match[0]):]
		args, ok := l.fields("=", ")")
		if !ok || match[1] != "" && !l.take(")") {
			return append(calls, brokenCall(match[2], written)...), ""
		}
		calls = append(calls, newCall(match[2], args)...)
		l.take(",")
	}
	if len(calls) == 0 || listed && !l.take("]") && strings.TrimSpace(l.rest) != "" {
		return nil, text
	}
	return calls, l.rest
}

// readToolCode reads Gemma 3's blocks. They have no token of their own, so they count only at the end of a reply.
func readToolCode(text string, cut bool) (calls []llm.Call, rest string) {
	if calls = readFenced(text, cut); calls != nil {
		return calls, ""
	}
	_, rest, _ = strings.Cut(text[len(toolCode):], "\n"+fence)
	return nil, rest
}

var (
	glmName = pattern.Lazy(`^([\w.-]+)\s*(?:<arg_key>|</tool_call>)`)
	glmKey  = pattern.Lazy(`^\s*<arg_key>([^<]*)</arg_key>\s*<arg_value>`)
	// glmEnd tells the end of a value from the same tag in a file's text, as the form has no escapes.
	glmEnd = pattern.Lazy(`</arg_value>\s*(?:<arg_key>|</tool_call>|$)`)
)

// readGLM reads NAME<arg_key>KEY</arg_key><arg_value>value</arg_value>, if text begins with glmName.
// Values stay strings: the gate knows their types.
func readGLM(text string, cut bool) (calls []llm.Call, rest string) {
	name := glmName().FindStringSubmatch(text)[1]
	rest = text[len(name):]
	var fields []string
	seen := map[string]bool{}
	for key := glmKey().FindStringSubmatch(rest); key != nil && !seen[key[1]]; key = glmKey().FindStringSubmatch(rest) {
		value := rest[len(key[0]):]
		end := glmEnd().FindStringIndex(value)
		if end == nil {
			break
		}
		fields, seen[key[1]] = append(fields, quote(strings.TrimSpace(key[1]))+":"+quote(value[:end[0]])), true
		rest = value[end[0]+len("</arg_value>"):]
	}
	after, closed := cutTag(rest, callClose)
	endsLater := strings.Contains(after[:indexAny(after, callOpen)], "</arg_value>")
	if endsLater || !closed && (cut || strings.TrimSpace(rest) != "") {
		return brokenCall(name, text), ""
	}
	return newCall(name, "{"+strings.Join(fields, ",")+"}"), rest
}
