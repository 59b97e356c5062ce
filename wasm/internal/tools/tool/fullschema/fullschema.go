// Package fullschema reads and applies all of JSON Schema, of which tool.Schema is a part.
package fullschema

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"buttercup/wasm/internal/text/problem"
	"buttercup/wasm/internal/tools/tool"
)

// Read gives the part of a tool's schema that package tool applies, and all of it as a model is sent it.
func Read(raw json.RawMessage) (part *tool.Schema, full json.RawMessage, err error) {
	schema, err := parse(raw)
	if err != nil {
		return nil, nil, err
	}
	full, err = json.Marshal(schema)
	return partOf(schema), full, err
}

// Validate reports whether a call's arguments fit a schema that Read has given.
func Validate(full, args json.RawMessage) error {
	var schema jsonschema.Schema
	var value any
	if err := errors.Join(json.Unmarshal(full, &schema), json.Unmarshal(args, &value)); err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

func partOf(schema *jsonschema.Schema) *tool.Schema {
	if schema == nil {
		return nil
	}
	part := &tool.Schema{Type: schema.Type, Types: schema.Types, Items: partOf(schema.Items), Enum: schema.Enum, Required: schema.Required}
	if schema.Properties != nil {
		part.Properties = map[string]*tool.Schema{}
	}
	for name, property := range schema.Properties {
		part.Properties[name] = partOf(property)
	}
	if extra := schema.AdditionalProperties; extra != nil {
		part.AdditionalProperties = new(extra.Not == nil) // false is read as {"not": {}}
	} else if len(schema.PatternProperties)+len(schema.AllOf)+len(schema.AnyOf)+len(schema.OneOf) > 0 {
		part.AdditionalProperties = new(true)
	}
	return part
}

// parse refuses what a vendor would, since one bad definition fails every request.
func parse(raw json.RawMessage) (*jsonschema.Schema, error) {
	schema := &jsonschema.Schema{}
	if raw != nil && string(raw) != "null" {
		if err := json.Unmarshal(raw, schema); err != nil {
			return nil, errors.New("not a JSON Schema: " + strings.TrimPrefix(err.Error(), "json: "))
		}
	}
	bare := schema.Type == "" && schema.Types == nil && schema.Not == nil && (schema.Properties != nil || len(schema.Extra) == 0)
	if schema.Type != "object" && !bare || len(schema.AnyOf)+len(schema.OneOf)+len(schema.AllOf) > 0 {
		return nil, errors.New(`it must have the form {"type": "object", "properties": {…}}`)
	}
	if schema.Type, schema.Schema = "object", ""; schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	if err := checkTypes(schema); err != nil {
		return nil, err
	}
	_, err := schema.Resolve(nil)
	return schema, err
}

func checkTypes(schema *jsonschema.Schema) (err error) {
	if schema == nil {
		return nil
	}
	types := []string{"string", "number", "integer", "boolean", "array", "object", "null"}
	for _, name := range append([]string{schema.Type}, schema.Types...) {
		if name != "" && !slices.Contains(types, name) {
			return problem.Unknown("type", name, types)
		}
	}
	for _, name := range schema.Required {
		if schema.Properties != nil && schema.Properties[name] == nil {
			return errors.New(name + " is required, but is not among the properties")
		}
	}
	if schema.Type == "array" && schema.Items == nil && schema.ItemsArray == nil && schema.PrefixItems == nil {
		return errors.New(`an array needs "items", such as {"type": "string"}`)
	}
	for _, inner := range slices.Concat([]*jsonschema.Schema{schema.Items}, schema.AnyOf, schema.OneOf, schema.AllOf, inOrder(schema.Properties), inOrder(schema.Defs)) {
		if err := checkTypes(inner); err != nil {
			return err
		}
	}
	return nil
}

// inOrder keeps the fault that is reported the same from step to step.
func inOrder(schemas map[string]*jsonschema.Schema) (sorted []*jsonschema.Schema) {
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		sorted = append(sorted, schemas[name])
	}
	return sorted
}
