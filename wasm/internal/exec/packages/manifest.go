package packages

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"
)

// Manifest is the part of a package.json that linking reads. Fields that
// packages fill with more than one type of value are kept raw.
type Manifest struct {
	Name, Version                               string
	Main, Module, JSDelivr, Unpkg               json.RawMessage `json:",omitempty"`
	Browser, Exports, Imports                   json.RawMessage `json:",omitempty"`
	Dependencies, PeerDependencies              map[string]string
	OptionalDependencies                        map[string]string `json:",omitempty"`
	DevDependencies                             map[string]string `json:",omitempty"`
	Type, Bin, Sass, Style, Svelte, SideEffects json.RawMessage   `json:",omitempty"`
	PeerDependenciesMeta                        map[string]struct{ Optional bool }
}

// Needs gives the range of a dependency that the package cannot do without.
func (m *Manifest) Needs(name string) (versions string, ok bool) {
	if versions, ok = m.Dependencies[name]; ok {
		return versions, true
	}
	versions, ok = m.PeerDependencies[name]
	return versions, ok && !m.PeerDependenciesMeta[name].Optional
}

// Target gives the path, from "/", that a Ref's entry stands for. It may still lack its extension.
func (m *Manifest) Target(entry string) (string, error) {
	if strings.HasPrefix(entry, "/") {
		return entry, nil
	}
	exports := members(m.Exports)
	if len(m.Exports) > 0 && (len(exports) == 0 || !strings.HasPrefix(exports[0].key, ".")) {
		exports = []member{{".", m.Exports}} // shorthand for the main entry alone
	}
	if target := lookUp(exports, entry); target != "" {
		return path.Join("/", target), nil
	}
	if entry != "." {
		return path.Join("/", entry), nil // as on a CDN, a file can be named though it is not exported
	}
	main := cmp.Or(text(m.Svelte), text(m.Browser), text(m.Module), text(m.Main))
	if main == "" && len(exports) > 0 {
		return "", fmt.Errorf("%s has no main entry for a browser; it exports %s", m.Name, strings.Join(m.Entries(), ", "))
	}
	return path.Join("/", cmp.Or(main, "index.js")), nil
}

// Sheets lists the paths that a style sheet's import of an entry may stand for, best first.
func (m *Manifest) Sheets(entry string) (targets []string) {
	for _, export := range members(m.Exports) {
		for _, condition := range members(export.value) {
			if export.key == entry && (condition.key == "style" || condition.key == "sass") {
				targets = append(targets, path.Join("/", choose(condition.value)))
			}
		}
	}
	if style := cmp.Or(text(m.Sass), text(m.Style)); entry == "." && style != "" {
		targets = append(targets, path.Join("/", style), path.Join("/", cmp.Or(text(m.Style), style)))
	}
	if target, err := m.Target(entry); err == nil && !strings.HasSuffix(target, "js") {
		targets = append(targets, target)
	}
	return targets
}

// Entries lists the specifiers that the exports field offers.
func (m *Manifest) Entries() (entries []string) {
	for _, export := range members(m.Exports) {
		if sub, ok := strings.CutPrefix(export.key, "."); ok {
			entries = append(entries, m.Name+sub)
		}
	}
	return entries
}

// Script gives the file that a script tag gets when its URL names none.
func (m *Manifest) Script() string {
	return path.Join("/", cmp.Or(text(m.JSDelivr), text(m.Unpkg), text(m.Browser), text(m.Main), "index.js"))
}

// Private resolves a "#name" specifier by the imports field; "" if it has none.
func (m *Manifest) Private(specifier string) string {
	return lookUp(members(m.Imports), specifier)
}

// ForBrowser applies the browser field to a package's name or to a path from "/".
// The result is another specifier, a path from "/", or "" for an empty module.
func (m *Manifest) ForBrowser(name string) string {
	for _, swap := range members(m.Browser) {
		file := path.Join("/", swap.key)
		if swap.key != name && file != name && file != name+".js" && file+".js" != name {
			continue
		}
		if strings.HasPrefix(text(swap.value), ".") {
			return path.Join("/", text(swap.value))
		}
		return text(swap.value)
	}
	return name
}

// lookUp finds key in an exports or imports table: exactly, or by the pattern with the longest start.
func lookUp(table []member, key string) string {
	best, found := -1, ""
	for _, row := range table {
		if row.key == key {
			return choose(row.value)
		}
		before, after, pattern := strings.Cut(row.key, "*")
		rest, starts := strings.CutPrefix(key, before)
		middle, ends := strings.CutSuffix(rest, after)
		if pattern && starts && ends && len(before) > best {
			best, found = len(before), strings.ReplaceAll(choose(row.value), "*", middle)
		}
	}
	return found
}

// choose takes a browser's way through conditions and fallbacks. Both import
// and require get the same file, or a page could hold a package twice.
func choose(target json.RawMessage) string {
	var options []json.RawMessage
	if json.Unmarshal(target, &options) != nil {
		var last []json.RawMessage
		for _, condition := range members(target) {
			switch condition.key {
			case "svelte", "browser", "module", "import", "default":
				options = append(options, condition.value)
			case "require":
				last = append(last, condition.value)
			}
		}
		options = append(options, last...)
	}
	for _, option := range options {
		if file := choose(option); file != "" {
			return file
		}
	}
	return text(target)
}

type member struct {
	key   string
	value json.RawMessage
}

// members reads a JSON object in its order, which decides between conditions. Other values have none.
func members(object json.RawMessage) (all []member) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		all = append(all, member{key, value})
	}
	return all
}

// text reads a JSON string. Other values give "".
func text(value json.RawMessage) (s string) {
	_ = json.Unmarshal(value, &s)
	return s
}
