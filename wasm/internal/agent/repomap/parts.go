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
		if found[last].End = i + 1; found[last].Head == "" && (!startsWithOneOf(line, "// /* * # @ <!--") || cssRule().MatchString(line)) {
			found[last].Head, found[last].Name = line, defined(line)
		}
		quoted = quoted != (strings.Count(line, "`")%2 == 1 && !startsWithOneOf(line, "// * ```"))
	}
	return found
}

// cssRule matches the first line of a rule that starts like a comment or a decorator.
var cssRule = pattern.Lazy(`^(?:#[A-Za-z].*|\* |@media .*)\{$`)

// Depth is a line's indentation.
func Depth(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func startsWithOneOf(line, starts string) bool {
	for start := range strings.FieldsSeq(starts) {
		if strings.HasPrefix(line, start) && (start != "." || !strings.HasSuffix(line, "{") || strings.Contains(line, "(")) { // but a CSS class
			return true
		}
	}
	return false
}

// defined is the name that a line defines, or "".
func defined(line string) string {
	rest, declares := line, false
	for {
		word, after, _ := strings.Cut(rest, " ")
		switch word {
		case "export", "default", "async", "pub", "static", "abstract", "*":
		case "function", "function*", "class", "const", "let", "var", "def", "func", "fn", "type", "interface", "enum", "struct":
			declares = true
		default:
			name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, InName))]
			method := strings.HasPrefix(rest[len(name):], "(") && strings.HasSuffix(rest, ") {") && !strings.ContainsAny(rest[len(name)+1:][:1], "\"'`")
			if declares || method {
				return name
			}
			return ""
		}
		rest = after
	}
}

// Definitions lists the names that a text defines at its top level.
func Definitions(text string) (names []string) {
	for line := range strings.Lines(text) {
		if Depth(line) == 0 {
			if name := defined(strings.TrimSpace(line)); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// Members lists what a block holds, if it is a class.
func Members(lines []string, class Block) []Block {
	if class.Name == "" || !strings.Contains(" "+class.Head, " class ") {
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

// Methods lists the names of the members of a text's classes.
func Methods(text string) (names []string) {
	if !strings.Contains(text, "class ") {
		return nil
	}
	lines := Lines(text)
	for _, class := range Blocks(lines) {
		for _, member := range Members(lines, class) {
			if member.Name != "" && member.Name != "constructor" {
				names = append(names, member.Name)
			}
		}
	}
	return names
}

// Exports lists those of a module's definitions that it exports. For any other file it lists them all.
func Exports(file File) []string {
	if !IsScript(file.Path) {
		return file.Defines
	}
	var exported []string
	for rest := "\n" + file.Text; ; {
		_, after, found := strings.Cut(rest, "\nexport ")
		if !found {
			break
		}
		line, _, _ := strings.Cut(after, "\n")
		if list, _, _ := strings.Cut(after, "}"); strings.HasPrefix(line, "{") {
			exported = append(exported, Names(list)...)
		} else if !strings.HasPrefix(line, "default ") {
			exported = append(exported, defined(line))
		}
		rest = after
	}
	return slices.DeleteFunc(slices.Clone(file.Defines), func(name string) bool { return !slices.Contains(exported, name) })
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
