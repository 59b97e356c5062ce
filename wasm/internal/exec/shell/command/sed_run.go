package command

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"buttercup/wasm/internal/storage/vfs"
)

// execute runs the script on the pattern space, and says whether that is left to be printed.
func (s *sed) execute() bool {
	for at := 0; at < len(s.program); at++ {
		in := s.program[at]
		if s.applies(in) == in.negated {
			if in.name == '{' {
				at = in.target
			}
			continue
		}
		switch in.name {
		case 'b', 't', 'T':
			if in.name == 'b' || s.replaced == (in.name == 't') {
				at = in.target
				Yield()
			}
			s.replaced = s.replaced && in.name == 'b'
		case 'c':
			if !in.open || in.negated {
				s.emit(in.text)
			}
			return false
		case 'd':
			return false
		case 'D':
			_, rest, more := strings.Cut(s.space, s.end)
			if !more {
				return false
			}
			s.emitAppended()
			s.space, at = rest, -1
		case 'n', 'N':
			if s.atEnd() {
				return true
			}
			s.readOn(in.name == 'N')
		case 'q', 'Q':
			s.quit, s.status = true, max(s.status, in.number)
			return in.name == 'q'
		default:
			s.perform(in)
		}
		if len(s.space)+len(s.hold) > 2*vfs.MaxFileSize {
			s.abort("its text passed the limit of " + vfs.Size(2*vfs.MaxFileSize))
		}
		if s.failed || s.stopped() != nil {
			return false
		}
	}
	return true
}

func (s *sed) abort(why string) {
	s.reportError("%s", why)
	s.quit, s.failed = true, true
}

func (s *sed) readOn(joined bool) {
	earlier, replaced := s.space, s.replaced
	if !joined && !s.quiet {
		s.emitSpace()
	}
	s.emitAppended()
	if s.advance() && joined {
		s.space = earlier + s.end + s.space
	}
	s.replaced = replaced
}

// perform carries out a command after which the next one follows.
func (s *sed) perform(in *instruction) {
	switch in.name {
	case '=':
		s.emit(fmt.Sprintln(s.line))
	case 'a':
		s.appended = append(s.appended, in.text)
	case 'i':
		s.emit(in.text)
	case 'g':
		s.space = s.hold
	case 'G':
		s.space += s.end + s.hold
	case 'h':
		s.hold = s.space
	case 'H':
		s.hold += s.end + s.space
	case 'x':
		s.space, s.hold = s.hold, s.space
	case 'z':
		s.space = ""
	case 'l':
		s.emit(unambiguous(s.space) + "$\n")
	case 'p':
		s.emitSpace()
	case 'P':
		if first, _, several := strings.Cut(s.space, s.end); several {
			s.emit(first + s.end)
		} else {
			s.emitSpace()
		}
	case 'r':
		text, _ := s.contents(in.file) // to sed, a file that cannot be read is empty
		s.appended = append(s.appended, text)
	case 'w':
		s.copyTo(in.file)
	case 'y':
		s.space = in.letters.Replace(s.space)
	case 's':
		s.substitute(in)
	}
}

func (s *sed) copyTo(name string) {
	if _, err := io.WriteString(s.outputs[name], s.space+s.end); err != nil {
		s.abort(name + ": " + err.Error())
	}
}

func unambiguous(text string) string {
	var shown strings.Builder
	for _, b := range []byte(text) {
		if at := strings.IndexByte("\\\a\b\f\n\r\t\v", b); at >= 0 {
			shown.WriteString(`\` + `\abfnrtv`[at:at+1])
		} else if b < ' ' || b > '~' {
			fmt.Fprintf(&shown, `\%03o`, b)
		} else {
			shown.WriteByte(b)
		}
	}
	return shown.String()
}

func (s *sed) applies(in *instruction) bool {
	switch {
	case in.from == nil:
		return true
	case in.to == nil:
		return s.picks(in.from)
	case in.open && in.to.kind == 'n' && s.line > in.to.line: // its last line was skipped over
		in.open = false
		return s.applies(in)
	case !in.open && !s.begins(in):
		return false
	case !in.open:
		if in.open, in.opened = true, s.line; in.to.kind == '/' {
			return true // an expression cannot end a range on the line that began it
		}
	}
	switch in.to.kind {
	case 'n':
		in.open = s.line < in.to.line
	case '+':
		in.open = s.line < in.opened+in.to.line
	default:
		in.open = !s.picks(in.to)
	}
	return true
}

// begins also holds where a range's first line never came this far, as in 2d;2,4p.
func (s *sed) begins(in *instruction) bool {
	missed := in.from.isLine() && in.opened == 0 && 0 < in.from.line && in.from.line < s.line
	return missed && (in.to.kind != 'n' || s.line <= in.to.line) || s.picks(in.from)
}

func (s *sed) picks(a *address) bool {
	switch {
	case a.kind == '$':
		return s.atEnd()
	case a.kind == '/':
		return s.use(a.re) && s.lastUsed.matches(s.space)
	case a.step > 0:
		return s.line >= a.line && (s.line-a.line)%a.step == 0
	}
	return s.line == a.line
}

// use makes re the last expression used, unless it is the empty one, and reports whether there is any.
func (s *sed) use(re *regex) bool {
	if re != nil {
		s.lastUsed = re
	} else if s.lastUsed == nil {
		s.abort("no previous regular expression")
	}
	return s.lastUsed != nil
}

func (s *sed) substitute(in *instruction) {
	first, most := max(in.number, 1), -1
	if !in.global {
		most = first
	}
	if !s.use(in.re) {
		return
	}
	matches := s.lastUsed.find(s.space, most)
	if len(matches) < first {
		return
	}
	var text strings.Builder
	done := 0
	for _, match := range matches[first-1:] {
		text.WriteString(s.space[done:match[0]])
		replace(&text, in.replacement, s.space, match)
		done = match[1]
	}
	s.space, s.replaced = text.String()+s.space[done:], true
	if in.printed {
		s.emitSpace()
	}
	if in.file != "" {
		s.copyTo(in.file)
	}
}

// replacementToken finds the parts of a replacement: an escape, an &, or plain text.
var replacementToken = regexp.MustCompile(sedEscape.String() + `|&|[^\\&]+`)

// replace writes the replacement for one match. \U and \L set the case until \E; \u and \l, of one letter.
func replace(text *strings.Builder, tokens []string, space string, match []int) {
	same := func(text string) string { return text }
	all, first := same, same
	for _, token := range tokens {
		switch token {
		case `\U`:
			all = strings.ToUpper
		case `\L`:
			all = strings.ToLower
		case `\E`:
			all = same
		case `\u`:
			first = strings.ToUpper
		case `\l`:
			first = strings.ToLower
		default:
			if part := all(replacementPart(token, space, match)); part != "" {
				_, size := utf8.DecodeRuneInString(part)
				text.WriteString(first(part[:size]) + part[size:])
				first = same
			}
		}
	}
}

func replacementPart(token, space string, match []int) string {
	if token == "&" {
		token = `\0`
	}
	switch {
	case token[0] != '\\':
		return token
	case token[1] < '0' || token[1] > '9':
		return sedText(token)
	}
	if at := 2 * int(token[1]-'0'); at < len(match) && match[at] >= 0 {
		return space[match[at]:match[at+1]]
	}
	return ""
}
