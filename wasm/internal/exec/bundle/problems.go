package bundle

import (
	"errors"
	"strings"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/pattern"
)

// importQuery is what resolve may add to a file's name.
var importQuery = pattern.Lazy(`\?(style=\d+|inline)$`)

// fileOf gives the name that a user knows for esbuild's "space:name"; "" for generated code.
func (l *linker) fileOf(name string) string {
	switch space, rest, _ := strings.Cut(name, ":"); space {
	case inWorkspace, onWeb, inPackage:
		if space == inWorkspace {
			rest = importQuery().ReplaceAllString(rest, "")
		}
		return rest
	case inPage:
		return l.entry
	}
	return ""
}

func (l *linker) problem(m api.Message, warning bool) toolchain.Problem {
	if err, ok := m.Detail.(error); ok {
		if fault, ok := errors.AsType[located](err); ok {
			return fault.Problem
		}
	}
	p := toolchain.Problem{File: l.entry, Text: m.Text, Warning: warning}
	at := m.Location
	if at == nil || l.fileOf(at.File) == "" {
		return p
	}
	// esbuild counts bytes; editors and browsers count UTF-16 units.
	column := min(at.Column, len(at.LineText))
	p.File, p.Line, p.Column = l.fileOf(at.File), at.Line, width(at.LineText[:column])+1
	p.Source = strings.TrimSpace(strings.ToValidUTF8(at.LineText[max(column-80, 0):min(column+80, len(at.LineText))], ""))
	// Without this, the text names a file as "workspace:a.js".
	p.Text = strings.ReplaceAll(p.Text, `"`+inWorkspace+":", `"`)
	return p
}

// addMessages reports errors, and the warnings that are about the user's own code.
func (l *linker) addMessages(faults, warnings []api.Message) {
	for _, m := range faults {
		l.add(l.problem(m, false))
	}
	for _, m := range warnings {
		if m.Detail == nil && m.Location != nil && !strings.HasPrefix(m.Location.File, onWeb+":") && !strings.HasPrefix(m.Location.File, inPackage+":") {
			l.add(l.problem(m, true))
		}
	}
}

func width(text string) int { return len(utf16.Encode([]rune(text))) }

// placeAt gives the place of a byte offset in a file's text.
func placeAt(file, text string, offset int) toolchain.Place {
	before := text[:min(offset, len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return toolchain.Place{File: file, Line: strings.Count(before, "\n") + 1, Column: width(line) + 1}
}
