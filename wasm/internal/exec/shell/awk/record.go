package awk

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A record is $0 and its fields. Each is made from the other when it is asked for.
type record struct {
	line   string
	fields []value
	// separator is FS as it was when the line was read, and joiner OFS as it was when a field was changed.
	separator, joiner string
	isSplit, isStale  bool
}

func (m *machine) setRecord(line string) {
	m.line, m.separator, m.isSplit, m.isStale = line, m.text(m.fs.value), false, false
}

func (m *machine) split() []value {
	if m.isSplit {
		return m.fields
	}
	m.fields, m.isSplit = m.fields[:0], true
	lines := []string{m.line}
	if m.text(m.rs.value) == "" {
		lines = strings.Split(m.line, "\n")
	}
	for _, line := range lines {
		for _, text := range m.splitBy(line, m.separator, nil) {
			m.fields = append(m.fields, input(text))
		}
	}
	return m.fields
}

// splitBy cuts text at a pattern or, without one, at a separator that is read as FS is.
func (m *machine) splitBy(text, separator string, pattern *regexp.Regexp) []string {
	switch {
	case text == "":
		return nil
	case pattern != nil:
		return pattern.Split(text, -1)
	case separator == " ":
		return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
	case utf8.RuneCountInString(separator) <= 1:
		return strings.Split(text, separator)
	}
	return m.regexp(separator).Split(text, -1)
}

func (m *machine) field(n int) value {
	if n > 0 {
		if fields := m.split(); n <= len(fields) {
			return fields[n-1]
		}
		return input("")
	}
	if m.isStale {
		texts := make([]string, len(m.fields))
		for i, field := range m.fields {
			texts[i] = m.text(field)
		}
		m.line, m.isStale = strings.Join(texts, m.joiner), false
	}
	return input(m.line)
}

func (m *machine) setField(n int, v value) {
	if n == 0 {
		m.setRecord(m.text(v))
		return
	}
	m.setFieldCount(max(n, len(m.split())))
	m.fields[n-1] = v
}

func (m *machine) setFieldCount(n int) {
	if n < 0 || n > maxFields {
		fail("a record cannot have %d fields", n)
	}
	for len(m.split()) < n {
		m.fields = append(m.fields, input(""))
	}
	m.fields, m.joiner, m.isStale = m.fields[:n], m.text(m.ofs.value), true
}
