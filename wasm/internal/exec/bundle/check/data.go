package check

import (
	"encoding/json"
	"errors"
	"io"
	"sort"
	"strings"

	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/pattern"
)

// takesComments matches the files whose readers allow comments and trailing commas.
var takesComments = pattern.Lazy(`(?i)\.jsonc$|(?:^|/)\.[^/]+(?:/[^/]+)?\.json$|config[^/]*\.json$|` +
	`(?:^|/)(?:deno|biome|turbo|nx|rush|tsdoc|tsdoc-metadata|typedoc|tslint|api-extractor|devcontainer|cspell|wrangler|renovate|appsettings)[^/]*\.json$`)

func (s source) json() []toolchain.Finding {
	data := []byte(s.text)
	if takesComments().MatchString(s.name) && !strings.HasSuffix("/"+s.name, "/config.json") || strings.Contains(s.text, `"compilerOptions"`) {
		if data = jsonc.ToJSON(data); strings.TrimSpace(string(data)) == "" { // of the same length, so faults keep their places
			return nil
		}
	}
	fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !ok {
		return nil
	}
	// A text that ends too soon has no character at fault.
	if errors.Is(json.NewDecoder(strings.NewReader(string(data))).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) {
		return []toolchain.Finding{s.at(len(data), "not valid JSON: unexpected end of file")}
	}
	return []toolchain.Finding{s.at(int(fault.Offset)-1, "not valid JSON: "+fault.Error())}
}

var (
	yamlVersion = pattern.Lazy(`(?m)^%YAML 1\.2`) // the parser reads it, but refuses the number
	yamlPrefix  = pattern.Lazy(`^yaml: (line \d+: )?`)
)

func (s source) yaml() []toolchain.Finding {
	text := yamlVersion().ReplaceAllString(s.text, "%YAML 1.1")
	cause, twice := readYAML(text)
	switch {
	case cause == "" && twice == nil || placeholder().MatchString(text):
		return nil
	case cause == "":
		return []toolchain.Finding{{Path: s.path, Line: twice.Line, Text: "not valid YAML: the key " + twice.Value + " is given twice"}}
	}
	// The parser's own number is that of the block around the fault, so look for the first line with which the text fails so.
	lines := strings.SplitAfter(strings.TrimRight(text, "\n"), "\n")
	last := sort.Search(len(lines)-1, func(last int) bool {
		found, _ := readYAML(strings.Join(lines[:last+1], ""))
		return found == cause
	})
	return []toolchain.Finding{{Path: s.path, Line: last + 1, Text: "not valid YAML: " + cause, AtEnd: strings.Contains(cause, "end of stream")}}
}

// readYAML reads every document. It gives the cause of the first fault, or else the first key that a mapping repeats.
func readYAML(text string) (cause string, twice *yaml.Node) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for twice == nil {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return yamlPrefix().ReplaceAllString(err.Error(), ""), nil
		}
		twice = repeatedKey(&document)
	}
	return "", twice
}

func repeatedKey(node *yaml.Node) *yaml.Node {
	seen := map[[2]string]bool{}
	for i, child := range node.Content {
		if key := [2]string{child.Tag, child.Value}; node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<" {
			if seen[key] {
				return child
			}
			seen[key] = true
		}
		if twice := repeatedKey(child); twice != nil {
			return twice
		}
	}
	return nil
}
