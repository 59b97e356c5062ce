package guidance

import (
	"cmp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// rename has the model name the old and the new, and does the rest by code, which misses no file. It is not done
// if they are no name or file of the request's, or if the request wants more.
func (j *job) rename() (report string, done bool) {
	before := j.mark()
	answer, _ := j.ask(question{text: phrased("rename"), maxTokens: 60, enough: func(text string) bool { return len(text) > 200 }})
	line, _, _ := strings.Cut(strings.TrimLeft(answer, "`\n"), "\n")
	left, right, _ := strings.Cut(strings.ReplaceAll(line, "→", "->"), "->")
	lastWord := func(text string) string {
		words := append([]string{""}, strings.Fields(text)...)
		return strings.Trim(words[len(words)-1], "`'\"*(),.")
	}
	from, to := lastWord(left), lastWord(right)
	if len(j.named) == 1 && len(j.fresh) == 1 && to == repomap.Stem(j.fresh[0]) && !hasWord(j.request.text, from) { // it has named the file by what that defines
		from, to = j.named[0], j.fresh[0]
	}
	calls, narration := j.renaming(from, to), ""
	if calls == nil {
		calls = j.renamingClass(from, to)
	}
	existing, fresh := j.project.Paths(to)
	if name, _ := j.definitionToMove(); calls == nil && name != "" && len(existing)+len(fresh)+len(j.fresh) > 0 {
		calls, narration = j.moveOfDefinition()
	} else if calls == nil {
		calls = j.moving(from, to)
	}
	if calls == nil && len(j.fresh) == 0 { // the model has named the file for what it defines
		from, to = repomap.Stem(from), repomap.Stem(to)
		calls, narration = j.renaming(from, to), ""
	}
	if calls == nil {
		j.goBack(before)
	}
	return j.applied(calls, cmp.Or(narration, "`"+from+"` becomes `"+to+"`."))
}

// applied makes the calls that code has worked out, and checks the result. It is not done if there are none, or if the request wants more.
func (j *job) applied(calls []call, narration string) (report string, done bool) {
	if calls == nil {
		return "", false
	}
	c := j.prepareTests()
	j.narration = narration
	saved := j.save(calls...)
	if source, moves := calls[0].args["from"].(string); moves && !j.exists(source) {
		j.followMove(source, calls[0].args["to"].(string))
	}
	if j.wantsMore(narration) {
		j.fresh = slices.DeleteFunc(j.fresh, j.exists)
		return "", false
	}
	j.byCode = true
	o := j.verify(c)
	if !saved {
		o.fail(exampleFault, "a file could not be changed: "+j.obstacle)
	}
	if j.moved == nil && o.breaks {
		j.restore(j.start)
	}
	return j.report(o), true
}

func (j *job) prepareTests() (c checks) {
	if j.uses(Verify) {
		j.findTests(&c)
		result := j.run(c, nil)["tests"]
		c.failing, c.output, c.builds = countFailing(result), result.Text, !doesNotBuild().MatchString(result.Text)
	}
	return c
}

// renaming gives the calls that rename an identifier in code and in documents, or nil. Where several files define it, those that the
// request names are meant. It is nil too if the new name is taken.
func (j *job) renaming(from, to string) (calls []call) {
	words, definers := repomap.Names(j.request.text), j.project.Definers(from)
	if from == to || !slices.Contains(words, from) && !slices.ContainsFunc(j.request.recent, j.defines(from)) || !slices.Contains(words, to) || figure().FindString(to) == to {
		return nil
	}
	if len(definers) == 0 && !repomap.LooksLikeCode(from) {
		return nil // an ordinary word, or a local name, of which other files may have their own
	}
	var others []string
	if slices.ContainsFunc(j.named, j.defines(from)) {
		others = slices.DeleteFunc(slices.Clone(definers), func(name string) bool { return slices.Contains(j.named, name) })
		others = append(others, slices.DeleteFunc(j.project.Importers(others...), func(name string) bool { return slices.Contains(j.named, name) })...)
	}
	readers := j.project.Importers(slices.DeleteFunc(slices.Clone(j.named), func(name string) bool {
		return len(definers) > 0 || !strings.Contains(j.file(name).Text, " "+to+":") && !strings.Contains(j.file(name).Text, " "+from+":")
	})...) // of a field
	for _, file := range j.project.Files {
		isMeant := (isProgram(file.Path) || repomap.HasExtension(file.Path, "md")) && (len(definers) > 0 || len(j.named) == 0) || slices.Contains(j.named, file.Path) ||
			slices.Contains(readers, file.Path)
		if !isMeant || slices.Contains(others, file.Path) || !hasWord(file.Text, from) {
			continue
		}
		if renamed := renamedIn(file, from, to, definers); renamed != file.Text {
			if repomap.IsCode(file.Path) && hasWord(strings.ReplaceAll(notCode().ReplaceAllString(file.Text, ""), "."+to, ""), to) {
				return nil
			}
			at := len(calls)
			if slices.Contains(file.Defines, from) {
				at = 0 // or its importers would be broken for a moment
			}
			calls = slices.Insert(calls, at, saving(file.Path, file.Text, renamed))
		}
	}
	return calls
}

func (j *job) defines(name string) func(path string) bool {
	return func(path string) bool { return slices.Contains(j.project.Definers(name), path) }
}

var (
	receiver = pattern.Lazy(`([\w$]*)[)\]?]?\.$`)
	// shorthand matches the line of a property that is written by its name alone, with NUL in the name's place.
	shorthand = pattern.Lazy(`[(=n] *\{ (?:[^{}()\[\]]*, )?\x00(?:,[^{}]*)? \}`)
	linking   = pattern.Lazy(`\b(?:import|require|exports)\b|^export \{`)
)

// renamedIn replaces a name outside paths. One that is also an ordinary word is left in prose, comments and strings, unless it is called there.
// If some files define it, a property of that name is another thing, unless it is one of theirs.
func renamedIn(file repomap.File, from, to string, definers []string) string {
	var prose [][]int
	if repomap.IsCode(file.Path) {
		prose = notCode().FindAllStringIndex(file.Text, -1)
	}
	var out strings.Builder
	for done := 0; ; {
		at := done + indexOfWord(file.Text[done:], from)
		if at < done {
			return out.String() + file.Text[done:]
		}
		head := file.Text[strings.LastIndex(file.Text[:at], "\n")+1 : at]
		tail, _, _ := strings.Cut(file.Text[at+len(from):], "\n")
		inProse := !repomap.IsCode(file.Path) || slices.ContainsFunc(prose, func(span []int) bool { return span[0] <= at && at < span[1] })
		inPath := inProse && (strings.HasSuffix(head, "/") && !strings.HasSuffix(head, "//") || strings.HasPrefix(tail, ".js") && !strings.HasPrefix(tail, ".json("))
		isWord := !repomap.LooksLikeCode(from) && !strings.HasPrefix(tail, "(") && !strings.HasPrefix(tail, "`")
		isKey := strings.HasPrefix(tail, ":") && !strings.Contains(head, "?") && !linking().MatchString(head)
		name := to
		switch owner := receiver().FindStringSubmatch(head); {
		case inPath, isWord && (inProse || isKey):
			name = from
		case inProse || len(definers) == 0:
		case owner != nil && !strings.HasSuffix(head, "...") && !isModuleOf(file.Text, owner[1], definers):
			name = from
		case repomap.IsScript(file.Path) && shorthand().MatchString(head+"\x00"+tail) && !linking().MatchString(head+tail):
			name = from + ": " + to
		}
		out.WriteString(file.Text[done:at] + name)
		done = at + len(from)
	}
}

// isModuleOf reports whether a variable of a text stands for one of some modules, or for what the text itself exports.
func isModuleOf(text, variable string, modules []string) bool {
	return variable == "exports" || variable == "window" || slices.ContainsFunc(repomap.Lines(text), func(line string) bool {
		return linking().MatchString(line) && hasWord(line, variable) && slices.ContainsFunc(modules, func(name string) bool { return hasWord(line, repomap.Stem(name)) })
	})
}
