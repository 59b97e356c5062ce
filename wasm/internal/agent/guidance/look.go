package guidance

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/patch"
)

const (
	// A file within both limits is shown and rewritten whole. Of a longer one, only parts are.
	wholeLines, wholeBytes = 60, 3000
	partLines              = 36
	// mostShown is how many files come with a request, unless it names more: a small model loses its way among many.
	mostShown = 3
	// likelyShare is the least score, as a share of the best, for which a file comes with the request. If the best is under twice leastScore, half of it will do.
	likelyShare, leastScore = 0.3, 0.2
)

// share is a part of the window in bytes. A larger window is not filled, since each token is read slowly and distracts.
func (j *job) share(divisor int) int {
	const usual, most, bytesPerToken = 8 << 10, 16 << 10, 3
	return min(cmp.Or(j.step.Window, usual), most) * bytesPerToken / divisor
}

// look puts the map and the likeliest files ahead of the request.
func (j *job) look() {
	j.start = j.Files()
	j.project = repomap.Read(j.start, j.request.text+"\n"+strings.Join(j.request.recent, "\n"), j.Yield)
	j.named, j.fresh = j.project.Paths(j.request.text)
	lastNamed, _ := j.project.Paths(j.request.previous)
	lastNamed = slices.DeleteFunc(lastNamed, func(name string) bool { return !slices.Contains(j.request.recent, name) })
	if subjects := repomap.Unique(append(j.defining(j.request.previous), lastNamed...)); len(j.request.recent) > 2 && len(subjects) > 0 {
		j.request.recent = subjects // the others only followed
	}
	ranked := j.project.Rank(j.request.text, j.request.recent)
	if len(ranked) > 0 {
		j.focus = ranked[0].Path
	}
	if len(j.fresh)+len(j.named) == 0 {
		j.fresh = j.newClassFiles()
	}
	_, j.listed = j.project.Listing(ranked, j.share(12))
	if len(j.exchanges) == 0 || j.bytes() > j.share(2) {
		j.startAfresh()
	}
	j.opened = len(j.exchanges)
	j.tellListing(ranked)
	j.tellNotes()
	if j.uses(Context) {
		j.show(j.likeliest(ranked)...)
	}
}

// startAfresh drops the thread for a few lines on what was said. In the middle of a request, it shows that request's files again.
func (j *job) startAfresh() {
	j.thread, j.opened = thread{}, 0
	if said := recap(j.request.before, j.share(10)); said != "" {
		j.tell(phrased("earlier", "conversation", said))
	}
	for _, name := range j.inView[max(len(j.inView)-2, 0):] {
		j.tellText(name)
	}
}

// tellNotes passes on what the harness has to say. That files were added is no news to a new thread.
func (j *job) tellNotes() {
	for _, note := range j.request.notes {
		if len(j.exchanges) > 0 || !strings.HasPrefix(note, "The user added ") {
			j.tell(note)
		}
	}
}

// tellListing lists the files once for a thread, and again only if the request needs one that was left out.
func (j *job) tellListing(ranked []repomap.Ranked) {
	listing, _ := j.project.Listing(ranked, j.share(12))
	switch {
	case j.lastShown("") != "" && len(j.listed) == len(ranked):
	case len(ranked) == 0:
		j.tell(phrased("empty"))
	default:
		j.tellFile("", listing, phrased("listing", "listing", listing))
	}
}

// likeliest picks the files to show, the likeliest last, where the model heeds it most.
func (j *job) likeliest(ranked []repomap.Ranked) (paths []string) {
	room, all := j.share(4), 0
	for _, r := range ranked {
		all += len(r.Text)
	}
	tiny := len(ranked) <= 2*mostShown && all < wholeBytes
	for _, r := range ranked {
		likely := len(paths) < mostShown && r.Score > max(min(leastScore, ranked[0].Score/2), likelyShare*min(ranked[0].Score, 2.5)) && r.Text != "" && !repomap.IsTest(r.Path)
		if isPage(r.Path) && slices.ContainsFunc(paths, isPage) {
			likely = false // a site's pages share most of their words
		}
		if len(paths) > 0 && len(r.Text) > wholeBytes/3 && isShort(r.Text) && !j.isSpokenOf(r.Path) && j.isData(r.Path) {
			likely = false // it would be shown whole, for a chance word in one record
		}
		if size := min(len(r.Text), wholeBytes); size <= room && (slices.Contains(j.named, r.Path) || likely || tiny && r.Text != "") {
			paths, room = append(paths, r.Path), room-size
		}
	}
	slices.Reverse(paths)
	return paths
}

// lookFurther lets the model pick a file from the map, where the request's words have found none for sure.
func (j *job) lookFurther() {
	unseen := slices.ContainsFunc(j.listed, func(name string) bool { return !slices.Contains(j.inView, name) })
	if !unseen || j.uses(Context) && len(j.named)+len(j.defining(j.request.text)) > 0 {
		return
	}
	if paths, _ := j.askForPaths(phrased("look")); len(paths) > 0 {
		j.focus = paths[0]
		j.show(paths[0])
	}
}

// defining lists the files that define a name of a text.
func (j *job) defining(text string) (paths []string) {
	for _, name := range repomap.CodeNames(text) {
		paths = append(paths, j.project.Owners(name)...)
	}
	return repomap.Unique(paths)
}

// show gives the model files as they are now.
func (j *job) show(paths ...string) {
	paths = repomap.Unique(paths)
	j.read(paths...)
	for _, name := range paths {
		if j.mayShow(name) {
			j.tellText(name)
		}
	}
}

// read brings files into view. Each is read by a call, so that the user sees it, and is asked about secrets.
func (j *job) read(paths ...string) {
	var reads []call
	for _, name := range paths {
		if text, isText := j.text(name); isText && j.knows(name, text) && !slices.Contains(j.inView, name) {
			j.inView = append(j.inView, name) // from an earlier request
		}
	}
	unread := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return slices.Contains(j.inView, name) || slices.Contains(j.touched, name) || !j.exists(name)
	})
	for _, name := range unread {
		args := map[string]any{"path": name}
		if text, isText := j.text(name); isText && !isShort(text) {
			parts := j.likelyParts(name, repomap.Lines(text))
			args["offset"], args["limit"] = parts[0].Start+1, parts[0].End-parts[0].Start
		}
		reads = append(reads, call{"read", args})
	}
	for i, result := range j.do(reads...) {
		if _, isText := j.text(unread[i]); !result.IsError && isText {
			j.inView = append(j.inView, unread[i])
		} else {
			j.tellFile(unread[i], result.Text, unread[i]+"\n"+fenced("", phrase.ClipBytes(result.Text, wholeBytes))) // a document's text, or why there is none
		}
	}
}

func (j *job) mayShow(name string) bool {
	return j.exists(name) && (slices.Contains(j.inView, name) || slices.Contains(j.touched, name))
}

// tellText shows a short file whole, a long data file by its shape, and any other by its likeliest parts.
func (j *job) tellText(name string) {
	text, _ := j.text(name)
	if isShort(text) {
		j.tellFile(name, text, name+"\n"+fenced(name, text))
		return
	}
	shown := ""
	if d, ok := readData(name, text); ok {
		shown = d.shape(name)
	} else {
		lines := repomap.Lines(text)
		parts := j.likelyParts(name, lines)
		shown = excerpt(name, lines, parts[:min(len(parts), mostShown)])
	}
	j.tellFile(name, shown, shown)
}

func isShort(text string) bool {
	return len(text) <= wholeBytes && patch.CountLines(text) <= wholeLines
}

// hadText reports whether any file had a text at the start.
func (j *job) hadText(text string) bool {
	return slices.ContainsFunc(j.project.Files, func(file repomap.File) bool { return strings.Contains(file.Text, text) })
}

// holders lists the files that have a text, and had it at the start or have changed since. Unlike listed, it leaves none out.
func (j *job) holders(text string) (paths []string) {
	for _, file := range j.project.Files {
		if (strings.Contains(file.Text, text) || slices.Contains(j.touched, file.Path)) && strings.Contains(j.file(file.Path).Text, text) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (j *job) exists(name string) bool { return j.Files().Version(name) != "" }

// text is a file as it is now, with plain line ends.
func (j *job) text(name string) (string, bool) { return textOf(j.Files(), name) }

// file is a source file as it is now, without its Methods.
func (j *job) file(name string) repomap.File {
	text, _ := j.text(name)
	return repomap.File{Path: name, Text: text, Defines: repomap.Definitions(text)}
}

func textOf(tree vfs.Tree, name string) (string, bool) {
	data, err := fs.ReadFile(tree, name)
	if err != nil {
		return "", false
	}
	text, _, err := vfs.Decode(data)
	return patch.Plain(text), err == nil
}
