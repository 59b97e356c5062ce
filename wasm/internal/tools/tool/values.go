package tool

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/text/plainjson"
)

// maxInteger is the largest whole number that JSON carries exactly.
const maxInteger = 1 << 53

// scalar fits a string, a number or a boolean. Other schemas are left to Tool.Validate.
func (f fitter) scalar(schema *Schema, raw json.RawMessage) (json.RawMessage, bool) {
	text, quoted := stringIn(raw)
	if schema.Type == "string" {
		return f.text(schema, raw)
	}
	if !quoted || !f.lenient {
		text = string(raw)
	}
	text = strings.ToLower(strings.TrimSpace(text))
	switch schema.Type {
	case "boolean":
		return json.RawMessage(text), text == "true" || text == "false"
	case "number", "integer":
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !json.Valid([]byte(text)) {
			return nil, false
		}
		if schema.Type == "number" || schema.Wide && strings.Trim(text, "-0123456789") == "" {
			return json.RawMessage(text), true
		}
		return strconv.AppendInt(nil, int64(n), 10), n == math.Trunc(n) && math.Abs(n) < maxInteger
	}
	return raw, true
}

func (f fitter) text(schema *Schema, raw json.RawMessage) (json.RawMessage, bool) {
	text, quoted := stringIn(raw)
	if !quoted {
		// A number or a boolean is written in one way; an array or an object in many.
		if !f.lenient || strings.ContainsRune("[{n", rune(raw[0])) {
			return nil, false
		}
		text, raw = string(raw), json.RawMessage(`"`+string(raw)+`"`)
	}
	choices := choices(schema)
	if len(choices) == 0 || slices.Contains(choices, text) {
		return raw, true
	}
	choice, ok := meant(text, choices, valueAliases)
	raw, err := plainjson.Marshal(choice)
	return raw, f.lenient && ok && err == nil
}

// meansAbsent reports whether raw is a way to write "no value" where schema has no use for it.
func meansAbsent(schema *Schema, raw json.RawMessage) bool {
	if schema.Type == "" || schema.Type == "null" {
		return false
	}
	if text, quoted := stringIn(raw); quoted && (schema.Type != "string" || len(schema.Enum) > 0) {
		_, isChoice := meant(text, choices(schema), valueAliases)
		return !isChoice && (text == "" || text == "null" || text == "None")
	}
	return string(raw) == "null"
}

func stringIn(raw json.RawMessage) (text string, ok bool) {
	ok = raw[0] == '"' && json.Unmarshal(raw, &text) == nil
	return text, ok
}

func choices(schema *Schema) []string {
	var texts []string
	for _, value := range schema.Enum {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// properties lists an object's fields in the order of their declaration, where that is known.
func properties(schema *Schema) []string {
	if len(schema.Order) == len(schema.Properties) {
		return schema.Order
	}
	return slices.Sorted(maps.Keys(schema.Properties))
}

// form writes a schema the way a model would write a value: {"path": string, "limit"?: integer}.
func form(schema *Schema) string {
	var parts []string
	switch {
	case schema == nil:
		return "any"
	case len(choices(schema)) > 0:
		return `"` + strings.Join(choices(schema), `" | "`) + `"`
	case schema.Type == "array":
		return "[" + form(schema.Items) + ", …]"
	case schema.Type == "object" || schema.Properties != nil:
		for _, name := range properties(schema) {
			mark := "?"
			if slices.Contains(schema.Required, name) {
				mark = ""
			}
			parts = append(parts, strconv.Quote(name)+mark+": "+form(schema.Properties[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case schema.Type != "":
		return schema.Type
	case len(schema.Types) > 0:
		return strings.Join(schema.Types, " | ")
	}
	return "any"
}
