package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// newName is what a definition or a field was called, and is to be.
type newName struct{ from, to string }

// finishRename renames definitions and fields everywhere, if the model has done so in their own file in an edit. It reports whether the request wants no more.
func (j *job) finishRename(source string) bool {
	before, _ := j.project.File(source)
	pairs := j.newNamesIn(before, j.sent[source])
	if !j.uses(Rename) || len(pairs) == 0 {
		return false
	}
	isPiece := len(tokensByBlock(j.sent[source])) < len(tokensByBlock(before.Text))
	if isPiece && !j.isMeantAsRename(pairs[0]) {
		return false
	}
	texts := map[string]string{}
	var paths, done []string
	for _, pair := range pairs {
		for _, c := range j.renaming(pair.from, pair.to) {
			file, _ := j.project.File(c.args["path"].(string))
			if text, isRenamed := texts[file.Path]; isRenamed {
				file.Text = text
			}
			texts[file.Path], paths = renamedIn(file, pair.from, pair.to, j.project.Definers(pair.from)), append(paths, file.Path)
		}
		done = append(done, "`"+pair.from+"` becomes `"+pair.to+"`.")
	}
	if !slices.Contains(paths, source) {
		return false
	}
	for _, name := range repomap.Unique(paths) {
		old, _ := j.project.File(name)
		if now := j.file(name).Text; now == old.Text || name == source && isExtended(now, old.Text+texts[name]) { // it may have got the new beside the old
			j.saveText(name, now, texts[name])
		} else {
			for _, pair := range pairs {
				j.saveText(name, j.file(name).Text, renamedIn(j.file(name), pair.from, pair.to, j.project.Definers(pair.from)))
			}
		}
	}
	j.byCode = !j.wantsMore(strings.Join(done, " "))
	return j.byCode
}

// isMeantAsRename asks whether a definition is to take another's place, where the model has sent it alone. It may be an addition.
func (j *job) isMeantAsRename(pair newName) bool {
	return j.chooseAfresh(phrased("rename or add", "request", j.request.text, "from", pair.from, "to", pair.to), "Renamed", "Kept") == "Renamed"
}

// newNamesIn finds the definitions in a reply that differ from a file's only in names which the request gives, and that are new to the project.
func (j *job) newNamesIn(file repomap.File, reply string) (pairs []newName) {
	isNewName := func(pair newName) bool {
		isOwn := slices.Contains(file.Defines, pair.from) || repomap.LooksLikeCode(pair.from) && strings.Contains(file.Text, " "+pair.from+":")
		return isOwn && hasWord(j.request.text, pair.from) && hasWord(j.request.text, pair.to) && !hasWord(withoutComments(reply), pair.from) && !hasWord(file.Text, pair.to)
	}
	definitions := tokensByBlock(file.Text)
	for _, written := range tokensByBlock(reply) {
		for _, old := range definitions {
			if len(old) != len(written) {
				continue
			}
			var found []newName
			for i := range old {
				if pair := (newName{old[i], written[i]}); pair.from != pair.to && !slices.Contains(slices.Concat(pairs, found), pair) {
					found = append(found, pair)
				}
			}
			if !slices.ContainsFunc(found, func(pair newName) bool { return !isNewName(pair) }) {
				pairs = append(pairs, found...)
			}
		}
	}
	return pairs
}

var token = pattern.Lazy(`[\w$]+|[^\s,;"']`)

// tokensByBlock lists the names and signs of each definition of a text, but for those in which styles differ.
func tokensByBlock(text string) (all [][]string) {
	lines := repomap.Lines(withoutComments(text))
	for _, b := range repomap.Blocks(lines) {
		if b.Name != "" {
			all = append(all, token().FindAllString(b.Text(lines), -1))
		}
	}
	return all
}

var namingStyle = pattern.Lazy(`(?i)^[a-z]+_?case$`)

// wantsMore reports whether a request asks for more than code has done. It does if it has a name or a quotation that no file has yet.
func (j *job) wantsMore(done string) bool {
	asked := slices.DeleteFunc(repomap.Names(j.withoutPaths(j.request.text)), func(name string) bool {
		return !repomap.LooksLikeCode(name) || name[0] < 'a' || namingStyle().MatchString(name)
	})
	isMissing := func(text string) bool {
		return !strings.Contains(done, text) && !slices.ContainsFunc(slices.Concat(j.listed, j.touched), func(name string) bool { return strings.Contains(name+"\n"+j.file(name).Text, text) })
	}
	return slices.ContainsFunc(append(asked, repomap.Quotations(j.request.text)...), isMissing) || j.confirms(phrased("more", "done", done))
}
