package toolbox

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"buttercup/wasm/internal/text/problem"
)

// readSchema refuses what a vendor would, since one bad definition fails every request.
func readSchema(raw json.RawMessage) (*jsonschema.Schema, error) {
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
