package tool_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/tool/fullschema"
)

func TestAStructBecomesASchemaInItsOwnOrder(t *testing.T) {
	type place struct {
		Path string `json:"path" jsonschema:"a file"`
	}
	type input struct {
		Tags []string `json:"tags,omitempty"`
		place
		Every  *float64       `json:"every,omitempty"`
		Extra  map[string]any `json:"extra,omitzero"`
		Mode   string         `json:"mode"`
		Hidden bool           `json:"-"`
	}
	got := tool.New(tool.Def[input]{Enums: map[string][]string{"mode": {"a", "b"}}}).Spec().Schema
	assert.Equal(t, `{"type":"object","properties":{"tags":{"type":"array","items":{"type":"string"}},`+
		`"path":{"type":"string","description":"a file"},"every":{"type":"number"},"extra":{"type":"object","properties":{}},`+
		`"mode":{"type":"string","enum":["a","b"]}},"required":["path","mode"]}`, string(got))
}

func withProperty(schema string) json.RawMessage {
	return json.RawMessage(`{"properties": {"a": ` + schema + `}, "required": ["a"]}`)
}

// The library is the judge: a schema that is kept from it must be sent, and must refuse, as it would have.
func TestAPlainSchemaNeedsNothingOfTheLibrary(t *testing.T) {
	values := []string{`"x"`, `"z"`, `""`, `1`, `1.0`, `1.5`, `true`, `null`, `[]`, `["x"]`, `[1]`, `[null]`, `{}`, `{"b":1}`, `{"b":"x"}`, `{"b":1,"c":1}`}
	for _, property := range []string{
		`{"type": "string", "description": "<d>", "default": "x"}`, `{"type": "string", "enum": ["x", "y"]}`,
		`{"type": "integer"}`, `{"type": "number"}`, `{"type": "boolean"}`, `{"type": "array", "items": {"type": "string"}}`,
		`{"type": "object"}`, `{"type": "object", "additionalProperties": false}`,
		`{"type": "object", "properties": {"b": {"type": "integer"}}, "required": ["b"], "additionalProperties": true}`,
	} {
		plain, ok := tool.PlainSchema(withProperty(property))
		require.True(t, ok, property)
		_, full, err := fullschema.Read(withProperty(property))
		require.NoError(t, err)
		assert.JSONEq(t, string(full), string(tool.WithSchema(tool.Def[any]{}, plain).Spec().Schema))
		for _, value := range values {
			args := json.RawMessage(`{"a":` + value + `}`)
			assert.Equal(t, fullschema.Validate(full, args) == nil, tool.Check(plain, args) == nil, "%s as %s", value, property)
		}
	}
}

func TestOtherSchemasAreLeftToTheLibrary(t *testing.T) {
	for _, property := range []string{
		`null`, `true`, `{}`, `{"type": "int"}`, `{"type": "null"}`, `{"type": ["string", "null"]}`, `{"types": ["string"]}`,
		`{"type": "integer", "minimum": 1}`, `{"type": "integer", "enum": [1]}`, `{"type": "string", "enum": ["x", null]}`,
		`{"type": "array"}`, `{"type": "array", "items": {"$ref": "#"}}`, `{"type": "object", "required": ["b"]}`,
		`{"type": "object", "additionalProperties": {"type": "string"}}`,
	} {
		_, ok := tool.PlainSchema(withProperty(property))
		assert.False(t, ok, property)
	}
}
