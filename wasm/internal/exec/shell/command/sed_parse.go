package command

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An address picks lines. Its kind is 'n' for a line (and every step-th after it), '$', '/', or '+' for a count of lines.
type address struct {
	kind       byte
	line, step int
	// re is nil for the empty expression, which stands for the last one used.
	re *regex
}

func (a *address) isLine() bool { return a != nil && a.kind == 'n' && a.step == 0 }

// An instruction is one command of a sed script.
type instruction struct {
	from, to *address
	negated  bool
	name     byte
	// text is that of a, i and c, or a label.
	text        string
	replacement []string
	// number is an exit status, or which match s replaces; target is where a block ends or a branch leads.
	number, target  int
	re              *regex
	global, printed bool
	file            string
	letters         *strings.Replacer

	// opened is the line that last began the range.
	opened int
	open   bool
}

// sedParser eats rest. Its first fault stays in err.
type sedParser struct {
	rest    string
	dialect dialect
	err     error
}

const sedCommands = "{}=abcdDgGhHilnNpPqQrstTwxyz:#"

func parseSed(script string, d dialect) (program []*instruction, err error) {
	p := &sedParser{rest: script, dialect: d}
	var blocks []*instruction
	for p.take(`(?:[\s;]|#.*)*`); p.rest != "" && p.err == nil; p.take(`(?:[\s;]|#.*)*`) {
		in := p.instruction()
		switch program = append(program, in); {
		case in.name == '{':
			blocks = append(blocks, in)
		case in.name == '}' && len(blocks) == 0:
			p.fail("unexpected }")
		case in.name == '}':
			blocks[len(blocks)-1].target, blocks = len(program)-1, blocks[:len(blocks)-1]
		}
	}
	if len(blocks) > 0 {
		p.fail("unmatched {")
	}
	if p.err != nil {
		return nil, fmt.Errorf("char %d of the script: %w", len(script)-len(p.rest), p.err)
	}
	for _, in := range program {
		if in.name != 'b' && in.name != 't' && in.name != 'T' {
			continue
		}
		in.target = slices.IndexFunc(program, func(label *instruction) bool { return label.name == ':' && label.text == in.text })
		if in.text == "" {
			in.target = len(program)
		} else if in.target < 0 {
			return nil, fmt.Errorf("there is no label %s to jump to", in.text)
		}
	}
	return program, nil
}

func (p *sedParser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// take eats what a pattern matches at the start, if it does.
func (p *sedParser) take(pattern string) string {
	found := regexp.MustCompile(`^(?:` + pattern + `)`).FindString(p.rest)
	p.rest = p.rest[len(found):]
	return found
}

func (p *sedParser) number() int {
	n, _ := strconv.Atoi(strings.TrimSpace(p.take(` *\d+`))) // none is 0
	return n
}

func (p *sedParser) instruction() *instruction {
	in := &instruction{from: p.address()}
	if in.from != nil && p.take(` *, *`) != "" {
		if in.to = p.address(); in.to == nil {
			p.fail("unexpected ,")
		}
	}
	if in.from.isLine() && in.from.line == 0 && (in.to == nil || in.to.kind != '/') {
		p.fail("invalid usage of line address 0")
	}
	in.negated = strings.Contains(p.take(`[ \t!]*`), "!")
	name := p.take(`.`)
	if name == "" || !strings.Contains(sedCommands, name) {
		p.fail("unknown or missing command '%s'. The commands: %s", name, strings.Join(strings.Split(sedCommands, ""), " "))
		return in
	}
	switch in.name = name[0]; in.name {
	case '{':
		return in
	case 'a', 'i', 'c':
		if lead := p.take(`[ \t]*(?:\\[ \t]*\n|\\)?`); p.rest != "" {
			in.text = sedText(p.take(`(?s:\\.|[^\\\n])*`)) + "\n"
		} else if !strings.Contains(lead, `\`) { // $a\ with no text is a known way to end the last line
			p.fail("expected text after a, c or i")
		}
	case ':', 'b', 't', 'T':
		in.text = strings.TrimSpace(p.take(`[^;\n}]*`))
	case 'r', 'w':
		in.file = strings.TrimSpace(p.take(`.*`))
	case 'q', 'Q':
		in.number = p.number()
	case 's':
		p.substitution(in)
	case 'y':
		p.transliteration(in)
	}
	if p.take(`[ \t]*`); p.rest != "" && !strings.Contains(";\n}#", p.rest[:1]) {
		p.fail("extra characters after the command %c", in.name)
	}
	return in
}

func (p *sedParser) address() *address {
	switch {
	case p.take(`\$`) != "":
		return &address{kind: '$'}
	case p.take(`\+`) != "":
		return &address{kind: '+', line: p.number()}
	case p.take(`\\`) != "" || strings.HasPrefix(p.rest, "/"):
		source := p.delimited(p.take(`.`), true)
		return &address{kind: '/', re: p.compile(source, p.take(`[IM]*`))}
	case p.rest == "" || p.rest[0] < '0' || p.rest[0] > '9':
		return nil
	}
	a := &address{kind: 'n', line: p.number()}
	if p.take(`~`) != "" {
		a.step = p.number()
	}
	return a
}

// delimited eats up to a delimiter and past it. In an expression, one inside brackets does not count.
func (p *sedParser) delimited(delimiter string, isRegex bool) string {
	var text strings.Builder
	for p.rest != "" && delimiter != "" {
		if after, ok := strings.CutPrefix(p.rest, delimiter); ok {
			p.rest = after
			return text.String()
		}
		token := p.rest[:1]
		if token == `\` || token == "[" && isRegex {
			token = posixToken.FindString(p.rest)
		}
		if p.rest = p.rest[len(token):]; token == `\`+delimiter && delimiter != "&" {
			token = delimiter
		}
		text.WriteString(token)
	}
	p.fail("unterminated address, s command or y command")
	return ""
}

func (p *sedParser) compile(source, flags string) *regex {
	if source == "" {
		return nil
	}
	options := "(?s)"
	if strings.ContainsAny(flags, "mM") {
		options = "(?m)"
	}
	if strings.ContainsAny(flags, "iI") {
		options += "(?i)"
	}
	re, err := compileRegex(source, p.dialect, options, "")
	p.err = errors.Join(p.err, err)
	return re
}

var sedEscape = regexp.MustCompile(`(?s)\\(?:x[[:xdigit:]]{2}|.)`)

func (p *sedParser) substitution(in *instruction) {
	delimiter := p.take(`.`)
	source := p.delimited(delimiter, true)
	in.replacement = replacementToken.FindAllString(p.delimited(delimiter, false), -1)
	flags := p.take(`[gpiImM\d]*`)
	in.re, in.global, in.printed = p.compile(source, flags), strings.Contains(flags, "g"), strings.Contains(flags, "p")
	in.number, _ = strconv.Atoi(strings.Trim(flags, "gpiImM")) // none is 0
	in.file = strings.TrimSpace(strings.TrimPrefix(p.take(`w.*`), "w"))
	if p.take(`[^\s;}#]`) != "" {
		p.fail("unknown option to s. Its options: g p i m w and a number. A %s in the text needs a \\ before it", delimiter)
	}
	for _, token := range in.replacement {
		if backReference.MatchString(token) && in.re != nil && int(token[1]-'0') > in.re.groups() {
			p.fail("invalid reference %s in the replacement: the pattern has no such group", token)
		}
	}
}

func (p *sedParser) transliteration(in *instruction) {
	delimiter := p.take(`.`)
	from := []rune(sedText(p.delimited(delimiter, false)))
	to := []rune(sedText(p.delimited(delimiter, false)))
	if len(from) != len(to) {
		p.fail("the strings of y have different lengths")
		return
	}
	var pairs []string
	for i := range from {
		pairs = append(pairs, string(from[i]), string(to[i]))
	}
	in.letters = strings.NewReplacer(pairs...)
}

// sedText resolves escapes. Before any other character, a backslash is dropped.
func sedText(text string) string {
	return sedEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if strings.Contains("afnrtv", escape[1:]) || escape[1] == 'x' && len(escape) == 4 {
			return escaped(escape)
		}
		return escape[1:]
	})
}
