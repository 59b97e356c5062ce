package awk

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// An expr is a compiled expression. The fields after eval are set for the forms that mean more in some places.
type expr struct {
	eval    func() value
	place   func() place
	cell    func() *cell
	pattern *regexp.Regexp
	list    []expr
}

func (e expr) test() bool { return e.eval().truth() }

func constant(v value) expr { return expr{eval: func() value { return v }} }

func predicate(test func() bool) expr { return expr{eval: func() value { return boolean(test()) }} }

func evalAll(list []expr) []value {
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = e.eval()
	}
	return values
}

// A place can be assigned to: a variable or an element, or else a field, or NF.
type place struct {
	stored *value
	field  int
}

const fieldCount = -1

func (m *machine) get(at place) value {
	switch {
	case at.stored != nil:
		return *at.stored
	case at.field == fieldCount:
		return num(len(m.split()))
	}
	return m.field(at.field)
}

func (m *machine) set(at place, v value) value {
	switch {
	case at.stored != nil:
		*at.stored = v
	case at.field == fieldCount:
		m.setFieldCount(v.integer())
	default:
		m.setField(at.field, v)
	}
	return v
}

func (m *machine) assignable(find func() place) expr {
	return expr{place: find, eval: func() value { return m.get(find()) }}
}

func (m *machine) patternOf(e expr) *regexp.Regexp {
	if e.pattern != nil {
		return e.pattern
	}
	return m.regexp(m.text(e.eval()))
}

func calculate(sign byte, a, b float64) value {
	switch sign {
	case '+':
		return num(a + b)
	case '-':
		return num(a - b)
	case '*':
		return num(a * b)
	case '^':
		return num(math.Pow(a, b))
	}
	if b == 0 {
		fail("division by zero")
	}
	if sign == '/' {
		return num(a / b)
	}
	return num(math.Mod(a, b))
}

func arithmetic(sign byte, a, b expr) expr {
	return expr{eval: func() value { return calculate(sign, a.eval().number(), b.eval().number()) }}
}

func (p *parser) expressions() []expr {
	list := []expr{p.expression()}
	for p.take(",") {
		p.skip("\n")
		list = append(list, p.expression())
	}
	return list
}

// list reads up to and over a closing bracket.
func (p *parser) list(closing string) []expr {
	defer func(was bool) { p.printing = was }(p.printing)
	p.printing = false
	list := p.expressions()
	p.skip("\n")
	p.expect(closing)
	return list
}

func (p *parser) key(parts []expr) func() string {
	return func() string {
		key := p.m.text(parts[0].eval())
		for _, part := range parts[1:] {
			key += p.m.text(p.m.subsep.value) + p.m.text(part.eval())
		}
		return key
	}
}

// The functions from here to primary each read one level of precedence, the loosest first.

func (p *parser) expression() expr {
	defer p.nest()()
	test := p.logical("||", func() expr { return p.logical("&&", p.membership) })
	if !p.take("?") {
		return test
	}
	p.skip("\n")
	yes := p.expression()
	p.skip("\n")
	p.expect(":")
	p.skip("\n")
	no := p.expression()
	return expr{eval: func() value {
		if test.test() {
			return yes.eval()
		}
		return no.eval()
	}}
}

func (p *parser) logical(sign string, operand func() expr) expr {
	e := operand()
	for decisive := sign == "||"; p.take(sign); {
		p.skip("\n")
		a, b := e, operand()
		e = predicate(func() bool {
			if a.test() == decisive {
				return decisive
			}
			return b.test()
		})
	}
	return e
}

func (p *parser) membership() expr {
	e := p.matching()
	for p.take("in") {
		e = p.member([]expr{e})
	}
	return e
}

func (p *parser) member(parts []expr) expr {
	key, items := p.key(parts), p.variable()
	return predicate(func() bool { return items().array().entries[key()] != nil })
}

func (p *parser) matching() expr {
	e := p.comparison()
	for p.is("~", "!~") {
		wanted, text, pattern := p.expect(p.kind) == "~", e, p.comparison()
		e = predicate(func() bool {
			subject := p.m.text(text.eval())
			return p.m.patternOf(pattern).MatchString(subject) == wanted
		})
	}
	return e
}

// orders says whether each comparison holds for less, equal and greater.
var orders = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "==": {false, true, false},
	"!=": {true, false, true}, ">=": {false, true, true}, ">": {false, false, true},
}

func (p *parser) comparison() expr {
	a := p.concatenation()
	if !p.printing && p.take("|") {
		p.expect("getline")
		a = p.getline("|", a)
	}
	holds, ok := orders[p.kind]
	if !ok || p.printing && p.is(">") {
		return a
	}
	p.advance()
	b := p.concatenation()
	return predicate(func() bool { return holds[p.m.compare(a.eval(), b.eval())+1] })
}

func (p *parser) concatenation() expr {
	parts := []expr{p.sum()}
	for p.is(tokenNumber, tokenString, tokenName, tokenCall, tokenBuiltin, "$", "(", "!", "++", "--") {
		parts = append(parts, p.sum())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return expr{eval: func() value {
		var all strings.Builder
		for _, part := range parts {
			text := p.m.text(part.eval())
			bounded(all.Len() + len(text))
			all.WriteString(text)
		}
		return str(all.String())
	}}
}

func (p *parser) sum() expr {
	return p.chain(func() expr { return p.chain(p.unary, "*", "/", "%") }, "+", "-")
}

func (p *parser) chain(operand func() expr, signs ...string) expr {
	e := operand()
	for p.is(signs...) {
		e = arithmetic(p.expect(p.kind)[0], e, operand())
	}
	return e
}

func (p *parser) unary() expr {
	defer p.nest()()
	if p.take("!") {
		e := p.unary()
		return predicate(func() bool { return !e.test() })
	}
	if p.is("-", "+") {
		return arithmetic(p.expect(p.kind)[0], constant(num(0)), p.unary())
	}
	e := p.update()
	if e.list != nil && p.take("in") { // a list can mean nothing else, so this binds tightly
		return p.member(e.list)
	}
	if p.take("^") {
		return arithmetic('^', e, p.unary())
	}
	return e
}

// update reads an assignment wherever its left side stands, as in `a && b = 1`.
func (p *parser) update() expr {
	m, e := p.m, p.primary()
	if e.place == nil || !p.is("++", "--", "=", "+=", "-=", "*=", "/=", "%=", "^=") {
		return e
	}
	sign := p.kind
	if p.advance(); sign == "++" || sign == "--" {
		return expr{eval: func() value {
			at := e.place()
			before := m.get(at).number()
			m.set(at, calculate(sign[0], before, 1))
			return num(before)
		}}
	}
	p.skip("\n")
	return m.assignTo(e, sign[0], p.expression())
}

func (m *machine) assignTo(target expr, sign byte, source expr) expr {
	return expr{eval: func() value {
		v, at := source.eval(), target.place()
		if sign != '=' {
			v = calculate(sign, m.get(at).number(), v.number())
		}
		return m.set(at, v)
	}}
}

func (p *parser) primary() expr {
	defer p.nest()()
	m, text := p.m, p.text
	switch {
	case p.take(tokenNumber):
		return constant(num(str(text).number()))
	case p.take(tokenString):
		return constant(str(unescape(text[1 : len(text)-1])))
	case p.is("/", "/="):
		re := m.regexp(p.takeRegexp())
		return expr{pattern: re, eval: func() value { return boolean(re.MatchString(m.field(0).s)) }}
	case p.take("("):
		list := p.list(")")
		if len(list) == 1 {
			return expr{eval: list[0].eval}
		}
		return expr{list: list, eval: func() value { fail("a list in brackets is used as a value"); return value{} }}
	case p.take("$"):
		return p.field()
	case p.take("++", "--"):
		return m.assignTo(p.target(), text[0], constant(num(1)))
	case p.is("-", "+", "!"):
		return p.unary()
	case p.take("getline"):
		return p.getline("", expr{})
	case p.take(tokenBuiltin):
		return p.builtin(text)
	case p.take(tokenCall):
		return p.call(text)
	case !p.is(tokenName):
		p.unexpected("a value")
	}
	return p.named()
}

func (p *parser) target() expr {
	e := p.primary()
	if e.place == nil {
		p.fail("expected a variable or a field")
	}
	return e
}

func (p *parser) field() expr {
	index := p.primary()
	return p.m.assignable(func() place {
		n := index.eval().integer()
		if n < 0 {
			fail("there is no field %d", n)
		}
		return place{field: n}
	})
}

func (p *parser) named() expr {
	if p.text == "NF" {
		p.advance()
		return p.m.assignable(func() place { return place{field: fieldCount} })
	}
	variable := p.variable()
	if p.take("[") {
		key := p.key(p.list("]"))
		if p.is("[") {
			p.fail("arrays of arrays are gawk's own; write a[i, j]")
		}
		return p.m.assignable(func() place { return place{stored: variable().array().at(key())} })
	}
	e := p.m.assignable(func() place { return place{stored: variable().scalar()} })
	e.cell = variable
	return e
}

func (p *parser) variable() func() *cell {
	name := p.expect(tokenName)
	if p.function != nil {
		if i := slices.Index(p.function.parameters, name); i >= 0 {
			return func() *cell { return &p.m.frame[i] }
		}
	}
	global := p.m.global(name)
	return func() *cell { return global }
}

func (p *parser) arguments() []expr {
	p.expect("(")
	if p.skip("\n"); p.take(")") {
		return nil
	}
	return p.list(")")
}

func (p *parser) call(name string) expr {
	m, f, args := p.m, p.functionNamed(name), p.arguments()
	return expr{eval: func() value {
		if len(args) > len(f.parameters) {
			fail("%s is given more arguments than it takes", name)
		}
		frame := make([]cell, len(f.parameters))
		for i := range frame {
			if frame[i].name = f.parameters[i]; i < len(args) && args[i].cell != nil {
				passed := args[i].cell()
				frame[i].value, frame[i].items, frame[i].passed = passed.value, passed.items, passed
			} else if i < len(args) {
				frame[i].value = args[i].eval()
			}
		}
		if m.depth++; m.depth > maxDepth {
			fail("calls nest deeper than the limit of %d", maxDepth)
		}
		m.tick()
		m.frame, frame = frame, m.frame
		if f.body() != left {
			m.returned = value{}
		}
		m.frame, m.depth = frame, m.depth-1
		return m.returned
	}}
}

// getline reads from a command if how is "|", else from a file after "<", else from the input.
func (p *parser) getline(how string, source expr) expr {
	m, target := p.m, p.m.assignable(func() place { return place{} })
	if p.is(tokenName, "$") {
		target = p.target()
	}
	if how == "" && p.take("<") {
		how, source = "<", p.primary()
	}
	return expr{eval: func() value {
		next := m.nextRecord
		if how != "" {
			from := m.source(how, m.text(source.eval()))
			if from == nil {
				return num(-1)
			}
			next = from.next
		}
		line, ok := next()
		if ok {
			m.set(target.place(), input(line))
		}
		return boolean(ok)
	}}
}
