package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"buttercup/wasm/internal/text/phrase"
)

// Elicitation is a server's question to the user: a form, or an address to visit.
type Elicitation struct {
	Message, URL string
	Fields       []Field
}

// Field is one value of a form.
type Field struct {
	Name, Title string
	// Hint is its description, with its limits and its default.
	Hint     string
	Required bool
	Default  json.RawMessage
	// Options name the values to choose among, if it has any. Several is true if more than one may be chosen.
	Options []string
	Several bool

	values []json.RawMessage // of the Options
	schema object
}

// ReadElicitation reads the params of elicitation/create.
func ReadElicitation(params json.RawMessage) Elicitation {
	o := objectOf(params)
	e, form := Elicitation{Message: phrase.ClipBytes(o.text("message"), maxDescription), URL: o.text("url")}, o.object("requestedSchema")
	properties := form.object("properties")
	for _, name := range properties.keys {
		schema := properties.object(name)
		f := Field{Name: name, Title: phrase.ClipBytes(cmp.Or(schema.text("title"), name), 200), Hint: describe(schema, false), schema: schema}
		if f.Required = slices.Contains(form.texts("required"), name); schema.has("default") {
			f.Default = schema.values["default"]
		}
		if f.Several = schema.text("type") == "array"; f.Several {
			schema = schema.object("items")
		}
		if f.values, f.Options = schema.list("enum"), schema.texts("enumNames"); len(f.Options) != len(f.values) {
			f.Options = schema.texts("enum")
		}
		for _, raw := range alternativesOf(schema) {
			if option := objectOf(raw); option.has("const") {
				f.values, f.Options = append(f.values, option.values["const"]), append(f.Options, cmp.Or(option.text("title"), option.text("const")))
			}
		}
		if schema.text("type") == "boolean" {
			f.values, f.Options = []json.RawMessage{encode(true), encode(false)}, []string{"Yes", "No"}
		}
		e.Fields = append(e.Fields, f)
	}
	return e
}

// Read turns what the user has typed or chosen into the field's value, or says what the field takes.
func (f Field) Read(typed string) (json.RawMessage, error) {
	switch kind := f.schema.text("type"); {
	case f.Several:
		var chosen []json.RawMessage
		for word := range strings.SplitSeq(typed, ",") {
			value, err := f.option(strings.TrimSpace(word))
			if err != nil {
				return nil, err
			}
			chosen = append(chosen, value)
		}
		return encode(chosen), f.within(float64(len(chosen)), "minItems", "maxItems", " choices")
	case len(f.Options) > 0:
		return f.option(typed)
	case kind == "number" || kind == "integer":
		n, err := strconv.ParseFloat(typed, 64)
		if kind == "integer" && (err != nil || n != float64(int64(n))) {
			return nil, errors.New("it takes a whole number")
		} else if err != nil || n-n != 0 {
			return nil, errors.New("it takes a number, such as 2.5")
		}
		return encode(n), f.within(n, "minimum", "maximum", "")
	}
	for _, form := range [][3]string{
		{"email", `^[^@\s]+@[^@\s]+$`, "ann@example.com"}, {"uri", `^[A-Za-z][\w+.-]*:\S+$`, "https://example.com"},
		{"date", `^\d{4}-\d\d-\d\d$`, "2030-12-31"}, {"date-time", `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\S+$`, "2030-12-31T09:30:00Z"},
	} {
		if form[0] == f.schema.text("format") && !regexp.MustCompile(form[1]).MatchString(typed) {
			return nil, errors.New("it takes the form " + form[2])
		}
	}
	return encode(typed), f.within(float64(utf8.RuneCountInString(typed)), "minLength", "maxLength", " characters")
}

func (f Field) option(typed string) (json.RawMessage, error) {
	if len(f.Options) == 0 {
		return encode(typed), nil
	}
	at := slices.Index(f.Options, typed)
	for i, option := range f.Options {
		if at < 0 && (strings.EqualFold(option, typed) || textOf(f.values[i]) == typed) {
			at = i
		}
	}
	if at < 0 {
		return nil, fmt.Errorf("%.40q is not among the choices", typed)
	}
	return f.values[at], nil
}

func (f Field) within(n float64, least, most, unit string) error {
	if limit, err := strconv.ParseFloat(f.schema.text(least), 64); err == nil && n < limit {
		return fmt.Errorf("it takes at least %s%s", f.schema.text(least), unit)
	}
	if limit, err := strconv.ParseFloat(f.schema.text(most), 64); err == nil && n > limit {
		return fmt.Errorf("it takes at most %s%s", f.schema.text(most), unit)
	}
	return nil
}
