package command

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type grepper struct {
	*call
	patterns                                 []*regex
	invert, words, only, numbered, count     *bool
	listed, unlisted, quiet, silent          *bool
	asText, skipBinary, zeroNames, zeroLines *bool
	most, before, after                      *int
	named, found, printed, separated         bool
	wanted, excluded, excludedFolder         func(string) bool
}

func grep(c *call) error {
	c.errorStatus = 2
	g := &grepper{
		call: c, invert: c.on("v invert-match"), words: c.on("w word-regexp"), only: c.on("o only-matching"),
		numbered: c.on("n line-number"), count: c.on("c count"), listed: c.on("l files-with-matches"),
		unlisted: c.on("L files-without-match"), quiet: c.on("q quiet"), silent: c.on("s no-messages"), asText: c.on("a text"),
		skipBinary: c.on("I"), zeroNames: c.on("Z null"), zeroLines: c.on("z null-data"), most: c.number("m max-count", -1),
		before: c.number("B before-context", -1), after: c.number("A after-context", -1),
	}
	around, recursive, upper := c.number("C context", -1), c.on("r recursive"), c.on("R")
	withName, noName := c.on("H with-filename"), c.on("h no-filename")
	include, exclude, excludeFolders := c.texts("include"), c.texts("exclude"), c.texts("exclude-dir")
	c.accept("line-buffered")
	c.acceptColor()
	c.countAs("-C", "ABCefm")
	if err := g.readPatterns(); err != nil {
		return err
	}
	for _, side := range []*int{g.before, g.after} {
		if *side < 0 {
			*side = *around
		}
	}
	if len(*include) == 0 {
		*include = []string{"*"}
	}
	g.wanted, g.excluded, g.excludedFolder = anyGlob(*include), anyGlob(*exclude), anyGlob(*excludeFolders)
	g.separated = *g.before >= 0 || *g.after >= 0
	deep := *recursive || *upper
	g.named = !*noName && (*withName || len(c.args) > 1 || deep && c.isFolder(orHere(c.args)[0]))
	switch {
	case len(c.args) == 0 && deep:
		g.folder(".", "")
	case len(c.args) == 0:
		g.file("-")
	}
	for _, name := range c.args {
		if deep && c.isFolder(name) {
			g.folder(name, join(name, ""))
		} else {
			g.file(name)
		}
	}
	if g.found && *g.quiet {
		c.status = 0
	} else if !g.found && c.status == 0 {
		c.status = 1
	}
	return nil
}

// readPatterns parses the arguments, and leaves only files in c.args.
func (g *grepper) readPatterns() error {
	sources, files := g.texts("e regexp"), g.texts("f file")
	ere, pcre, plain := g.on("E extended-regexp"), g.on("P perl-regexp"), g.on("F fixed-strings")
	anyCase, whole := g.on("i ignore-case"), g.on("x line-regexp")
	g.accept("G basic-regexp")
	if err := g.parse(0); err != nil {
		return err
	}
	if len(*sources)+len(*files) == 0 {
		if len(g.args) == 0 {
			return errors.New("give a pattern")
		}
		*sources, g.args = g.args[:1:1], g.args[1:]
	}
	if len(*files) > 0 {
		*sources = append(*sources, g.allLines(*files...)...)
	}
	d, before, after := basic, "(?s)", ""
	switch {
	case *plain || g.name == "fgrep":
		d = fixed
	case *pcre:
		d, before = perl, ""
	case *ere || g.name == "egrep":
		d = extended
	}
	if *anyCase {
		before += "(?i)"
	}
	if *whole {
		before, after = before+"^", "$"
	}
	for _, source := range *sources {
		for line := range strings.SplitSeq(source, "\n") {
			re, err := compileRegex(line, d, before, after)
			if err != nil {
				return err
			}
			g.patterns = append(g.patterns, re)
		}
	}
	return nil
}

func (g *grepper) folder(name, prefix string) {
	for _, child := range g.children(name) {
		if at := prefix + child.Name(); !child.IsDir() {
			g.file(at)
		} else if !g.excludedFolder(child.Name()) {
			g.folder(at, at+"/")
		}
	}
}

func (g *grepper) file(name string) {
	label := name
	if name == "-" {
		label = "(standard input)"
	} else if base := path.Base(name); !g.wanted(base) || g.excluded(base) || g.found && *g.quiet {
		return
	}
	err := g.read(name, func(r io.Reader) error {
		buffered, done := buffer(asText(r))
		defer done()
		return g.search(label, buffered)
	})
	if err != nil && *g.silent {
		g.status = g.errorStatus
	} else if err != nil {
		g.reportError("%s: %v", name, err)
	}
}

func (g *grepper) search(name string, r *bufio.Reader) error {
	_, _ = r.Peek(1) // a failure comes again with the first line
	start, _ := r.Peek(r.Buffered())
	binary := !*g.asText && !*g.zeroLines && bytes.IndexByte(start, 0) >= 0
	if binary && *g.skipBinary {
		return nil
	}
	summary := *g.count || *g.listed || *g.unlisted || *g.quiet
	most := *g.most
	if most != 0 && (*g.listed || *g.unlisted || *g.quiet || binary && !summary) {
		most = 1
	}
	hits, err := g.scan(name, r, most, !summary && !binary)
	g.found = g.found || hits > 0
	switch {
	case *g.quiet:
	case *g.listed || *g.unlisted:
		if *g.listed == (hits > 0) {
			g.print(name, terminator(*g.zeroNames))
		}
	case *g.count && g.named:
		g.printf("%s:%d\n", name, hits)
	case *g.count:
		g.printf("%d\n", hits)
	case binary && hits > 0:
		g.flush()
		g.Fail(0, "grep: %s: binary file matches", name)
	}
	return err
}

// scan counts up to most selected lines and, if it is to show them, does so with their context.
func (g *grepper) scan(name string, r io.Reader, most int, show bool) (hits int, err error) {
	var held []string
	end, number, shown, trailing := terminator(*g.zeroLines), 0, -1, 0
	for record := range records(r, end[0], &err) {
		line := strings.TrimSuffix(record, end)
		number++
		switch selected := hits != most && g.selects(line); {
		case selected && show:
			if g.separated && g.printed && shown != number-len(held)-1 {
				g.print("--\n")
			}
			for i, earlier := range held {
				g.show(name, number-len(held)+i, "-", earlier)
			}
			g.show(name, number, ":", line)
			hits, held, shown, trailing, g.printed = hits+1, nil, number, *g.after, true
		case selected:
			hits++
		case trailing > 0:
			g.show(name, number, "-", line)
			shown, trailing = number, trailing-1
		case *g.before > 0:
			held = append(held[max(len(held)+1-*g.before, 0):], line)
		}
		if hits == most && trailing <= 0 {
			break
		}
	}
	return hits, err
}

func (g *grepper) show(name string, number int, mark, line string) {
	parts := []string{line}
	if *g.only {
		parts = nil
		for _, span := range g.spans(line) {
			if span[0] < span[1] && mark == ":" {
				parts = append(parts, line[span[0]:span[1]])
			}
		}
	}
	for _, part := range parts {
		if g.named {
			g.print(name, mark)
		}
		if *g.numbered {
			g.print(strconv.Itoa(number), mark)
		}
		g.print(part, terminator(*g.zeroLines))
	}
}

func (g *grepper) selects(line string) bool {
	hit := slices.ContainsFunc(g.patterns, func(re *regex) bool { return re.matches(line) })
	return *g.invert != (hit && (!*g.words || len(g.spans(line)) > 0))
}

// spans finds the matches of all the patterns: leftmost, then longest, and without overlap.
func (g *grepper) spans(line string) (spans [][]int) {
	var all [][]int
	for _, re := range g.patterns {
		all = append(all, re.find(line, -1)...)
	}
	slices.SortFunc(all, func(a, b []int) int { return cmp.Or(a[0]-b[0], b[1]-a[1]) })
	for _, span := range all {
		left, _ := utf8.DecodeLastRuneInString(line[:span[0]])
		right, _ := utf8.DecodeRuneInString(line[span[1]:])
		inWord := *g.words && (isWordRune(left) || isWordRune(right))
		if !inWord && (spans == nil || span[0] >= spans[len(spans)-1][1]) {
			spans = append(spans, span)
		}
	}
	return spans
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
