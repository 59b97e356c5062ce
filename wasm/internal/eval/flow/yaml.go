package flow

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/storage/vfs"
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
	if line := farTooDeep(text); line > 0 {
		return nil, tooDeep(line)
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

func tooDeep(line int) error {
	return fmt.Errorf("line %d: it is nested more than %d deep, which is the limit", line, maxDepth)
}

// farTooDeep finds nesting that would overflow a browser's stack in the parser, and gives its line.
// It counts marks inside texts too, so it leaves a wide margin; expand holds the exact limit.
func farTooDeep(text string) (number int) {
	const far = 5 * maxDepth
	open := 0
	for line := range strings.Lines(text) {
		number++
		if start := line[:len(line)-len(strings.TrimLeft(line, "-?: "))]; len(strings.Fields(start)) > far {
			return number
		}
		for _, c := range []byte(line) {
			switch c {
			case '[', '{':
				if open++; open > far {
					return number
				}
			case ']', '}':
				open = max(open-1, 0)
			}
		}
	}
	return 0
}

// notYAML adds the causes that typing and pasting leave, since the parser's words do not name them.
func notYAML(text string, err error) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	for _, mistake := range [][2]string{
		{"^```", "is a Markdown fence; remove it"},
		{`^ *\t`, "is indented with a tab; use spaces"},
		{`(^ *|[:-])\x{a0}`, "has a no-break space; use a plain one"},
	} {
		if at := regexp.MustCompile("(?m)" + mistake[0]).FindStringIndex(text); at != nil {
			cause += fmt.Sprintf(" (line %d %s)", strings.Count(text[:at[0]], "\n")+1, mistake[1])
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
		return tooDeep(n.Line)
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
