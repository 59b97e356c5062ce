package flow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/text/problem"
)

// reader takes values from a document, and keeps the first fault. After one, what it returns is of no use.
type reader struct {
	err error
	references
}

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

// term reads a text that an expectation looks for. A typo in one could make a check that never fails.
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
