package tool_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/tool/fullschema"
)

type sampleArgs struct {
	Path       string         `json:"path"`
	OldString  string         `json:"old_string,omitempty"`
	Limit      int            `json:"limit,omitempty"`
	Scale      float64        `json:"scale,omitempty"`
	ReplaceAll bool           `json:"replace_all,omitempty"`
	Extra      map[string]any `json:"extra,omitempty"`
	Items      []struct {
		Text   string `json:"text"`
		Status string `json:"status"`
	} `json:"items,omitempty"`
}

func sampleTool() tool.Tool {
	return tool.New(tool.Def[sampleArgs]{Enums: map[string][]string{"status": {"pending", "active", "done"}}})
}

func TestNameStandsForTheThingThatAToolIsAbout(t *testing.T) {
	type input struct {
		Skill string `json:"skill"`
	}
	got, err := tool.Coerce(tool.New(tool.Def[input]{}).Schema, []byte(`{"name":"release"}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"skill":"release"}`, string(got))
}

func TestCoerceAcceptsWhatHasOneMeaning(t *testing.T) {
	schema := sampleTool().Schema
	const item = `{"path":"a","items":[{"text":"x","status":"active"}]}`
	for given, want := range map[string]string{
		`{"path":"a","limit":"5"}`:                                        `{"path":"a","limit":5}`,
		`{"path":"a","limit":" 5.0 ","scale":"-1.5"}`:                     `{"path":"a","limit":5,"scale":-1.5}`,
		`{"path":"a","replace_all":"True"}`:                               `{"path":"a","replace_all":true}`,
		`{"path":404,"old_string":1.50}`:                                  `{"path":"404","old_string":"1.50"}`,
		`{"path":"a","limit":null,"scale":"","other":null}`:               `{"path":"a"}`,
		`{"file_path":"a","old_str":"","replaceAll":true}`:                `{"path":"a","old_string":"","replace_all":true}`,
		`{"PATH":"null","filename":"null"}`:                               `{"path":"null"}`,
		`{"path":"a","explanation":"to look"}`:                            `{"path":"a"}`,
		`{"arguments":{"path":"a"}}`:                                      `{"path":"a"}`,
		`"{\"path\":\"a\"}"`:                                              `{"path":"a"}`,
		`{"path":"a","extra":"{\"Any\":null}"}`:                           `{"path":"a","extra":{"Any":null}}`,
		`{"path":"a","items":{"text":"x","status":"ACTIVE"}}`:             item,
		`{"path":"a","todos":[{"content":"x","status":"in_progress"}]}`:   item,
		`{"path":"a","items":"[{\"text\":\"x\",\"status\":\"active\"}]"}`: item,
	} {
		got, err := tool.Coerce(schema, json.RawMessage(given))
		require.NoError(t, err, given)
		assert.JSONEq(t, want, string(got), given)
		assert.NoError(t, tool.Check(schema, got), given)
		assert.Error(t, tool.Check(schema, json.RawMessage(given)), given)
	}
}

func TestCoerceNamesTheFieldAndShowsTheForm(t *testing.T) {
	for given, want := range map[string]string{
		``:                                `"path" is missing`,
		`{"path":null}`:                   `"path" is missing`,
		`[1]`:                             `must be a JSON object`,
		`{"path":`:                        `must be a JSON object`,
		`{"path":["a"]}`:                  `"path" must be string, not ["a"]`,
		`{"path":"a","limit":"five"}`:     `"limit" must be integer, not "five"`,
		`{"path":"a","limit":1.5}`:        `"limit" must be integer`,
		`{"path":"a","limit":1e30}`:       `"limit" must be integer`,
		`{"path":"a","scale":"NaN"}`:      `"scale" must be number`,
		`{"path":"a","replace_all":"1x"}`: `"replace_all" must be boolean`,
		`{"path":"a","dry_run":true}`:     `there is no argument "dry_run"`,
		`{"path":"a","file_path":"b"}`:    `"path" is given twice`,
		`{"path":"a","items":"x, y"}`:     `"items" must be [{"text": string,`,
		`{"path":"a","items":[{"text":"x","status":"soon"}]}`: `"items[0].status" must be "pending" | "active" | "done"`,
	} {
		_, err := tool.Coerce(sampleTool().Schema, json.RawMessage(given))
		assert.ErrorContains(t, err, want, given)
		assert.ErrorContains(t, err, `Expected arguments: {"path": string, "old_string"?: string,`, given)
	}
}

func TestCoerceLimitsNesting(t *testing.T) {
	nested := func(depth int) json.RawMessage {
		return json.RawMessage(`{"path":"a","extra":` + strings.Repeat(`{"a":`, depth-1) + "1" + strings.Repeat("}", depth))
	}
	_, err := tool.Coerce(sampleTool().Schema, nested(200))
	require.NoError(t, err)
	_, err = tool.Coerce(sampleTool().Schema, nested(201))
	assert.ErrorContains(t, err, "limit of 200")
}

func TestCoerceKeepsToASchemaFromAFile(t *testing.T) {
	schema, full, err := fullschema.Read([]byte(`{"type":"object","additionalProperties":true,
		"properties":{"n":{"type":"integer","minimum":1},"tag":{"type":["string","null"]}}}`))
	require.NoError(t, err)
	got, err := tool.Coerce(schema, json.RawMessage(`{"n":"2","tag":null,"more":"<b>"}`))
	require.NoError(t, err)
	assert.Equal(t, `{"more":"<b>","n":2,"tag":null}`, string(got))
	assert.ErrorContains(t, fullschema.Validate(full, json.RawMessage(`{"n":0}`)), "minimum")
}

func TestFind(t *testing.T) {
	tools := []tool.Tool{{Name: "read"}, {Name: "run_js"}, {Name: "shell"}, {Name: "bash"}}
	for name, want := range map[string]string{
		"read": "read", "Read": "read", "functions.read": "read", "read_file": "read", "runJS": "run_js", "Bash": "bash",
	} {
		found, err := tool.Find(tools, name, true)
		require.NoError(t, err, name)
		assert.Equal(t, want, found.Name)
		_, err = tool.Find(tools, name, false)
		assert.Equal(t, name == want, err == nil, name)
	}
	_, err := tool.Find(tools, "raed", true)
	assert.EqualError(t, err, `there is no tool "raed". Did you mean "read"? The tools are: read, run_js, shell, bash`)
	_, err = tool.Find(tools, "write_file", true)
	assert.EqualError(t, err, `there is no tool "write_file". The tools are: read, run_js, shell, bash`)
	_, err = tool.Find(nil, "read", true)
	assert.ErrorContains(t, err, "no tools are switched on")
}

// Whatever Coerce accepts must pass the strict check and decode into the tool's input.
func FuzzCoerce(f *testing.F) {
	f.Add(`{"file":1,"limit":"5","items":"[{\"text\":\"x\",\"status\":\"Done\"}]","extra":{"a":[]}}`)
	sample := sampleTool()
	f.Fuzz(func(t *testing.T, args string) {
		if got, err := tool.Coerce(sample.Schema, json.RawMessage(args)); err == nil {
			require.NoError(t, tool.Check(sample.Schema, got))
			require.NoError(t, json.Unmarshal(got, new(sampleArgs)))
		}
	})
}
