package repomap

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// Block is a statement, a rule, an element or a paragraph, with the comments above it. Blocks are found by indentation, so in any language.
type Block struct {
	Start, End int    // in lines, from 0; blank lines after it belong to no block
	Head       string // its first line that is no comment, trimmed
	Name       string // what it defines, or ""
}

// Text joins a block's lines.
func (b Block) Text(lines []string) string { return strings.Join(lines[b.Start:b.End], "") }

// Lines splits a text, keeping the line feeds.
func Lines(text string) []string { return slices.Collect(strings.Lines(text)) }

// Blocks splits lines at the least indentation that they have.
func Blocks(lines []string) []Block { return blocks(lines, 0, len(lines)) }

func blocks(lines []string, from, to int) (found []Block) {
	least := -1
	for _, line := range lines[from:to] {
		if strings.TrimSpace(line) != "" && (least < 0 || Depth(line) < least) {
			least = Depth(line)
		}
	}
	quoted := false // inside a template string of several lines
	for i := from; i < to; i++ {
		line, last := strings.TrimSpace(lines[i]), len(found)-1
		if line == "" {
			continue
		}
		opens := !quoted && Depth(lines[i]) == least && !startsWithOneOf(line, "} ) ] </ { . else elif except finally")
		if last < 0 || opens && (found[last].Head != "" || found[last].End < i) {
			found, last = append(found, Block{Start: i}), last+1
		}
		if found[last].End = i + 1; found[last].Head == "" && !isComment(lines[i]) {
			found[last].Head, found[last].Name = line, defined(line)
		}
		if hasLoneBacktick(line) {
			quoted = !quoted && slices.ContainsFunc(lines[i+1:to], hasLoneBacktick) // one that never closes stands in a string or a pattern
		}
	}
	return found
}

func hasLoneBacktick(line string) bool {
	return strings.Count(line, "`")%2 == 1 && !startsWithOneOf(strings.TrimSpace(line), "// * ```")
}

// likeComment matches code that starts as a comment or a decorator does: a CSS rule, a private member or a generator.
var likeComment = pattern.Lazy(`^\s*(?:#[A-Za-z].*|\* |@media .*)\{\s*$|^\s*@(?:import|use) |^\s+[#*][\w$]+(?: ?\(.*[{}]| = .*[;)\]]|;)\s*$`)

// isComment is true of a decorator too.
func isComment(line string) bool {
	return startsWithOneOf(strings.TrimSpace(line), "// /* * # @ <!--") && !likeComment().MatchString(line)
}

// Depth is a line's indentation.
func Depth(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// classRule matches the start of a CSS rule for a class, which is no call that goes on from the line before.
var classRule = pattern.Lazy(`^\.[^(]*\{`)

func startsWithOneOf(line, starts string) bool {
	for start := range strings.FieldsSeq(starts) {
		if strings.HasPrefix(line, start) && (start != "." || !classRule().MatchString(line)) {
			return true
		}
	}
	return false
}

var classHead = pattern.Lazy(`^(?:[\w$. =]+ )?class(?: [^\n]*)?[{:]$|^(?:\w+ )*class \w`)

// Members lists what a block holds, if it is a class.
func Members(lines []string, class Block) []Block {
	if !classHead().MatchString(class.Head) {
		return nil
	}
	from, to := body(lines, class)
	return blocks(lines, from, to)
}

// body gives the lines of a block between its head and its closing line.
func body(lines []string, b Block) (from, to int) {
	from = b.Start + 1 + max(slices.IndexFunc(lines[b.Start:b.End], func(line string) bool { return strings.TrimSpace(line) == b.Head }), 0)
	if to = b.End; Depth(lines[to-1]) <= Depth(lines[b.Start]) {
		to--
	}
	return from, max(to, from)
}

// Parts splits a long file into runs of at most some lines. A definition of several lines stands alone; a longer one is split inside.
func Parts(lines []string, most int) []Block { return parts(lines, 0, len(lines), most) }

func parts(lines []string, from, to, most int) (found []Block) {
	joinable := false
	for _, b := range blocks(lines, from, to) {
		last, stands := len(found)-1, b.End-b.Start > 3 || b.Name != "" && b.End-b.Start > 1
		switch {
		case b.End-b.Start > most:
			found = append(found, inside(lines, b, most)...)
		case joinable && !stands && b.End-found[last].Start <= most/3:
			found[last].End = b.End
		default:
			found = append(found, b)
		}
		joinable = !stands
	}
	return found
}

// inside splits a block that is too long. Its opening lines become a part of their own.
func inside(lines []string, b Block, most int) []Block {
	from, to := body(lines, b)
	if inner := blocks(lines, from, to); len(inner) > 1 || len(inner) == 1 && Depth(lines[inner[0].Start]) > Depth(lines[b.Start]) {
		return append([]Block{{b.Start, from, b.Head, ""}}, parts(lines, from, to, most)...)
	}
	var runs []Block
	for start := b.Start; start < b.End; start += most {
		runs = append(runs, Block{Start: start, End: min(start+most, b.End), Head: strings.TrimSpace(lines[start])})
	}
	return runs
}
