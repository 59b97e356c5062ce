package toolbox

import (
	"context"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"buttercup/wasm/internal/storage/ignore"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
)

// withoutIgnored leaves out the files that a .gitignore names, and says so. asked is the paths
// and patterns of the call: one that is itself ignored, or starts in an ignored folder, keeps them all.
func (w Workspace) withoutIgnored(ctx context.Context, files []vfs.File, asked ...string) ([]vfs.File, error) {
	rules, tree := ignore.New(w.FS), w.FS.Tree()
	if slices.ContainsFunc(asked, func(written string) bool { return w.asksForIgnored(rules, written) }) {
		return files, nil
	}
	var kept []vfs.File
	var causes []string
	for i, file := range files {
		if i%64 == 0 {
			if err := w.yield(ctx); err != nil {
				return nil, err
			}
		}
		if cause := rules.File(file.Path); cause == "" || tree.Tracks(file.Path) {
			kept = append(kept, file)
		} else {
			causes = append(causes, cause)
		}
	}
	if len(causes) > 0 {
		skipped := phrase.Count(len(causes), "file")
		w.remark("Skipped %s that .gitignore names (%s). Set ignored to include them.", skipped, phrase.First(slices.Compact(causes), 3))
	} else if unlisted := w.unlisted(w.start(asked[0])); len(unlisted) > 0 {
		w.remark("Skipped what git ignores (%s). Set ignored to include it.", phrase.First(unlisted, 3))
	}
	return kept, nil
}

// unlisted names what git ignores in a folder on disk, and so is not in the workspace at all.
func (w Workspace) unlisted(folder string) (names []string) {
	for _, out := range vfs.LeftOutOf(w.FS) {
		if out.Ignored && (folder == "." || vfs.Within(out.Path, folder)) && w.FS.Tree().Stamp(out.Path) == "" {
			names = append(names, out.Path)
		}
	}
	return names
}

// start is the file or the folder that a path or a pattern names, or begins with.
func (w Workspace) start(written string) string {
	name, err := vfs.Clean(written)
	if err != nil {
		return "."
	}
	if w.FS.Tree().Stamp(name) == "" && strings.ContainsAny(name, "*?[{") {
		name, _ = doublestar.SplitPattern(name)
	}
	return name
}

// reach lets a call see what git ignores at a path or a pattern: if it asks for all, or if that is itself ignored.
func (w Workspace) reach(all bool, written string) error {
	if !w.FS.Tree().InPlace() {
		return nil
	}
	name := w.start(written)
	if all || w.FS.Tree().Stamp(name) == "" || w.asksForIgnored(ignore.New(w.FS), written) {
		return w.includeIgnored(name)
	}
	return nil
}

// includeIgnored adds to a call's snapshot the files at or under a path that a folder on disk has not listed, as git ignores them.
func (w Workspace) includeIgnored(name string) (err error) {
	if s, pinned := w.FS.(snapshot); pinned {
		*s.tree, err = s.tree.WithIgnored(name)
	}
	return err
}

func (w Workspace) asksForIgnored(rules *ignore.Matcher, written string) bool {
	name, err := vfs.Clean(written)
	if err != nil {
		return false
	}
	if info, err := w.FS.Tree().Stat(name); err == nil && !info.IsDir() {
		return rules.File(name) != ""
	} else if err != nil {
		name, _ = doublestar.SplitPattern(name)
	}
	return rules.Folder(name) != ""
}
