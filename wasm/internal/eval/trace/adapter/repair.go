package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

// maxRepairs is how many lines of one document are dropped in trying to read the rest.
const maxRepairs = 10

// document reads a value of many lines at the start of text, and returns its length. Of a
// damaged one it drops the lines at fault or, failing that, keeps what came before the fault.
func (f *file) document(text []byte, line int) int {
	value, end, err := decodeStart(text)
	if err == nil {
		f.add(text[:end], value, line)
		return end
	}
	lineAt := func(offset int) int { return line + bytes.Count(text[:offset], []byte("\n")) }
	if repaired, faults, ok := withoutFaults(text); ok {
		value, end, _ = decodeStart(repaired)
		for _, fault := range faults {
			f.skip(lineAt(fault), damaged)
		}
		f.add(repaired[:end], value, line)
		return len(text)
	}

	fault, why := len(bytes.TrimSpace(text)), cutOff
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && int(syntax.Offset) < fault {
		fault, why = int(syntax.Offset)-1, damaged+", and what follows cannot be placed"
	}
	f.skip(lineAt(fault), why)
	last, _, _ := brackets(text[:fault])
	_, closers, _ := brackets(text[:last])
	closed := slices.Concat(text[:last], closers)
	if value, ok := decode(closed); ok {
		f.add(closed, value, line)
	}
	return len(text)
}

// withoutFaults blanks the lines at which a document stops being JSON, and lists where they were.
func withoutFaults(text []byte) (repaired []byte, faults []int, ok bool) {
	repaired = bytes.Clone(text)
	for range maxRepairs {
		var raw json.RawMessage
		decoder := json.NewDecoder(bytes.NewReader(repaired))
		err := decoder.Decode(&raw)
		syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
		if !isSyntax {
			// A document that now ends early has lost an opening bracket, and its rest would be misplaced.
			rest := bytes.TrimSpace(repaired[decoder.InputOffset():])
			return repaired, faults, err == nil && len(rest) == 0
		}
		fault := int(syntax.Offset) - 1
		before := bytes.TrimSpace(repaired[:fault])
		if bytes.HasSuffix(before, []byte(",")) && (repaired[fault] == '}' || repaired[fault] == ']') {
			repaired[len(before)-1] = ' ' // the last item was dropped, or the comma was typed by hand
			continue
		}
		start := bytes.LastIndexByte(repaired[:fault], '\n') + 1
		if start == 0 {
			break
		}
		line, _ := cutLine(repaired[start:])
		copy(line, bytes.Repeat([]byte(" "), len(bytes.TrimSuffix(line, []byte("\n")))))
		faults = append(faults, start)
	}
	return nil, nil, false
}

// withoutNaN writes null for NaN and Infinity, which are no JSON but which Python's json module writes.
func withoutNaN(text []byte) []byte {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return text
	}
	var repaired []byte
	copied, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\n':
			quoted = c == '"' && !quoted
		case quoted && c == '\\':
			i++
		case !quoted && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
				if i >= copied && bytes.HasPrefix(text[i:], []byte(word)) {
					repaired, copied = append(append(repaired, text[copied:i]...), "null"...), i+len(word)
				}
			}
		}
	}
	if repaired == nil {
		return text
	}
	return append(repaired, text[copied:]...)
}

// brackets scans the start of a JSON text. It returns the end of its last closing
// bracket, the brackets that would close what is open, and its greatest depth.
func brackets(text []byte) (last int, closers []byte, depth int) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			closers = append(closers, c+2) // in ASCII, each closing bracket is two after its opening one
			depth = max(depth, len(closers))
		case (c == '}' || c == ']') && len(closers) > 0:
			closers, last = closers[:len(closers)-1], i+1
		}
	}
	slices.Reverse(closers)
	return last, closers, depth
}
