package toolchain

import (
	"encoding/json"
	"fmt"

	"github.com/go-sourcemap/sourcemap"
)

// Place is a position in a file. Line and Column count from 1; 0 is unknown.
type Place struct {
	File         string
	Line, Column int
}

// String gives "file:line:column", without the parts that are unknown.
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Script says where one piece of linked code came from.
type Script struct {
	// URL is what the browser calls the code in a stack trace.
	URL string
	// File is the workspace file whose lines the code kept, if there is one.
	File string
	// Map is a source map, for code made of several files. It starts after Skip lines.
	Map  json.RawMessage `json:",omitempty"`
	Skip int
}

// Locate maps a position that the browser reported to the workspace. It fails for the code of packages.
func (l *Linked) Locate(url string, line, column int) (Place, bool) {
	return l.Locator()(url, line, column)
}

// Locator is Locate for many positions: it reads each source map only once.
func (l *Linked) Locator() func(url string, line, column int) (Place, bool) {
	parsed := map[string]*sourcemap.Consumer{}
	return func(url string, line, column int) (Place, bool) {
		for _, script := range l.Scripts {
			if script.URL != url {
				continue
			}
			if script.Map == nil {
				return Place{script.File, line, column}, true
			}
			if parsed[url] == nil {
				parsed[url], _ = sourcemap.Parse("", script.Map)
			}
			return mapped(parsed[url], line-script.Skip, column)
		}
		return Place{}, false
	}
}

func mapped(m *sourcemap.Consumer, line, column int) (Place, bool) {
	if m == nil || line < 1 {
		return Place{}, false
	}
	file, _, line, column, ok := m.Source(line, max(column-1, 0))
	return Place{file, line, column + 1}, ok && file != ""
}
