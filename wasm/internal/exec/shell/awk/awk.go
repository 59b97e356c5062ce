// Package awk is POSIX awk, counting characters as gawk does in a UTF-8 locale. A program is
// compiled to closures as it is parsed. It reaches files and commands only through a Host.
package awk

import (
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// Host is all that a program can see.
type Host struct {
	Stdout, Stderr io.Writer
	Env            []string
	// Read opens a file as text; "-" is standard input. Open takes the flags of package os.
	Read func(name string) (io.ReadCloser, error)
	Open func(name string, flag int) (io.ReadWriteCloser, error)
	// Shell runs a command and returns its status. A nil stream is awk's own.
	Shell func(command string, stdin io.Reader, stdout io.Writer) int
	// Stopped is called often, and its error ends the program.
	Stopped func() error
}

const (
	maxString = 64 << 20
	maxFields = 1 << 20
	// maxDepth bounds calls and nesting, well within a browser's stack.
	maxDepth = 1000
)

// A fault or an exit unwinds the program as a panic.
type (
	fault struct{ error }
	exit  struct{}
)

func fail(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

func check(err error) {
	if err != nil {
		panic(fault{err})
	}
}

func catch(run func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil, exit:
		case fault:
			err = thrown.error
		default:
			panic(thrown)
		}
	}()
	run()
	return nil
}

type machine struct {
	Host
	globals   map[string]*cell
	functions map[string]*function
	regexps   map[string]*regexp.Regexp

	begin, rules, end []statement

	fs, ofs, rs, ors, nr, fnr, subsep, convfmt, ofmt *cell

	record
	streams
	frame                []cell
	returned             value
	depth, ticks, status int
	seed                 float64
	random               *rand.Rand
}

// Run runs a program and returns its exit status. Each of assignments is NAME=VALUE, and operands are files or assignments.
func Run(host Host, program string, assignments, operands []string) (int, error) {
	m := newMachine(host, operands)
	err := catch(func() {
		parse(m, program)
		for _, assignment := range assignments {
			if !m.assign(assignment) {
				fail("%s is not of the form NAME=VALUE", assignment)
			}
		}
		check(catch(m.runRules))
		sequence(m.end)()
	})
	if closing := catch(m.closeAll); err == nil {
		err = closing
	}
	return m.status, err
}

func newMachine(host Host, operands []string) *machine {
	m := &machine{Host: host, globals: map[string]*cell{}, functions: map[string]*function{}, regexps: map[string]*regexp.Regexp{}}
	preset := func(name string, v value) *cell {
		m.global(name).value = v
		return m.global(name)
	}
	m.fs, m.ofs, m.rs, m.ors = preset("FS", str(" ")), preset("OFS", str(" ")), preset("RS", str("\n")), preset("ORS", str("\n"))
	m.nr, m.fnr, m.subsep = preset("NR", num(0)), preset("FNR", num(0)), preset("SUBSEP", str("\x1c"))
	m.convfmt, m.ofmt = preset("CONVFMT", str("%.6g")), preset("OFMT", str("%.6g"))
	preset("RSTART", num(0))
	preset("RLENGTH", num(-1))
	preset("ARGC", num(len(operands)+1))
	for i, operand := range append([]string{"awk"}, operands...) {
		*m.global("ARGV").array().at(strconv.Itoa(i)) = input(operand)
	}
	for _, pair := range host.Env {
		name, text, _ := strings.Cut(pair, "=")
		*m.global("ENVIRON").array().at(name) = input(text)
	}
	m.reseed(0)
	return m
}

func (m *machine) runRules() {
	sequence(m.begin)()
	rules := sequence(m.rules)
	for len(m.rules)+len(m.end) > 0 {
		line, ok := m.nextRecord()
		if !ok {
			return
		}
		m.setRecord(line)
		rules()
	}
}

// gawkOnly are variables that would be set to no effect, which would give a wrong result without a word.
var gawkOnly = strings.Fields("ARGIND BEGINFILE ENDFILE FIELDWIDTHS FPAT IGNORECASE PROCINFO RT")

func (m *machine) global(name string) *cell {
	if slices.Contains(gawkOnly, name) {
		fail("%s is gawk's own, and this is POSIX awk", name)
	}
	if m.globals[name] == nil {
		m.globals[name] = &cell{name: name}
	}
	return m.globals[name]
}

var assignment = regexp.MustCompile(`(?s)^([A-Za-z_]\w*)=(.*)`)

func (m *machine) assign(text string) bool {
	parts := assignment.FindStringSubmatch(text)
	if parts != nil {
		*m.global(parts[1]).scalar() = input(unescape(parts[2]))
	}
	return parts != nil
}

// tick is called at each record, call and turn of a loop.
func (m *machine) tick() {
	if m.ticks++; m.ticks%1024 == 0 {
		check(m.Stopped())
	}
}

func (m *machine) reseed(seed float64) {
	m.seed, m.random = seed, rand.New(rand.NewPCG(uint64(int64(seed)), 0))
}

var patternToken = pattern.Lazy(`\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|[()]`)

// inGoSyntax rewrites gawk's edges of words, and a bracket that closes nothing, which stands for itself.
func inGoSyntax(source string) string {
	open := 0
	return "(?s)" + patternToken().ReplaceAllStringFunc(source, func(token string) string {
		switch {
		case token == `\y` || token == `\<` || token == `\>`:
			return `\b`
		case token == "(":
			open++
		case token == ")" && open == 0:
			return `\)`
		case token == ")":
			open--
		}
		return token
	})
}

func (m *machine) regexp(source string) *regexp.Regexp {
	if re := m.regexps[source]; re != nil {
		return re
	}
	re, err := regexp.Compile(inGoSyntax(source))
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), ": `")
		fail("%s in the pattern %s", cause, source)
	}
	if re.Longest(); len(m.regexps) < 1000 {
		m.regexps[source] = re
	}
	return re
}

func bounded(length int) {
	if length > maxString {
		fail("a string is longer than the limit of %d MB", maxString>>20)
	}
}
