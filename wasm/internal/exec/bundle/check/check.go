// Package check finds what is plainly wrong in one file: it does not parse, it imports what does not exist,
// or it holds \n where lines were meant. A false alarm sends a model off to mend what is right, so in doubt it says nothing.
package check

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/bundle"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/text/problem"
)

// source is a file's text, or a piece of a page behind as many empty lines as come before it.
type source struct {
	files fs.FS
	path  string
	// name has the extension that says how to parse the text.
	name string
	text string
}

// File checks content as the file name among files.
func File(files fs.FS, name string, content []byte) []toolchain.Finding {
	text, _, err := vfs.Decode(content)
	if err != nil {
		return nil
	}
	s := source{files, name, name, strings.ReplaceAll(text, "\r\n", "\n")}
	findings := s.escapedLines()
	if len(findings) == 0 {
		findings = s.check()
	}
	for i := range findings {
		findings[i].Text = phrase.OneLine(findings[i].Text, 240) // a message may quote a long token
	}
	slices.SortStableFunc(findings, func(a, b toolchain.Finding) int { return cmp.Compare(a.Line, b.Line) })
	return slices.Compact(findings)
}

func (s source) check() []toolchain.Finding {
	switch toolchain.LanguageOf(s.name) {
	case toolchain.JavaScript, toolchain.TypeScript:
		return s.script()
	case toolchain.CSS:
		return s.sheet()
	case toolchain.JSON:
		return s.json()
	case toolchain.YAML:
		return s.yaml()
	case toolchain.HTML:
		return s.page()
	default:
		return nil
	}
}

// placeholder matches what a server or a build fills in before anything parses the text. ${{ }} is plain text to YAML.
var placeholder = pattern.Lazy(`(?:^|[^$=]|= )\{\{[^{}\n]+\}\}|\{%.*%\}|<%|<\?(?:php|=)`)

func (s source) page() (findings []toolchain.Finding) {
	for _, inline := range bundle.InlineCode(s.text) {
		if placeholder().MatchString(inline.Code) || strings.Contains(inline.Code, "<![CDATA[") {
			continue
		}
		piece := source{s.files, s.path, s.path + inline.Extension, strings.Repeat("\n", problem.LineAt(s.text, inline.Offset)-1) + inline.Code}
		for _, finding := range piece.check() {
			finding.AtEnd = finding.AtEnd && inline.Offset+len(inline.Code) == len(s.text)
			findings = append(findings, finding)
		}
	}
	return findings
}

// at is a finding at an offset. One at the very end stands on the last line that holds anything.
func (s source) at(offset int, text string) toolchain.Finding {
	end := len(strings.TrimRight(s.text, " \t\n"))
	offset = min(max(offset, 0), end)
	if strings.HasPrefix(s.text[offset:], `\n`) || strings.HasPrefix(s.text[max(offset-1, 0):], `\n`) {
		text = escapedLine
	}
	return toolchain.Finding{Path: s.path, Line: problem.LineAt(s.text, offset), Text: text, AtEnd: offset == end}
}
