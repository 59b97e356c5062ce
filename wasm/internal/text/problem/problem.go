// Package problem reads the files that people and agents write by hand, and
// says where one is wrong. A broken file is reported and the rest goes on working.
package problem

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/storage/vfs"
)

// MaxDepth is the deepest nesting of JSON or YAML that is read.
const MaxDepth = 200

// Problem is a fault at one line of a file.
type Problem struct {
	Path string
	Line int
	Text string
}

func (p Problem) Error() string { return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Text) }

// At makes a Problem. Lines count from 1.
func At(path string, line int, format string, args ...any) error {
	return Problem{Path: path, Line: max(line, 1), Text: fmt.Sprintf(format, args...)}
}

// ReadText reads a file as text with \n line ends. If it is not there, the error is fs.ErrNotExist.
func ReadText(files fs.FS, path string) (string, error) {
	data, err := fs.ReadFile(files, path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	var text string
	if err == nil {
		text, err = vfs.Text(data)
	}
	if err != nil {
		return "", At(path, 1, "%v", err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
}

// LineOf is the line on which a JSON key first stands, or 1.
func LineOf(text, key string) int {
	return LineAt(text, strings.Index(strings.ToLower(text), strconv.Quote(key)))
}

// LineAt gives the number, from 1, of the line that holds a byte.
func LineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

// JSON decodes a file's text into v.
func JSON(path, text string, v any) error {
	if offset := TooDeep(text); offset >= 0 {
		return At(path, LineAt(text, offset), "it is nested deeper than the limit of %d", MaxDepth)
	}
	err := json.Unmarshal([]byte(text), v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return At(path, LineAt(text, int(syntax.Offset)-1), "not valid JSON: %v", syntax)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return At(path, 1, "it holds a JSON %s, not an object", mismatch.Value)
		}
		return At(path, LineAt(text, int(mismatch.Offset)-1), "%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return At(path, 1, "%v", err)
	}
	return nil
}

// TooDeep returns the offset at which JSON passes MaxDepth, or -1.
func TooDeep(text string) int {
	decoder, depth := json.NewDecoder(strings.NewReader(text)), 0
	decoder.UseNumber() // or 1e999 would end the scan
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('{'), json.Delim('['):
			if depth++; depth > MaxDepth {
				return int(decoder.InputOffset())
			}
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
	}
	return -1
}

// Field is one key of a YAML mapping.
type Field struct {
	// Key is in lower case, with _ for -.
	Key   string
	Value *yaml.Node
	Path  string
	Line  int
}

// Wrong makes a Problem of the field's value.
func (f Field) Wrong(takes string) error { return At(f.Path, f.Line, "%s takes %s", f.Key, takes) }

// Decode reads the field's value into v, or says what the field takes.
func (f Field) Decode(v any, takes string) error {
	bare := *f.Value
	bare.Tag, bare.Style = "", 0 // "12" in quotes has one meaning where a number is wanted
	if f.Value.Decode(v) != nil && bare.Decode(v) != nil {
		return f.Wrong(takes)
	}
	return nil
}

// YAML reads a mapping from text that starts on the given line of its file. Keys without a value are left out.
func YAML(path, text string, firstLine int) ([]Field, error) {
	// The parser recurses, and a few thousand levels overflow a browser's stack. Each level takes one of these marks.
	const mostMarks = 1000
	if marks := regexp.MustCompile(`[\[{]|[-?:]\s`).FindAllStringIndex(text, mostMarks+1); len(marks) > mostMarks {
		return nil, At(path, firstLine-1+LineAt(text, marks[mostMarks][0]),
			"it has over %d keys and items, or is nested deeper than the limit of %d", mostMarks, MaxDepth)
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Repeat("\n", firstLine-1)+text), &document); err != nil {
		return nil, At(path, firstLine+faultyLine(text, cause(err)), "not valid YAML: %s", cause(err))
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	if deep := below(document.Content[0], MaxDepth); deep != nil {
		return nil, At(path, deep.Line, "it is nested deeper than the limit of %d", MaxDepth)
	}
	return Fields(path, document.Content[0])
}

func cause(err error) string {
	return regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(err.Error(), "")
}

// faultyLine finds, counting from 0, the first line with which the text fails for this
// cause. The parser's own number is that of the block around the fault, or one less.
func faultyLine(text, want string) int {
	lines := strings.SplitAfter(text, "\n")
	return sort.Search(len(lines)-1, func(last int) bool {
		err := yaml.Unmarshal([]byte(strings.Join(lines[:last+1], "")), new(yaml.Node))
		return err != nil && cause(err) == want
	})
}

func below(node *yaml.Node, depth int) *yaml.Node {
	if depth < 0 {
		return node
	}
	for _, child := range node.Content {
		if deep := below(child, depth-1); deep != nil {
			return deep
		}
	}
	return nil
}

// Fields lists the keys of a mapping.
func Fields(path string, mapping *yaml.Node) ([]Field, error) {
	if mapping.Kind != yaml.MappingNode {
		return nil, At(path, mapping.Line, "expected lines of the form key: value")
	}
	var fields []Field
	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		name := strings.ReplaceAll(strings.ToLower(key.Value), "-", "_")
		if seen[name] {
			return nil, At(path, key.Line, "%s is given twice", name)
		}
		seen[name] = true
		if value.Tag != "!!null" {
			fields = append(fields, Field{Key: name, Value: value, Path: path, Line: key.Line})
		}
	}
	return fields, nil
}
