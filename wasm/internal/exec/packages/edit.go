package packages

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/plainjson"
)

// object is a JSON object that keeps its order, so that an edit changes only what it means to.
type object []member

func (o object) get(key string) json.RawMessage {
	if i := slices.IndexFunc(o, func(m member) bool { return m.key == key }); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o object) with(key string, value json.RawMessage) object {
	if i := slices.IndexFunc(o, func(m member) bool { return m.key == key }); i >= 0 {
		return slices.Concat(o[:i], object{{key, value}}, o[i+1:])
	}
	return append(slices.Clip(o), member{key, value})
}

func (o object) without(keys ...string) object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return slices.Contains(keys, m.key) })
}

// npmOrder is as near as bytes get to the English collation by which npm sorts names.
var npmOrder = strings.NewReplacer("_", "\x01", "-", "\x02", ".", "\x03", "@", "\x04", "/", "\x05")

func (o object) sorted() object {
	return slices.SortedFunc(slices.Values(o), func(a, b member) int {
		return strings.Compare(npmOrder.Replace(strings.ToLower(a.key)), npmOrder.Replace(strings.ToLower(b.key)))
	})
}

func (o object) json() json.RawMessage {
	var rows [][]byte
	for _, m := range o {
		rows = append(rows, slices.Concat(plainjson.Quote(m.key), []byte(":"), m.value))
	}
	return slices.Concat([]byte("{"), bytes.Join(rows, []byte(",")), []byte("}"))
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

// printLike writes the object with the indentation and line ending of the text that it was read from.
func (o object) printLike(original string) string {
	indent := "  "
	if found := firstIndent.FindStringSubmatch(original); found != nil {
		indent = found[1]
	}
	var out bytes.Buffer
	_ = json.Indent(&out, o.json(), "", indent) // its values were read as JSON
	if out.WriteByte('\n'); strings.Contains(original, "\r\n") {
		return strings.ReplaceAll(out.String(), "\n", "\r\n")
	}
	return out.String()
}

// The lists of package.json.
const (
	Dependencies         = "dependencies"
	DevDependencies      = "devDependencies"
	OptionalDependencies = "optionalDependencies"
	PeerDependencies     = "peerDependencies"
)

func allLists() []string {
	return []string{Dependencies, DevDependencies, OptionalDependencies, PeerDependencies}
}

// Declare gives the text of a package.json with a range for name in list. With no list, it stays in the one that has it.
func Declare(manifest, list, name, versions string) string {
	all := object(members([]byte(manifest)))
	for _, other := range allLists() {
		rows := object(members(all.get(other)))
		switch {
		case rows.get(name) == nil || other == list:
		case list == "":
			list = other
		case other != PeerDependencies && list != PeerDependencies:
			all = all.withRows(other, rows.without(name))
		}
	}
	if list == "" {
		list = Dependencies
	}
	return all.withRows(list, object(members(all.get(list))).with(name, plainjson.Quote(versions)).sorted()).printLike(manifest)
}

// Undeclare gives the text of a package.json without name in any list.
func Undeclare(manifest, name string) string {
	all := object(members([]byte(manifest)))
	for _, list := range allLists() {
		if rows := object(members(all.get(list))); rows.get(name) != nil {
			all = all.withRows(list, rows.without(name))
		}
	}
	return all.printLike(manifest)
}

// withRows drops a list that has become empty, as npm does.
func (o object) withRows(list string, rows object) object {
	if len(rows) == 0 {
		return o.without(list)
	}
	return o.with(list, rows.json())
}
