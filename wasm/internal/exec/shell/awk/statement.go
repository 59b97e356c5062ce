package awk

import (
	"maps"
	"slices"
	"strings"
)

// A flow says how a statement ended.
type flow uint8

const (
	onward flow = iota
	broke
	continued
	// left is the end of a function by return, or of the rules by next.
	left
)

type statement func() flow

type function struct {
	parameters []string
	body       statement
}

type parser struct {
	lexer
	m *machine
	// function is the one being read, if any.
	function       *function
	inRule         bool
	loops, nesting int
	// printing is set where > and | redirect.
	printing bool
}

func parse(m *machine, source string) {
	p := &parser{lexer: lexer{source: source}, m: m}
	p.advance()
	for p.skip("\n", ";"); !p.is(tokenEnd); p.skip("\n", ";") {
		p.function, p.inRule = nil, false
		switch {
		case p.take("BEGIN"):
			m.begin = append(m.begin, p.block())
		case p.take("END"):
			m.end = append(m.end, p.block())
		case p.take("function", "func"):
			p.definition()
		default:
			m.rules = append(m.rules, p.rule())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.functions)) {
		if m.functions[name].body == nil {
			fail("there is no function %s. This is POSIX awk, with: %s", name, strings.Join(slices.Sorted(maps.Keys(builtins)), " "))
		}
	}
}

func (p *parser) functionNamed(name string) *function {
	if p.m.functions[name] == nil {
		p.m.functions[name] = &function{}
	}
	return p.m.functions[name]
}

func (p *parser) definition() {
	name := p.expect(tokenName, tokenCall)
	if p.function = p.functionNamed(name); p.function.body != nil {
		p.fail("the function %s is defined twice", name)
	}
	for p.expect("("); !p.take(")"); p.skip(",", "\n") {
		p.function.parameters = append(p.function.parameters, p.expect(tokenName))
	}
	p.skip("\n")
	p.function.body = p.block()
}

func (p *parser) rule() statement {
	if p.inRule = true; p.is("{") {
		return p.block()
	}
	matches := p.expression().test
	if p.take(",") {
		p.skip("\n")
		opens, closes, within := matches, p.expression().test, false
		matches = func() bool {
			found := within || opens()
			within = found && !closes()
			return found
		}
	}
	if p.is("{") {
		return choice(matches, p.block(), nothing)
	}
	p.expect(";", "\n", tokenEnd)
	return choice(matches, func() flow {
		p.m.write(p.m.Stdout, p.m.field(0).s+p.m.text(p.m.ors.value))
		return onward
	}, nothing)
}

func nothing() flow { return onward }

func sequence(statements []statement) statement {
	return func() flow {
		for _, run := range statements {
			if end := run(); end != onward {
				return end
			}
		}
		return onward
	}
}

func choice(test func() bool, yes, no statement) statement {
	return func() flow {
		if test() {
			return yes()
		}
		return no()
	}
}

func (p *parser) block() statement {
	var statements []statement
	p.expect("{")
	for p.skip("\n", ";"); !p.is("}", tokenEnd); p.skip("\n", ";") {
		statements = append(statements, p.statement())
	}
	p.expect("}")
	return sequence(statements)
}

// nest counts one level, until its result is called.
func (p *parser) nest() func() {
	if p.nesting++; p.nesting > maxDepth/4 {
		p.fail("the program nests too deeply")
	}
	return func() { p.nesting-- }
}

func (p *parser) statement() statement {
	defer p.nest()()
	switch p.skip("\n"); {
	case p.is("{"):
		return p.block()
	case p.take(";"):
		return nothing
	case p.take("if"):
		test, yes := p.condition(), p.statement()
		if p.skip("\n", ";"); p.take("else") {
			return choice(test, yes, p.statement())
		}
		return choice(test, yes, nothing)
	case p.take("while"):
		return p.loop(p.condition(), p.body(), nothing, false)
	case p.take("for"):
		return p.forLoop()
	case p.take("do"):
		body := p.body()
		p.skip("\n", ";")
		p.expect("while")
		return p.loop(p.condition(), body, nothing, true)
	}
	simple := p.simple()
	if !p.is("}", tokenEnd) {
		p.expect(";", "\n")
	}
	return simple
}

func (p *parser) condition() func() bool {
	p.expect("(")
	test := p.expression().test
	p.expect(")")
	return test
}

func (p *parser) body() statement {
	p.loops++
	defer func() { p.loops-- }()
	return p.statement()
}

func (p *parser) loop(test func() bool, body, step statement, bodyFirst bool) statement {
	return func() flow {
		for free := bodyFirst; free || test(); free = false {
			p.m.tick()
			if end := body(); end == left {
				return left
			} else if end == broke {
				break
			}
			step()
		}
		return onward
	}
}

func (p *parser) forLoop() statement {
	p.expect("(")
	if ahead := p.lexer; ahead.take(tokenName) && ahead.take("in") && ahead.take(tokenName) && ahead.is(")") {
		return p.forIn()
	}
	first, test, step := nothing, func() bool { return true }, nothing
	if !p.is(";") {
		first = p.simple()
	}
	p.expect(";")
	if p.skip("\n"); !p.is(";") {
		test = p.expression().test
	}
	p.expect(";")
	if p.skip("\n"); !p.is(")") {
		step = p.simple()
	}
	p.expect(")")
	return sequence([]statement{first, p.loop(test, p.body(), step, false)})
}

func (p *parser) forIn() statement {
	key := p.variable()
	p.expect("in")
	items := p.variable()
	p.expect(")")
	body := p.body()
	return func() flow {
		keys := items().array().keys()
		return p.loop(func() bool {
			if len(keys) == 0 {
				return false
			}
			*key().scalar(), keys = str(keys[0]), keys[1:]
			return true
		}, body, nothing, false)()
	}
}

func (p *parser) atEnd() bool { return p.is(";", "\n", "}", tokenEnd) }

func (p *parser) simple() statement {
	switch {
	case p.is("print", "printf"):
		return p.print()
	case p.take("delete"):
		return p.deletion()
	case p.is("break", "continue", "next", "nextfile", "return", "exit"):
		return p.jump()
	}
	e := p.expression()
	return func() flow { e.eval(); return onward }
}

func (p *parser) jump() statement {
	m, word := p.m, p.kind
	allowed := map[string]bool{"break": p.loops > 0, "continue": p.loops > 0, "next": p.inRule, "nextfile": p.inRule, "return": p.function != nil, "exit": true}
	if !allowed[word] {
		p.fail("%s cannot be used here", word)
	}
	p.advance()
	result, given := constant(value{}), (word == "return" || word == "exit") && !p.atEnd()
	if given {
		result = p.expression()
	}
	return func() flow {
		switch word {
		case "break":
			return broke
		case "continue":
			return continued
		case "nextfile":
			m.closeInput()
		case "return":
			m.returned = result.eval()
		case "exit":
			if given {
				m.status = result.eval().integer() & 0xff
			}
			panic(exit{})
		}
		return left
	}
}

func (p *parser) deletion() statement {
	items := p.variable()
	if !p.take("[") {
		return func() flow { clear(items().array().entries); return onward }
	}
	key := p.key(p.list("]"))
	return func() flow { delete(items().array().entries, key()); return onward }
}

func (p *parser) print() statement {
	m, formatted := p.m, p.expect(p.kind) == "printf"
	var args []expr
	p.printing = true
	if !p.atEnd() && !p.is(">", ">>", "|", ")") {
		if args = p.expressions(); len(args) == 1 && args[0].list != nil {
			args = args[0].list
		}
	}
	how, target := p.kind, expr{}
	if p.take(">", ">>", "|") {
		target = p.concatenation()
	}
	if p.printing = false; args == nil && formatted {
		p.unexpected("a format")
	} else if args == nil {
		args = []expr{{eval: func() value { return m.field(0) }}}
	}
	return func() flow {
		values, out := evalAll(args), m.Stdout
		if target.eval != nil {
			out = m.output(how, m.text(target.eval()))
		}
		if formatted {
			m.write(out, m.sprintf(values))
			return onward
		}
		texts := make([]string, len(values))
		for i, v := range values {
			texts[i] = written(v, m.ofmt.s)
		}
		m.write(out, strings.Join(texts, m.text(m.ofs.value))+m.text(m.ors.value))
		return onward
	}
}
