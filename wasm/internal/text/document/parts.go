package document

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxNodes = 2_000_000
	maxDepth = 256
)

// A node is an XML element. Names are without their namespaces, which differ between Office's two dialects.
type node struct {
	name     string
	attrs    []xml.Attr
	text     []byte
	children []*node
}

func (n *node) attr(name string) string {
	for _, attr := range n.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func (n *node) number(attr string) int {
	number, _ := strconv.Atoi(n.attr(attr)) // absent means 0
	return number
}

// at follows the first child of each name, and gives an empty node if there is none.
func (n *node) at(names ...string) *node {
	if len(names) == 0 {
		return n
	}
	for _, child := range n.children {
		if child.name == names[0] {
			return child.at(names[1:]...)
		}
	}
	return &node{}
}

// all finds the elements of a name at any depth, but not within each other.
func (n *node) all(name string) (found []*node) {
	for _, child := range n.children {
		if child.name == name {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// tree reads a whole part. That of no name is empty.
func (o *office) tree(part string) *node { return o.stream(part, "", nil) }

// stream reads a part, and hands over each element of one name instead of keeping it.
func (o *office) stream(part, name string, use func(*node)) *node {
	if part == "" || o.err != nil {
		return &node{}
	}
	root, err := o.parse(part, name, use)
	if errors.Is(err, errTooLarge) {
		o.fail(err)
	} else if err != nil {
		o.fail(fmt.Errorf("%s: %w", part, err))
	}
	return cmp.Or(root, &node{})
}

func (o *office) parse(part, streamed string, use func(*node)) (*node, error) {
	file := o.parts[partKey(part)]
	if file == nil {
		return nil, errors.New("this part is missing")
	}
	// Package zip fails a part that is longer than it claims.
	if o.unpacked += min(file.UncompressedSize64, maxUnpacked+1); o.unpacked > maxUnpacked {
		return nil, errTooLarge
	}
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }() // it was only read
	decoder := xml.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open, held, heldOutside := []*node{{}}, 0, 0
	for o.err == nil {
		token, err := decoder.Token()
		top := open[len(open)-1]
		if err == io.EOF && len(top.children) > 0 {
			return top.children[0], nil
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == streamed {
				heldOutside = held
			}
			if held++; held > maxNodes || len(open) > maxDepth {
				return nil, errTooLarge
			}
			open = append(open, &node{name: token.Name.Local, attrs: token.Attr})
		case xml.CharData:
			top.text = append(top.text, token...)
		case xml.EndElement:
			if open = open[:len(open)-1]; top.name == streamed {
				use(top)
				held = heldOutside
			} else {
				parent := open[len(open)-1]
				parent.children = append(parent.children, top)
			}
		}
	}
	return nil, nil
}

// relations are what a part points to, by id.
type relations map[string]struct{ kind, target string }

// related reads a part's relations, or the file's own for "".
func (o *office) related(part string) relations {
	folder, base := path.Split(part)
	name, found := folder+"_rels/"+base+".rels", relations{}
	if o.parts[partKey(name)] == nil {
		return found
	}
	for _, n := range o.tree(name).children {
		target := n.attr("Target")
		if n.attr("TargetMode") != "External" && !path.IsAbs(target) {
			target = path.Join(folder, target)
		}
		found[n.attr("Id")] = struct{ kind, target string }{path.Base(n.attr("Type")), target}
	}
	return found
}

func (r relations) ofKind(kind string) string {
	for _, relation := range r {
		if relation.kind == kind {
			return relation.target
		}
	}
	return ""
}
