package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/plainjson"
	"buttercup/wasm/internal/text/problem"
)

// Coerce returns args in the form that schema asks for. It accepts whatever has
// only one meaning: "5" for 5, an array inside a string, file_path for path. For
// anything else the error names the field and shows the expected form.
func Coerce(schema *Schema, args json.RawMessage) (json.RawMessage, error) {
	return fitter{lenient: true}.arguments(schema, args)
}

// Check reports whether args fit schema as they are, with the same errors as Coerce.
func Check(schema *Schema, args json.RawMessage) error {
	_, err := fitter{}.arguments(schema, args)
	return err
}

// fitter walks a value beside its schema. Values stay raw JSON, so that what
// needs no correction keeps its bytes.
type fitter struct{ lenient bool }

// fields is one level of a JSON object.
type fields = map[string]json.RawMessage

func (f fitter) arguments(schema *Schema, args json.RawMessage) (json.RawMessage, error) {
	if args = bytes.TrimSpace(args); len(args) == 0 {
		args = json.RawMessage("{}")
	}
	if problem.TooDeep(string(args)) >= 0 {
		return nil, fmt.Errorf("the arguments nest deeper than the limit of %d levels", problem.MaxDepth)
	}
	fitted, err := f.object(schema, args, "")
	if err != nil {
		return nil, withForm(err, schema)
	}
	return fitted, nil
}

func withForm(err error, schema *Schema) error {
	return fmt.Errorf("%w. Expected arguments: %s", err, form(schema))
}

// value fits raw to schema. at is the value's place, such as items[0].status.
func (f fitter) value(schema *Schema, raw json.RawMessage, at string) (json.RawMessage, error) {
	switch {
	case schema == nil:
		return raw, nil
	case schema.Type == "object":
		return f.object(schema, raw, at)
	case schema.Type == "array":
		return f.array(schema, raw, at)
	}
	if fitted, ok := f.scalar(schema, raw); ok {
		return fitted, nil
	}
	return nil, mismatch(schema, raw, at)
}

func (f fitter) array(schema *Schema, raw json.RawMessage, at string) (json.RawMessage, error) {
	var items []json.RawMessage
	list := f.unquoted(raw)
	if f.lenient && list[0] == '{' {
		items = append(items, list)
	} else if list[0] != '[' || json.Unmarshal(list, &items) != nil {
		return nil, mismatch(schema, raw, at)
	}
	for i, item := range items {
		var err error
		if items[i], err = f.value(schema.Items, item, fmt.Sprintf("%s[%d]", at, i)); err != nil {
			return nil, err
		}
	}
	return plainjson.Marshal(items)
}

func (f fitter) object(schema *Schema, raw json.RawMessage, at string) (json.RawMessage, error) {
	var given fields
	if json.Unmarshal(f.unquoted(raw), &given) != nil || given == nil {
		return nil, mismatch(&Schema{Type: "object", Properties: schema.Properties}, raw, at)
	}
	open := takesAnyField(schema, at)
	if inner, ok := envelope(schema, given); ok && f.lenient && !open {
		return f.object(schema, inner, at)
	}
	fitted := fields{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name, known := key, schema.Properties[key] != nil
		if !known && !open && f.lenient {
			name, known = meant(key, properties(schema), fieldAliases)
		}
		var err error
		switch {
		case known:
			err = f.field(fitted, schema.Properties[name], name, given[key], at)
		case open:
			fitted[key] = given[key]
		case !f.lenient || !isRemark(key) && string(given[key]) != "null":
			err = fmt.Errorf("there is no argument %s", place(at, key))
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range schema.Required {
		if fitted[name] == nil {
			return nil, fmt.Errorf("%s is missing", place(at, name))
		}
	}
	return plainjson.Marshal(fitted)
}

// field adds one value to fitted, unless it stands for no value at all.
func (f fitter) field(fitted fields, schema *Schema, name string, raw json.RawMessage, at string) error {
	if f.lenient && meansAbsent(schema, raw) {
		return nil
	}
	value, err := f.value(schema, raw, within(at, name))
	if err != nil {
		return err
	}
	if earlier := fitted[name]; earlier != nil && !bytes.Equal(earlier, value) {
		return fmt.Errorf("%s is given twice, under two names and with different values", place(at, name))
	}
	fitted[name] = value
	return nil
}

// unquoted returns the JSON that a string holds, or else raw itself.
func (f fitter) unquoted(raw json.RawMessage) json.RawMessage {
	text, _ := stringIn(raw)
	if inner := []byte(strings.TrimSpace(text)); f.lenient && problem.TooDeep(text) < 0 && json.Valid(inner) {
		return inner
	}
	return raw
}

// takesAnyField tells a map from a record. A tool without arguments is an empty record.
func takesAnyField(schema *Schema, at string) bool {
	if schema.AdditionalProperties != nil {
		return *schema.AdditionalProperties
	}
	return schema.Properties == nil || len(schema.Properties) == 0 && at != ""
}

// envelope unwraps {"arguments": {…}}: a call's outer form, repeated inside it.
func envelope(schema *Schema, given fields) (json.RawMessage, bool) {
	for _, key := range []string{"arguments", "parameters", "args", "input"} {
		if inner := given[key]; len(given) == 1 && inner != nil && inner[0] == '{' && schema.Properties[key] == nil {
			return inner, true
		}
	}
	return nil, false
}

func mismatch(schema *Schema, raw json.RawMessage, at string) error {
	if at == "" {
		return errors.New("the arguments must be a JSON object")
	}
	return fmt.Errorf("%q must be %s, not %.60s", at, form(schema), raw)
}

func within(at, name string) string {
	if at == "" {
		return name
	}
	return at + "." + name
}

func place(at, name string) string { return fmt.Sprintf("%.80q", within(at, name)) }
