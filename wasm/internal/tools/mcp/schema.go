package mcp

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/tool"
)

// A schema says "any value" past these limits. A few $refs can stand for millions of values.
const (
	maxSchemaDepth  = 8
	maxSchemaValues = 400
	maxDescription  = 2000
)

// propertyName is what every vendor takes.
var propertyName = pattern.Lazy(`^[A-Za-z0-9_.-]{1,64}$`)

// rewriter writes a server's schema again with the few keywords that every vendor takes, since one definition that is
// refused fails the whole request. What it leaves out it says in words, and the server still checks.
type rewriter struct {
	root   object
	values int
	// following lists the $refs above the value at hand.
	following []string
	// unfit is true if an argument has a name that a vendor would refuse.
	unfit bool
}

// schemaOf also reports whether the schema may be declared to any vendor.
func schemaOf(raw json.RawMessage) (_ *tool.Schema, fit bool) {
	r := &rewriter{root: objectOf(raw)}
	top := r.resolved(r.root, 0)
	// No vendor takes alternatives at the top, so their arguments all become optional ones.
	for _, alternative := range alternativesOf(top) {
		r.following = nil
		top.set("properties", joined(top.object("properties"), r.resolved(objectOf(alternative), 0).object("properties")))
	}
	r.following = []string{"#"}
	s := r.record(top, 0)
	s.Full = encode(s)
	return s, !r.unfit
}

func alternativesOf(o object) []json.RawMessage { return append(o.list("anyOf"), o.list("oneOf")...) }

// joined is the members of both. Where both have one, it may be as either says.
func joined(a, b object) json.RawMessage {
	var members []string
	for _, key := range b.keys {
		if value := b.values[key]; a.has(key) && string(a.values[key]) != string(value) {
			a.set(key, encode(map[string][]json.RawMessage{"anyOf": {a.values[key], value}}))
		} else {
			a.set(key, value)
		}
	}
	for _, key := range a.keys {
		members = append(members, string(encode(key))+":"+string(a.values[key]))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

// resolved merges into a schema what its $ref and allOf add.
func (r *rewriter) resolved(o object, depth int) (whole object) {
	parts := o.list("allOf")
	if ref := o.text("$ref"); strings.HasPrefix(ref, "#") && !slices.Contains(r.following, ref) {
		r.following, parts = append(r.following, ref), append(parts, r.lookUp(ref))
	}
	for _, key := range o.keys {
		whole.set(key, o.values[key])
	}
	for _, raw := range parts {
		if r.values++; depth > maxSchemaDepth || r.values > maxSchemaValues {
			break
		}
		part := r.resolved(objectOf(raw), depth+1)
		for _, key := range part.keys {
			switch {
			case !whole.has(key):
				whole.set(key, part.values[key])
			case key == "properties":
				whole.set(key, joined(whole.object(key), part.object(key)))
			case key == "required":
				whole.set(key, encode(append(whole.list(key), part.list(key)...)))
			}
		}
	}
	return whole
}

func (r *rewriter) lookUp(ref string) (found json.RawMessage) {
	ref, _ = url.PathUnescape(ref) // a broken one finds nothing
	at := r.root
	for _, key := range strings.Split(ref, "/")[1:] {
		found = at.values[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
		at = objectOf(found)
	}
	return found
}

func (r *rewriter) value(raw json.RawMessage, depth int) *tool.Schema {
	above := len(r.following)
	defer func() { r.following = r.following[:above] }()
	o := r.resolved(objectOf(raw), depth)
	if r.values++; depth > maxSchemaDepth || r.values > maxSchemaValues {
		return &tool.Schema{Description: describe(o, true)}
	}
	var options []*tool.Schema
	if alternatives := alternativesOf(o); len(alternatives) > 0 && !o.has("properties") && !o.has("items") {
		for _, alternative := range alternatives {
			options = append(options, r.value(alternative, depth+1))
		}
	} else {
		for _, kind := range typesOf(o) {
			options = append(options, r.typed(kind, o, depth))
		}
	}
	s := &tool.Schema{}
	if len(options) == 1 {
		s = options[0]
	}
	s.Description = cmp.Or(describe(o, s.Enum == nil), s.Description)
	if len(options) > 1 {
		union := map[string]any{"anyOf": options}
		if s.Description != "" {
			union["description"] = s.Description
		}
		for _, option := range options {
			if kind := cmp.Or(option.Type, "any"); !slices.Contains(s.Types, kind) {
				s.Types = append(s.Types, kind)
			}
		}
		s.Full = encode(union)
	}
	return s
}

// typesOf gives the types that a schema names, or that its keywords imply.
func typesOf(o object) []string {
	kinds := o.texts("type")
	switch values := valuesOf(o); {
	case kinds != nil:
	case o.has("type"):
		kinds = []string{strings.ToLower(o.text("type"))}
	case o.has("properties"):
		kinds = []string{"object"}
	case o.has("items"):
		kinds = []string{"array"}
	case len(values) > 0 && !slices.ContainsFunc(values, func(v json.RawMessage) bool { return v[0] != '"' }):
		kinds = []string{"string"}
	}
	if o.text("nullable") == "true" && len(kinds) == 1 {
		kinds = append(kinds, "null")
	}
	return slices.DeleteFunc(kinds, func(kind string) bool {
		return !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean", "null"}, kind)
	})
}

func valuesOf(o object) []json.RawMessage {
	if o.has("const") {
		return []json.RawMessage{o.values["const"]}
	}
	return o.list("enum")
}

func (r *rewriter) typed(kind string, o object, depth int) *tool.Schema {
	s := &tool.Schema{Type: kind, Wide: kind == "integer"}
	switch kind {
	case "object":
		return r.record(o, depth)
	case "array":
		if o.has("prefixItems") {
			o = object{}
		}
		s.Items = r.value(o.values["items"], depth+1)
	case "string":
		for _, value := range valuesOf(o) {
			if value[0] != '"' || textOf(value) == "" { // Gemini refuses these
				return &tool.Schema{Type: kind}
			}
			s.Enum = append(s.Enum, textOf(value))
		}
	}
	return s
}

func (r *rewriter) record(o object, depth int) *tool.Schema {
	s, properties := &tool.Schema{Type: "object", Properties: map[string]*tool.Schema{}}, o.object("properties")
	for _, name := range properties.keys {
		r.unfit = r.unfit || !propertyName().MatchString(name)
		if depth == 0 { // so that one large argument leaves the later ones their types
			r.values = min(r.values, maxSchemaValues-2)
		}
		s.Properties[name], s.Order = r.value(properties.values[name], depth+1), append(s.Order, name)
	}
	open := o.has("additionalProperties") && o.text("additionalProperties") != "false" || o.has("patternProperties") ||
		len(alternativesOf(o)) > 0 || !o.has("properties") && !o.has("additionalProperties")
	for _, name := range o.texts("required") {
		if s.Properties[name] == nil {
			open = true
		} else if !slices.Contains(s.Required, name) {
			s.Required = append(s.Required, name)
		}
	}
	if open {
		s.AdditionalProperties = &open
	}
	return s
}

// describe adds to a description the limits that the schema no longer holds.
func describe(o object, withValues bool) string {
	keys := []string{"default", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems"}
	if withValues {
		keys = append(keys, "enum", "const")
	}
	var limits []string
	for _, key := range keys {
		// Generators write the limits of a JavaScript integer where there are none, and long patterns for formats.
		if value := string(encode(o.values[key])); o.has(key) && !strings.HasSuffix(value, "9007199254740991") && (key != "pattern" || !o.has("format")) {
			limits = append(limits, key+" "+phrase.ClipBytes(value, 300))
		}
	}
	text := phrase.ClipBytes(o.text("description"), maxDescription)
	if len(limits) > 0 {
		text += " (" + strings.Join(limits, ", ") + ")"
	}
	return strings.TrimSpace(text)
}
