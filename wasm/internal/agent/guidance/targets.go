package guidance

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
)

const (
	mostFiles = 5
	// mostGuessed is how many files the model may name. Past that, it is reading the list aloud.
	mostGuessed = 3
)

const noFile = "the model named no file"

// filesToWrite puts a file that is imported before its importer. One for which only the model or only the request speaks is asked about, and stays doubtful.
func (j *job) filesToWrite() (paths, doubtful []string) {
	proposed, hinted := j.proposed(), j.hinted()
	if (len(hinted) > 1 || len(j.fresh) > 0) && len(proposed) > 0 || len(j.fresh) > 0 && len(j.dataFiles()) > 0 { // the word then says little, and a model that is asked agrees to each
		hinted = slices.DeleteFunc(hinted, func(name string) bool { return !slices.Contains(proposed, name) })
	}
	if len(proposed) > 0 && repomap.IsScript(proposed[0]) && !repomap.HasStyleValue(j.request.text) { // a sheet is named for what it styles, as a script is
		hinted = slices.DeleteFunc(hinted, func(name string) bool { return repomap.IsStyle(name) && !slices.Contains(proposed, name) })
	}
	proposed, mentioned := j.withClues(proposed, slices.Concat(j.named, hinted))
	wanted := slices.DeleteFunc(repomap.Unique(slices.Concat(j.fresh, proposed, mentioned)), j.isOnlyRead)
	if len(wanted) == 0 && len(j.failing) > 0 {
		wanted = j.tried[:min(len(j.tried), 1)]
	}
	first := j.firstFile(wanted, proposed)
	if first == "" {
		return nil, nil
	}
	paths = []string{first}
	for _, name := range wanted {
		isSure := slices.Contains(j.fresh, name) || slices.Contains(proposed, name) && slices.Contains(mentioned, name)
		if slices.Contains(paths, name) || len(paths) == mostFiles || slices.Contains(j.failing, name) && !isSure || j.isUnmeantTwin(name, first) || !isSure && j.isUnrelated(name, first) {
			continue
		}
		if j.show(name); isSure || j.confirms(phrased("other file", "path", name)) {
			at := slices.IndexFunc(paths, func(path string) bool { return slices.Contains(j.project.Importers(name), path) })
			if at < 0 {
				at = len(paths)
			}
			paths = slices.Insert(paths, at, name)
			if !isSure {
				doubtful = append(doubtful, name)
			}
		}
	}
	return paths, doubtful
}

// isUnrelated reports whether a file that the request does not name can be left out beside the script that is meant.
// What a page then lacks is supplied, and the functions that the script calls are shown with it.
func (j *job) isUnrelated(name, first string) bool {
	if !repomap.IsScript(first) || repomap.IsTest(name) || slices.Contains(j.named, name) || !j.uses(Supply) {
		return false
	}
	if slices.Contains(j.fresh, first) && slices.Contains(j.defining(j.withoutPaths(j.request.text)), name) {
		return false // it may be the one to use the new file
	}
	isImported := slices.Contains(j.project.Importers(name), first) && (!j.isSymptom() || !j.uses(Isolate) || isSettings(j.file(name)))
	return isPage(name) || name == manifest && hasWord(j.request.text, "package") || repomap.IsScript(name) && !isImported && !slices.Contains(j.project.Importers(first), name)
}

// proposed lists the files that the model would change. It is not asked for a plan: its reasons are often wrong, and it then holds to them.
func (j *job) proposed() []string {
	inFolders := j.inSpokenFolders()
	if len(j.fresh) == 1 && len(inFolders) == 0 && (len(j.project.Files) == 0 || !isProgram(j.fresh[0])) || len(j.project.Files) == 1 && len(j.named) == 1 && !slices.ContainsFunc(j.fresh, isProgram) {
		return nil
	}
	existing, fresh := j.askForPaths(phrased("which files", "request", j.restated()))
	if len(fresh) > 0 && slices.Contains(inFolders, fresh[0]) {
		j.fresh[0] = fresh[0]
	}
	if len(j.fresh) == 0 && (len(existing) == 0 || slices.ContainsFunc(fresh, j.isSpokenOf) || slices.ContainsFunc(fresh, repomap.IsTest)) { // or the request's own names for new files hold
		existing = append(existing, fresh...)
	}
	j.proposals = slices.Clone(existing)
	if page := j.likelierPage(existing); page != "" {
		return append([]string{page}, slices.DeleteFunc(existing, func(name string) bool { return isPage(name) || len(existing) > mostGuessed })...)
	}
	// What it has seen comes before what it guesses from a name, and a follow-up is likelier about the last change than about a guess.
	seen := slices.DeleteFunc(slices.Clone(existing), func(name string) bool { return j.exists(name) && !slices.Contains(j.inView, name) })
	switch {
	case len(existing) > mostGuessed && slices.Contains(seen, existing[0]):
		return append(existing[:1], slices.DeleteFunc(existing[1:], func(name string) bool { return !slices.Contains(j.named, name) })...)
	case len(existing) > mostGuessed && len(j.named) > 0 && slices.Contains(existing, j.named[0]):
		return j.named[:1]
	case len(existing) > mostGuessed && slices.Contains(seen, j.focus):
		return []string{j.focus}
	case len(seen) == 0 && len(existing) == 1 && len(j.request.recent) > 0 && j.isOnlyAGuess(existing[0]):
		return j.request.recent[:1]
	case len(existing) > mostGuessed || len(seen) == 0 && len(existing) > 2:
		existing, seen = slices.Concat(j.request.recent, existing[:1]), nil
	}
	existing = repomap.Unique(append(seen, existing...))
	return existing[:min(len(existing), mostFiles)]
}

// inSpokenFolders gives the paths that a new file may have, if the request gives only its name, and speaks of a folder with files of its kind.
func (j *job) inSpokenFolders() (paths []string) {
	if len(j.fresh) != 1 || strings.Contains(j.fresh[0], "/") {
		return nil
	}
	said := slices.DeleteFunc(strings.Fields(strings.ToLower(j.request.text)), func(word string) bool { return len(path.Ext(strings.TrimRight(word, ".,"))) > 1 })
	words := repomap.Names(strings.Join(said, " "))
	for _, name := range j.listed {
		folder := strings.ToLower(path.Base(path.Dir(name)))
		isFolder := func(word string) bool { return word == folder || word == folder[:len(folder)-1] }
		if path.Ext(name) == path.Ext(j.fresh[0]) && slices.ContainsFunc(words, isFolder) {
			paths = append(paths, path.Join(path.Dir(name), j.fresh[0]))
		}
	}
	return paths
}

// isUnmeantTwin reports whether a page or a file of settings lies beside the one that is meant, and has not been spoken of itself.
func (j *job) isUnmeantTwin(name, first string) bool {
	if isPage(name) && isPage(first) && slices.Contains(j.request.recent, first) {
		return !j.isSpokenOf(name) && !slices.Contains(j.request.recent, name)
	}
	isBeside := path.Dir(name) == path.Dir(first) && path.Ext(name) == path.Ext(first) && repomap.HasExtension(name, "yaml yml toml ini conf env")
	return isBeside && !j.isSpokenOf(name) && hasWord(strings.ToLower(j.restated()), strings.ToLower(repomap.Stem(first)))
}

// isOnlyAGuess reports whether a file is a program that has none of the request's longer words.
func (j *job) isOnlyAGuess(name string) bool {
	file, _ := j.project.File(name)
	own := repomap.AddedWords("", name+" "+file.Text)
	return repomap.IsCode(name) && !repomap.IsTest(name) && repomap.Stem(name) != "index" &&
		!slices.ContainsFunc(repomap.AddedWords("", j.request.text), func(word string) bool { return len(word) > 3 && slices.Contains(own, word) })
}

// newClassFiles gives a path for each class that the request asks for, if the likeliest file is named for its own class.
func (j *job) newClassFiles() (paths []string) {
	file, _ := j.project.File(j.focus)
	for _, name := range j.newFunctions() {
		if strings.Contains(j.request.text, "new "+name+"(") && strings.Contains(file.Text, "class "+repomap.Stem(file.Path)+" ") {
			paths = append(paths, path.Join(path.Dir(file.Path), name+path.Ext(file.Path)))
		}
	}
	return paths
}

// isOnlyRead is true of the data that a new file is made from, and of a failing test, which is not made to fit the code unless the user names it and holds it to be wrong.
func (j *job) isOnlyRead(name string) bool {
	return len(j.fresh) > 0 && j.isData(name) || slices.Contains(j.failing, name) && (!slices.Contains(j.named, name) || !j.wantsTestChanged())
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
	if len(j.named) == 1 && slices.Contains(proposed, j.named[0]) && !j.isOnlyRead(j.named[0]) {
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

// askForPaths asks a question that is answered with paths, and keeps neither in the thread.
// The reply is free: held to a list, a small model takes the folder that most files are in.
func (j *job) askForPaths(text string) (existing, fresh []string) {
	answer := j.askApart(question{text: text, maxTokens: 48, enough: func(text string) bool { return strings.Count(text, "\n") > mostFiles }})
	existing, fresh = j.project.Paths(answer)
	existing, fresh = j.asMoved(existing), slices.DeleteFunc(fresh, func(name string) bool { return j.moved != nil && j.exists(name) })
	fresh = slices.DeleteFunc(fresh, func(name string) bool {
		if slices.Contains(j.fresh, name) {
			return false
		}
		real := j.standIn(name)
		first, _, _ := strings.Cut(answer, "\n")
		if strings.HasPrefix(first, name) {
			existing = slices.Concat(real, existing)
		}
		existing = repomap.Unique(append(existing, real...))
		return len(real) > 0 || !strings.Contains(first, name) && !hasWord(strings.ToLower(j.restated()), strings.ToLower(repomap.Stem(name)))
	})
	name, err := vfs.Clean(strings.Trim(answer, "`\"' "))
	if err == nil && len(existing)+len(fresh) == 0 && !strings.ContainsAny(name, " \n") && (strings.Contains(j.request.text, name) || repomap.IsCode(name) || repomap.HasExtension(name, "html css md txt")) && !j.exists(name) {
		fresh = []string{name} // such as a Dockerfile
	}
	return slices.DeleteFunc(existing, func(name string) bool { return vfs.IsSecret(name) && !slices.Contains(j.named, name) }), fresh
}

// standIn gives the real file for a path that the model has made up: one of that name in another folder, or the one that defines that name.
func (j *job) standIn(name string) []string {
	if found, _ := j.project.Paths(path.Base(name)); len(found) == 1 {
		return found
	}
	if stem := repomap.Stem(name); !repomap.IsTest(name) && repomap.IsCode(name) && slices.Contains(repomap.CodeNames(j.request.text), stem) {
		return j.project.Owners(stem)
	}
	return nil
}
