package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/problem"
	"buttercup/wasm/internal/vfs"
)

// MaxBytes is the size of the largest flow.
const MaxBytes = 8 << 20

const maxDepth = 200

// document reads the one YAML document of a file.
func document(data []byte) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %s, which is the limit for a flow", vfs.Size(MaxBytes))
	}
	text, err := vfs.Text(data)
	if err != nil {
		return nil, err
	}
	var root, next yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err = decoder.Decode(&root)
	for err == nil {
		if err = decoder.Decode(&next); err == nil && next.Content[0].Tag != "!!null" {
			return nil, fmt.Errorf("line %d: a second document starts here; give each flow a file of its own", next.Line)
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, notYAML(text, err)
	case len(root.Content) == 0 || root.Content[0].Tag == "!!null":
		return nil, errors.New("it is empty")
	}
	room := 2 * MaxBytes
	return root.Content[0], expand(root.Content[0], 0, &room)
}

// notYAML adds the causes that typing and pasting leave, since the parser's words do not name them.
func notYAML(text string, err error) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	for _, slip := range [][2]string{
		{"^```", "is a Markdown fence; remove it"},
		{`^ *\t`, "is indented with a tab; use spaces"},
		{`(^ *|[:-])\x{a0}`, "has a no-break space; use a plain one"},
	} {
		if at := regexp.MustCompile("(?m)" + slip[0]).FindStringIndex(text); at != nil {
			cause += fmt.Sprintf(" (line %d %s)", strings.Count(text[:at[0]], "\n")+1, slip[1])
			break
		}
	}
	return errors.New("it is not valid YAML: " + cause)
}

// expand puts each alias's target in its place, and refuses a document that would then be huge or endless.
func expand(n *yaml.Node, depth int, room *int) error {
	if *room -= 8 + len(n.Value); *room < 0 {
		return fmt.Errorf("line %d: with its aliases spelt out, the flow is past the limit of %s", n.Line, vfs.Size(2*MaxBytes))
	}
	if depth > maxDepth {
		return fmt.Errorf("line %d: it is nested more than %d deep, which is the limit", n.Line, maxDepth)
	}
	for i, child := range n.Content {
		if child.Alias != nil {
			n.Content[i] = child.Alias
		}
		if err := expand(n.Content[i], depth+1, room); err != nil {
			return err
		}
	}
	return nil
}

// reader takes values from a document, and keeps the first fault. After one, what it returns is of no use.
type reader struct{ err error }

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %w", n.Line, fmt.Errorf(format, args...))
	}
}

// pairs calls fn with each key and value of a mapping.
func (r *reader) pairs(n *yaml.Node, what string, fn func(key, value *yaml.Node)) {
	if n.Kind != yaml.MappingNode {
		r.fail(n, "%s takes lines of the form key: value", what)
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		if seen[pair[0].Value] {
			r.fail(pair[0], "%.80s is given twice", pair[0].Value)
		}
		seen[pair[0].Value] = true
		fn(pair[0], pair[1])
	}
}

// fields is a mapping's values by key. A key that is not there has none.
type fields map[string]*yaml.Node

// fields reads a mapping that may hold only the known keys, in any letter case and with - or a space for _.
func (r *reader) fields(n *yaml.Node, what string, known ...string) fields {
	found := fields{}
	r.pairs(n, what, func(key, value *yaml.Node) {
		name := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(key.Value))
		switch {
		case !slices.Contains(known, name):
			r.fail(key, "%s has no key %.80q; the nearest is %s. Its keys are %s", what, key.Value, problem.Nearest(name, known), strings.Join(known, ", "))
		case found[name] != nil:
			r.fail(key, "%s is given twice", name)
		}
		found[name] = value
	})
	return found
}

// blank reports whether a key is missing or has nothing after it.
func blank(n *yaml.Node) bool { return n == nil || n.Tag == "!!null" && n.Value == "" }

func (r *reader) list(n *yaml.Node, what string) []*yaml.Node {
	if blank(n) {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		r.fail(n, "%s takes a list: start each entry with a dash and a space", what)
		return nil
	}
	return n.Content
}

// text reads a value as it is spelt, so 007 and 1.10 stay as they are.
func (r *reader) text(n *yaml.Node, what string) string {
	if n == nil {
		return ""
	}
	if n.Kind != yaml.ScalarNode {
		r.fail(n, "%s takes text; put it in quotes if it holds a colon or starts with a bracket", what)
	}
	return n.Value
}

// term reads a text that an expectation looks for. A slip in one could make a check that never fails.
func (r *reader) term(n *yaml.Node, what string) string {
	text := r.text(n, what)
	if strings.TrimSpace(text) == "" {
		r.fail(n, "%s is empty; if its text starts with #, put it in quotes", what)
	}
	r.refuseCurly(n)
	return text
}

func (r *reader) refuseCurly(n *yaml.Node) {
	if n.Style == 0 && strings.IndexAny(n.Value, "“‘„") == 0 {
		r.fail(n, "%.80s is in curly quotes, which YAML takes for part of the text; use straight ones", n.Value)
	}
}

func (r *reader) pattern(n *yaml.Node, what string) *regexp.Regexp {
	re, err := regexp.Compile("(?m)" + r.term(n, what))
	if err != nil {
		r.fail(n, "%s takes a regular expression: %s", what, strings.Replace(err.Error(), "(?m)", "", 1))
	}
	return re
}

func (r *reader) count(n *yaml.Node, what string) int {
	count, err := strconv.Atoi(strings.ReplaceAll(r.text(n, what), "_", ""))
	if err != nil || count < 0 {
		r.fail(n, "%s takes a whole number in plain digits, not %.40q", what, n.Value)
	}
	return count
}

func (r *reader) flag(n *yaml.Node, what string) bool {
	word := strings.ToLower(r.text(n, what))
	if !slices.Contains([]string{"true", "yes", "false", "no"}, word) {
		r.fail(n, "%s takes true or false, not %.40q", what, n.Value)
	}
	return word == "true" || word == "yes"
}

// object reads a tool's arguments as the JSON that they stand for.
func (r *reader) object(n *yaml.Node, what string) map[string]any {
	object := map[string]any{}
	r.pairs(n, what, func(key, value *yaml.Node) {
		if key.Tag == "!!merge" {
			r.fail(key, "a flow cannot merge with <<; write the keys out")
		}
		if blank(value) {
			r.fail(key, "%.80s has no value; write null for none, and put a text that starts with # in quotes", key.Value)
		}
		object[r.text(key, "a key of "+what)] = r.value(value, what)
	})
	return object
}

// value leaves as text what only YAML takes for a date or a number: 2026-01-02, 01234.
func (r *reader) value(n *yaml.Node, what string) any {
	switch {
	case n.Kind == yaml.MappingNode:
		return r.object(n, what)
	case n.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range n.Content {
			items = append(items, r.value(item, what))
		}
		return items
	case n.Tag == "!!null":
		return nil
	case n.Tag == "!!bool":
		return r.flag(n, what)
	case (n.Tag == "!!int" || n.Tag == "!!float") && isNumber(n.Value):
		return json.Number(n.Value)
	}
	r.refuseCurly(n)
	return n.Value
}

func isNumber(text string) bool {
	data := []byte(text)
	return bytes.IndexAny(data, "-0123456789") == 0 && json.Valid(data)
}
