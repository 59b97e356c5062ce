package guidance

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/markdown"
	"buttercup/wasm/internal/text/pattern"
)

const fence = "```"

var fileLabel = pattern.Lazy(`^[\w./-]+\.\w+$`)

// fenced puts a file's text in a code block that nothing in it can close.
func fenced(name, text string) string {
	return markdown.Fenced(strings.TrimPrefix(path.Ext(name), "."), text)
}

// firstBlock finds a reply's first code block, and what follows it. If nested, the block ends at the last fence and not the next,
// unless a fence that names a language follows its end: that starts another block.
func firstBlock(reply string, nested bool) (code, rest string, closed bool) {
	_, after, opened := strings.Cut(reply, fence)
	info, body, _ := strings.Cut(after, "\n")
	if label, next, _ := strings.Cut(body, "\n"); fileLabel().MatchString(label) && strings.HasPrefix(next, fence+info+"\n") && info != "" {
		return firstBlock(next, nested) // it has copied the name and the fence from the question too
	}
	mark := fence + info[:len(info)-len(strings.TrimLeft(info, "`"))]
	offset, fences := 0, 0
	for line := range strings.Lines(body) {
		if bare := strings.TrimSpace(line); opened && strings.HasPrefix(bare, mark) {
			isPlain := strings.Trim(bare, "`") == ""
			if closed && (!nested || !isPlain && fences%2 == 1) {
				break
			}
			if fences++; isPlain {
				code, rest, closed = body[:offset], body[offset+len(line):], true
			}
		}
		offset += len(line)
	}
	return code, rest, closed
}

func goesOnAfterBlock(reply string) bool {
	_, rest, closed := firstBlock(reply, false)
	return closed && strings.TrimSpace(rest) != ""
}

// pastQuotation skips a reply's first block if that only quotes a small piece of the old text, as an explanation does before it gives the new.
func pastQuotation(reply, old string) string {
	code, rest, closed := firstBlock(reply, false)
	if closed && !strings.HasPrefix(reply, fence) && 2*len(code) < len(old) && strings.Contains(strings.Join(strings.Fields(old), " "), strings.Join(strings.Fields(code), " ")) {
		return rest
	}
	return reply
}

var otherLanguage = pattern.Lazy(`^(?:html\n\s*<|(?:css|sh|bash)\n)`)

// pastOtherFile skips a reply's first block if that is in another language than a script's.
// It does so too if a comment labels that as another file which has just been written, and it has nothing of the wanted one's.
func (j *job) pastOtherFile(reply, name string) string {
	code, rest, closed := firstBlock(reply, false)
	isLabel := func(other string) bool { return other != name && strings.HasPrefix(code, "// "+other+"\n") }
	if _, opening, _ := strings.Cut(reply, fence); closed && repomap.HasExtension(name, "js mjs") && otherLanguage().MatchString(opening) {
		return rest
	}
	if closed && slices.ContainsFunc(j.touched, isLabel) && !strings.Contains(code, name) && !slices.ContainsFunc(j.file(name).Defines, func(defined string) bool { return hasWord(code, defined) }) {
		return rest
	}
	return reply
}

// isBare reports whether a reply without a fence is code all the same: it starts and ends like the text that it replaces, adds lines to a plain one, or is one definition.
// Where it replaces nothing, a whole page or JSON object will do too.
func isBare(reply, like string) bool {
	if like == "" && (strings.HasPrefix(reply, "{") && json.Valid([]byte(reply)) || strings.HasPrefix(reply, "<") && strings.HasSuffix(reply, "</html>")) {
		return true
	}
	blocks := slices.DeleteFunc(repomap.Blocks(repomap.Lines(reply)), func(b repomap.Block) bool { return b.Head == "" })
	if len(blocks) == 1 && blocks[0].Name != "" && strings.HasSuffix(reply, "}") {
		return !strings.Contains(reply, fence)
	}
	isLonger := like != "" && strings.HasPrefix(reply, like) && !strings.Contains(reply, fence) && !strings.Contains(reply[len(like)-1:], "\n\n")
	return isLonger && !strings.Contains(like, "{") || hasSameEnds(reply, like)
}

func hasSameEnds(text, other string) bool {
	lines, old := repomap.Lines(strings.TrimSpace(text)+"\n"), repomap.Lines(strings.TrimSpace(other)+"\n")
	return len(old) > 2 && lines[0] == old[0] && lines[len(lines)-1] == old[len(old)-1]
}

// withoutLabel drops a first line that only names the file, as models copy it from the prompt.
func withoutLabel(code, name, original string) string {
	first, rest, _ := strings.Cut(code, "\n")
	label := strings.Trim(first, "/#*<!->;: \t")
	if (label == name || label == path.Base(name)) && strings.TrimSpace(rest) != "" && !strings.HasPrefix(original, first) {
		return strings.TrimLeft(rest, "\n")
	}
	return code
}

// withFirstIndent indents a first comment as far as the method below it. A model drops the blanks that start its reply.
func withFirstIndent(code string) string {
	lines := repomap.Lines(code)
	isAtMargin := func(line string) bool { return strings.TrimSpace(line) != "" && repomap.Depth(line) == 0 }
	if len(lines) < 3 || !strings.HasPrefix(code, "/") || slices.ContainsFunc(lines[1:], isAtMargin) {
		return code
	}
	last := lines[len(lines)-1]
	return last[:repomap.Depth(last)] + code
}

// indexOfWord is strings.Index for a word that is not part of a longer name.
func indexOfWord(text, word string) int {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if !repomap.InName(before) && !repomap.InName(after) {
			return at
		}
		from = at + 1
	}
	return -1
}

func hasWord(text, word string) bool { return indexOfWord(text, word) >= 0 }
