package command

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

func (f *finder) action(word string) test {
	f.acts = true
	switch word {
	case "-print", "-print0":
		return f.printing(terminator(word == "-print0"))
	case "-printf":
		return f.formatting(f.operand(word))
	case "-delete":
		f.contentsFirst = true
		return f.deleting
	case "-exec":
		return f.executing()
	}
	if !strings.HasPrefix(word, "-") {
		return f.fail("paths must precede the expression: %s. Is a pattern not in quotes?", word)
	}
	return f.fail("unknown predicate %s. Files have no times, owners or modes here. There are: %s", word, findPrimaries)
}

func (f *finder) printing(end string) test {
	return func(v *foundFile) bool {
		f.print(v.name, end)
		return true
	}
}

func (f *finder) formatting(format string) test {
	format, _ = unescape(format)
	values := func(v *foundFile) map[byte]string {
		return map[byte]string{
			'p': v.name, 'f': path.Base(v.name), 'h': parent(v.name), 'P': strings.TrimPrefix(v.name[len(v.start):], "/"),
			's': strconv.FormatInt(v.Size(), 10), 'y': kindLetter(v.Info), 'd': strconv.Itoa(v.depth),
		}
	}
	if _, err := fill(format, values(&foundFile{})); err != nil {
		return f.fail("-printf: %w", err)
	}
	return func(v *foundFile) bool {
		text, _ := fill(format, values(v)) // checked above
		f.print(text)
		return true
	}
}

func (f *finder) deleting(v *foundFile) bool {
	if v.name == "." {
		return true
	}
	err := f.Files.Remove(f.Path(v.name))
	if err != nil {
		f.reportError("cannot delete '%s': %v", v.name, err)
	}
	return err == nil
}

func (f *finder) executing() test {
	var words []string
	for len(f.args) > 0 && f.args[0] != ";" && (f.args[0] != "+" || len(words) < 2 || words[len(words)-1] != "{}") {
		words = append(words, f.operand("-exec"))
	}
	switch end := f.operand("-exec"); {
	case len(words) == 0:
		return f.fail("missing argument to -exec")
	case end == ";":
		return func(v *foundFile) bool { return f.exec(replaceInAll(words, "{}", v.name), f.Stdin) == 0 }
	}
	var names []string
	f.atEnd = append(f.atEnd, func() {
		if names != nil && f.exec(slices.Concat(words[:len(words)-1], names), f.Stdin) != 0 {
			f.status = 1
		}
	})
	return func(v *foundFile) bool {
		names = append(names, v.name)
		return true
	}
}

func replaceInAll(words []string, mark, text string) (replaced []string) {
	for _, word := range words {
		replaced = append(replaced, strings.ReplaceAll(word, mark, text))
	}
	return replaced
}
