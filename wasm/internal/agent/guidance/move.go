package guidance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

// moving gives the calls that move a file and mend the imports and links of it and in it, or nil.
func (j *job) moving(written, to string) (calls []call) {
	found, _ := j.project.Paths(written)
	if len(found) != 1 || !j.has("move") {
		return nil
	}
	from := found[0]
	to, err := vfs.Clean(to)
	switch {
	case err != nil:
		return nil
	case len(j.fresh) == 1 && strings.Contains(j.fresh[0], "/"):
		to = j.fresh[0]
	case path.Ext(to) == "":
		to = path.Join(to, path.Base(from))
	case !strings.Contains(to, "/"):
		to = path.Join(path.Dir(from), to)
	}
	if !j.mayMove(from, to) || j.exists(to) {
		return nil
	}
	calls = []call{{"move", map[string]any{"from": from, "to": to}}}
	moved := func(name string) string {
		if name == from {
			return to
		}
		return name
	}
	for _, name := range repomap.Unique(append(j.project.Importers(from), from)) {
		file, _ := j.project.File(name)
		text := file.Text
		for _, r := range slices.Backward(j.project.References(file)) {
			if r.Target == from || name == from && !strings.HasSuffix(strings.TrimRight(text[:r.Start], `("' `), "fetch") { // which starts from the page
				text = text[:r.Start] + respelt(text[r.Start:r.End], moved(name), moved(r.Target)) + text[r.End:]
			}
		}
		if text != file.Text {
			calls = append(calls, saving(moved(name), file.Text, text))
		}
	}
	for _, file := range j.project.Files {
		if isPage(from) && path.Dir(from) == path.Dir(to) && repomap.IsScript(file.Path) && !j.hasNamesake(from) { // a link that a script makes
			text := quotedText().ReplaceAllStringFunc(file.Text, func(quoted string) string {
				if strings.Contains(quoted, "//") {
					return quoted // another site's
				}
				return replacedText("", quoted, path.Base(from), path.Base(to))
			})
			if text != file.Text {
				calls = append(calls, saving(file.Path, file.Text, text))
			}
		}
		if isPage(from) && path.Dir(from) == path.Dir(to) && repomap.Stem(file.Path) == "sitemap" && !j.hasNamesake(from) && hasWord(file.Text, path.Base(from)) {
			calls = append(calls, saving(file.Path, file.Text, replacedText("", file.Text, path.Base(from), path.Base(to))))
		}
		if repomap.HasExtension(file.Path, "md") && len(j.project.References(file)) == 0 {
			if text := j.relinked(file, moved); text != file.Text {
				calls = append(calls, saving(moved(file.Path), file.Text, text))
			}
		}
	}
	return calls
}

// mayMove reports whether the request bears out the model's paths. A file of code must be named, since a part of it may be meant.
func (j *job) mayMove(from, to string) bool {
	if path.Dir(to) != path.Dir(from) && !hasWord(j.request.text, path.Base(path.Dir(to))) {
		return false
	}
	if !repomap.IsCode(from) && len(j.named) == 0 && path.Base(to) == path.Base(from) && j.isDescribed(from) {
		return true
	}
	isMeant := slices.Contains(slices.Concat(j.named, j.request.recent), from) ||
		len(j.fresh) == 1 && !repomap.IsCode(from) && (j.isSpokenOf(from) || j.isOnlyOfItsKind(from))
	return isMeant && hasWord(j.request.text, repomap.Stem(to))
}

// isDescribed reports whether the request has each word of a file's name, in any order: "the 2022 minutes" for minutes-2022.txt.
func (j *job) isDescribed(name string) bool {
	request := strings.ToLower(j.request.text)
	words := repomap.Names(strings.ToLower(strings.ReplaceAll(repomap.Stem(name), "_", " ")))
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !hasWord(request, word) })
}

// followMove lets the rest of a request be about a file's new path.
func (j *job) followMove(from, to string) {
	j.moved = map[string]string{from: to}
	j.named, j.inView, j.listed = j.asMoved(j.named), j.asMoved(j.inView), j.asMoved(j.listed)
}

func (j *job) asMoved(paths []string) (now []string) {
	for _, name := range paths {
		now = append(now, cmp.Or(j.moved[name], name))
	}
	return repomap.Unique(now)
}

// isOnlyOfItsKind reports whether a file is the only one with the extension of the request's new path.
func (j *job) isOnlyOfItsKind(name string) bool {
	return path.Ext(name) == path.Ext(j.fresh[0]) && !slices.ContainsFunc(j.project.Files, func(file repomap.File) bool { return file.Path != name && path.Ext(file.Path) == path.Ext(name) })
}

// hasNamesake reports whether another file's name ends as this one's does.
func (j *job) hasNamesake(name string) bool {
	return slices.ContainsFunc(j.project.Files, func(file repomap.File) bool {
		return file.Path != name && strings.HasSuffix(file.Path, path.Base(name))
	})
}

var markdownLink = pattern.Lazy(`\]\([^\s:?#()]+[#)]`)

// relinked mends a document's links after a move.
func (j *job) relinked(file repomap.File, moved func(name string) string) string {
	return markdownLink().ReplaceAllStringFunc(file.Text, func(link string) string {
		written := link[2 : len(link)-1]
		target := path.Join(path.Dir(file.Path), written)
		if written[0] == '/' || !j.exists(target) || moved(target) == target && moved(file.Path) == file.Path {
			return link
		}
		return "](" + respelt(written, moved(file.Path), moved(target)) + link[len(link)-1:]
	})
}

// stillNaming tells of the files that name a moved file in a way that was not mended.
func (j *job) stillNaming(source string) []string {
	var paths []string
	for _, file := range j.project.Files {
		if file.Path != source && hasWord(file.Text, path.Base(source)) && !slices.Contains(j.touched, file.Path) {
			paths = append(paths, "`"+file.Path+"`")
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return []string{"Its old name still stands in " + phrase.Some(paths) + "."}
}

// respelt writes the path from one file to another in the manner of an earlier one.
func respelt(old, from, target string) string {
	written := repomap.Relative(from, target)
	if strings.HasPrefix(old, "/") {
		written = "/" + target
	} else if !strings.HasPrefix(old, ".") {
		written = strings.TrimPrefix(written, "./")
	}
	if extension := path.Ext(old); extension == "" || repomap.IsScript(old) {
		if repomap.HasExtension(target, "ts tsx") || extension == "" {
			written = strings.TrimSuffix(written, path.Ext(written)) + extension
		}
	}
	return written
}

// definitionToMove finds a name of the request's that is one of several in its file. Then it is not the file that moves.
func (j *job) definitionToMove() (name, source string) {
	for _, name := range repomap.Names(j.request.text) {
		for _, source := range j.project.Definers(name) {
			isSingledOut := repomap.LooksLikeCode(name) || slices.Contains(j.named, source)
			getsItsOwn := len(j.fresh) == 1 && repomap.Stem(j.fresh[0]) == name && repomap.IsCode(j.fresh[0])
			if name != repomap.Stem(source) && (getsItsOwn || isSingledOut && len(j.file(source).Defines) > 1) {
				return name, source
			}
		}
	}
	return "", ""
}

// isMove reports whether an edit is one that code can do: the request names a definition and its file, or a new file of its name.
func (j *job) isMove() bool {
	name, source := j.definitionToMove()
	if name == "" || !j.uses(Rename) || len(j.fresh) != 1 || len(j.newFunctions()) > 0 || !slices.Contains(j.named, source) && repomap.Stem(j.fresh[0]) != name {
		return false
	}
	return !repomap.IsTest(j.fresh[0]) && j.movingDefinition(name, source, j.destination(source)) != nil &&
		j.confirms(phrased("move", "request", j.restated(), "name", name, "source", source, "path", j.fresh[0]))
}

func (j *job) moveOfDefinition() (calls []call, narration string) {
	name, source := j.definitionToMove()
	return j.movingDefinition(name, source, j.destination(source)), "`" + name + "` moves out of `" + source + "`."
}

// destination gives the one other module that the request names, or "".
func (j *job) destination(source string) string {
	targets := slices.DeleteFunc(slices.Concat(j.fresh, j.named), func(path string) bool { return path == source || !repomap.IsScript(path) })
	if len(targets) == 0 || len(targets) > 1 && len(j.fresh) != 1 {
		return ""
	}
	return targets[0]
}

// movingDefinition gives the calls that move an export to another module, and mend the imports of it.
// They are nil if it needs anything of its old module's but what that imports by name from the project.
func (j *job) movingDefinition(name, source, target string) []call {
	file := j.file(source)
	lines := repomap.Lines(file.Text)
	blocks := repomap.Blocks(lines)
	at := slices.IndexFunc(blocks, named(name))
	if target == "" || at < 0 || !strings.HasPrefix(blocks[at].Head, "export ") || !slices.Contains(repomap.Exports(file), name) {
		return nil
	}
	before := j.file(target).Text
	moved := strings.Join(lines[blocks[at].Start:blocks[at].End], "")
	after := j.withImports(target, before, strings.TrimLeft(before+"\n"+moved, "\n"))
	needs := func(other string) bool {
		return other != name && hasWord(moved, other) && !hasWord(strings.TrimSuffix(after, moved), other)
	}
	if slices.ContainsFunc(file.Defines, needs) || slices.ContainsFunc(importsOf(file.Text), func(statement string) bool { return slices.ContainsFunc(boundBy(statement), needs) }) {
		return nil
	}
	rest := strings.TrimSpace(strings.Join(lines[:blocks[at].Start], "")+strings.TrimLeft(strings.Join(lines[blocks[at].End:], ""), "\n")) + "\n"
	if hasWord(rest, name) {
		rest = withPrefix(importOf(name, source, target), rest)
	}
	calls := []call{saving(target, before, j.repointed(target, after, name, source, target))}
	for _, importer := range j.project.Importers(source) {
		text := j.file(importer).Text
		switch repointed := j.repointed(importer, text, name, source, target); {
		case importer == target:
		case repointed != text:
			calls = append(calls, saving(importer, text, repointed))
		case hasWord(text, name) || strings.Contains(text, "export *"):
			return nil // it takes the whole module
		}
	}
	return append(calls, j.savingRest(source, file.Text, rest))
}

// repointed makes a module's text import or export a name from target instead of source.
func (j *job) repointed(module, text, name, source, target string) string {
	for _, r := range slices.Backward(j.project.References(repomap.File{Path: module, Text: text})) {
		names, from, to := importedNames(text, r)
		at := slices.IndexFunc(names, func(written string) bool { return strings.Fields(written)[0] == name })
		if r.Target != source || at < 0 {
			continue
		}
		start, end := strings.LastIndex(text[:from], "\n")+1, r.End+strings.Index(text[r.End:]+"\n", "\n")
		statement := func(specifier string, names ...string) string {
			return text[start:from] + " " + strings.Join(names, ", ") + " " + text[to:r.Start] + specifier + text[r.End:end] + "\n"
		}
		written := ""
		if module != target {
			written = statement(respelt(text[r.Start:r.End], module, target), names[at])
		}
		if len(names) > 1 {
			written += statement(text[r.Start:r.End], slices.Delete(names, at, at+1)...)
		}
		text = text[:start] + written + strings.TrimPrefix(text[end:], "\n")
	}
	return text
}
