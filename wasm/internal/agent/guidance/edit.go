package guidance

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
)

const mostFiles = 5

const noFile = "the model named no file"

// edit changes files, and tries again while a check fails.
func (j *job) edit() string {
	c := j.prepareChecks()
	caveat := ""
	if !slices.ContainsFunc(j.fresh, isProgram) && len(j.fresh) > 0 || j.writesFromData() {
		if len(j.dataFiles()) == 0 {
			j.lookFurther()
		}
		caveat = j.compute()
	}
	j.base = j.Files()
	origin := j.mark()
	j.attempt("")
	if j.obstacle == noFile { // the request was most likely no edit
		j.goBack(origin)
		if answer, done := j.answer("answer"); done && j.err == nil {
			return answer + "\n\nNo file was changed."
		}
	}
	if j.uses(Verify) && j.has("run_js") && len(c.examples) == 0 && c.failing == 0 {
		c.examples = j.describedExample(origin)
	}
	best := j.verify(c)
	if j.uses(Verify) {
		best = j.retry(best, c, origin)
	}
	return strings.TrimSpace(j.report(best) + "\n\n" + caveat)
}

func isProgram(name string) bool {
	return repomap.IsCode(name) || repomap.HasExtension(name, "html htm css scss svg sql")
}

// attempt writes each file that the request calls for, and then those from which they import something that is not there.
func (j *job) attempt(hint string) {
	paths := j.filesToWrite()
	for i, name := range paths {
		hints := []string{hint}
		for _, earlier := range paths[:i] {
			if gained := j.gained(earlier); len(gained) > 0 && slices.Contains(j.project.Importers(earlier), name) {
				hints = append(hints, phrased("use", "name", strings.Join(gained, ", "), "path", earlier))
			}
		}
		if later := paths[i+1:]; len(later) > 0 {
			hints = append(hints, phrased("one of several", "path", name, "others", strings.Join(later, " and ")))
		}
		j.write(name, strings.TrimSpace(strings.Join(hints, "\n")))
	}
	j.supplyImports()
	j.dropStrayChanges(paths)
	j.dropSecondCopies(paths)
	j.supply()
	j.replaceElsewhere()
}

// gained lists what a file defines now and did not at the start.
func (j *job) gained(name string) []string {
	before, _ := j.project.File(name)
	return slices.DeleteFunc(j.file(name).Defines, func(defined string) bool { return slices.Contains(before.Defines, defined) })
}

// dropSecondCopies takes back a file that the request does not name, if it has only gained what a named one has gained too.
func (j *job) dropSecondCopies(paths []string) {
	named := slices.Concat(j.named, j.fresh)
	var wanted []string
	for _, name := range named {
		wanted = append(wanted, j.gained(name)...)
	}
	j.restoreSome(j.base, slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		own := j.gained(name)
		return slices.Contains(named, name) || len(own) == 0 || slices.ContainsFunc(own, func(defined string) bool { return !slices.Contains(wanted, defined) })
	}))
}

// dropStrayChanges takes back a change whose new words are neither the request's nor another changed file's.
// A model that is asked for a file which needs no change makes one up.
func (j *job) dropStrayChanges(paths []string) {
	added := map[string][]string{}
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		added[name] = repomap.AddedWords(before.Text, j.file(name).Text)
	}
	asked := repomap.AddedWords("", j.request.text)
	shares := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
	}
	anchors := slices.DeleteFunc(j.changed(), func(name string) bool { return !shares(added[name], asked) })
	j.restoreSome(j.base, slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return len(anchors) == 0 || len(added[name]) == 0 || slices.Contains(j.named, name) || j.start.Version(name) == "" ||
			slices.ContainsFunc(anchors, func(anchor string) bool { return shares(added[name], added[anchor]) })
	}))
}

// filesToWrite puts a file that is imported before its importer. One for which only the model or only the request speaks is asked about.
func (j *job) filesToWrite() []string {
	proposed, hinted := j.proposed(), j.hinted()
	if len(hinted) > 1 && len(proposed) > 0 { // the word then says little, and a model that is asked agrees to each
		hinted = slices.DeleteFunc(hinted, func(name string) bool { return !slices.Contains(proposed, name) })
	}
	mentioned := slices.Concat(j.named, hinted)
	if len(j.named)+len(j.fresh)+len(j.defining(j.request.text)) == 0 { // what code has found then counts for more than a guess
		if quoting := j.project.Quoting(j.request.text); len(quoting) == 1 && !j.isData(quoting[0]) {
			proposed, mentioned = slices.Concat(quoting, proposed), append(mentioned, quoting...)
		} else if len(j.tried) > 0 {
			if proposed = slices.DeleteFunc(proposed, func(name string) bool { return !slices.Contains(j.tried, name) }); len(proposed) == 0 {
				mentioned = j.tried[:1]
			}
		}
	}
	wanted := slices.DeleteFunc(repomap.Unique(slices.Concat(j.fresh, proposed, mentioned)), j.isOnlyRead)
	paths := []string{j.firstFile(wanted, proposed)}
	if paths[0] == "" {
		return nil
	}
	for _, name := range wanted {
		if slices.Contains(paths, name) || len(paths) == mostFiles {
			continue
		}
		isSure := slices.Contains(j.fresh, name) || slices.Contains(proposed, name) && slices.Contains(mentioned, name)
		if j.show(name); isSure || j.confirms(phrased("other file", "path", name)) {
			at := slices.IndexFunc(paths, func(path string) bool { return slices.Contains(j.project.Importers(name), path) })
			if at < 0 {
				at = len(paths)
			}
			paths = slices.Insert(paths, at, name)
		}
	}
	return paths
}

// proposed lists the files that the model would change. It is not asked for a plan: its reasons are often wrong, and it then holds to them.
func (j *job) proposed() []string {
	if len(j.fresh) == 1 && (len(j.project.Files) == 0 || !isProgram(j.fresh[0])) || len(j.project.Files) == 1 && len(j.named) == 1 {
		return nil
	}
	existing, fresh := j.askForPaths(phrased("which files", "request", j.restated()))
	if len(j.fresh) == 0 { // or the request's own names for new files hold
		existing = append(existing, fresh...)
	}
	// What it has seen comes before what it guesses from a name, and a follow-up is likelier about the last change than about a guess.
	seen := slices.DeleteFunc(slices.Clone(existing), func(name string) bool { return j.exists(name) && !slices.Contains(j.inView, name) })
	if len(seen) == 0 && len(existing) > 2 {
		existing = slices.Concat(j.request.recent, existing[:1])
	}
	existing = repomap.Unique(append(seen, existing...))
	return existing[:min(len(existing), mostFiles)]
}

// isOnlyRead is true of the data that a new file is made from, and of a failing test, which is not made to fit the code unless the request names it.
func (j *job) isOnlyRead(name string) bool {
	return len(j.fresh) > 0 && j.isData(name) || slices.Contains(j.failing, name) && !slices.Contains(j.named, name)
}

// hinted lists the files in view whose name is a word of the request.
func (j *job) hinted() []string {
	prose := strings.ToLower(j.request.text)
	for _, name := range slices.Concat(j.named, j.fresh) {
		prose = strings.ReplaceAll(prose, strings.ToLower(path.Base(name)), "")
	}
	return slices.DeleteFunc(slices.Clone(j.inView), func(name string) bool {
		return !hasWord(prose, strings.ToLower(repomap.Stem(name))) || repomap.IsTest(name) || j.isData(name)
	})
}

// firstFile takes the file that the request or the model puts first. Otherwise it asks for one among those that make sense, or for a new one.
func (j *job) firstFile(wanted, proposed []string) string {
	if len(j.fresh) > 0 {
		return j.fresh[0]
	}
	if len(j.named) == 1 && slices.Contains(proposed, j.named[0]) {
		return j.named[0]
	}
	if len(wanted) > 0 && slices.Contains(proposed, wanted[0]) {
		return wanted[0]
	}
	if len(wanted) == 0 {
		wanted = slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool { return j.isOnlyRead(name) || vfs.IsSecret(name) })
	}
	if len(wanted) > 0 {
		return j.choose(phrased("first file"), wanted...)
	}
	if _, fresh := j.askForPaths(phrased("new path")); len(fresh) > 0 {
		return fresh[0]
	}
	j.obstacle = noFile
	return ""
}

// changed lists the files that differ from the start through this job.
func (j *job) changed() []string {
	now := j.Files()
	return slices.DeleteFunc(repomap.Unique(j.touched), func(name string) bool { return now.Version(name) == j.start.Version(name) })
}
