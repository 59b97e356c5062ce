// Package review shows what a request did to the files and takes it back: by the hunk, by the file, or from one message on.
// It keeps nothing: all comes from the undo history. What anyone else has changed since is never written over.
package review

import (
	"errors"
	"slices"
	"strings"

	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

var errOutOfReach = errors.New("that request is no longer in the undo history")

// request is the steps of undo that one request made: several, if the user changed a file while it ran.
type request []workspace.Step

// requestsOf lists those that undo still reaches, oldest first.
func requestsOf(log *workspace.Chat) (all []request) {
	for _, step := range transcript.Requests(log) {
		if len(all) == 0 || !step.Continues() {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], step)
	}
	return all
}

// findRequest takes the id of one of its steps, or 0 for the last that changed a file.
func findRequest(log *workspace.Chat, id int) (request, error) {
	wanted := func(s workspace.Step) bool {
		return s.ID == id || id == 0 && (s.Before.ID() != s.After.ID() || len(s.Kept) > 0)
	}
	for _, r := range slices.Backward(requestsOf(log)) {
		if slices.ContainsFunc(r, wanted) {
			return r, nil
		}
	}
	if id == 0 {
		return nil, errors.New("no request of this chat that undo reaches has changed a file")
	}
	return nil, errOutOfReach
}

// StepOf gives the id of the step in which a message was said.
func StepOf(log *workspace.Chat, message int) (int, error) {
	for _, r := range requestsOf(log) {
		if r.holds(message) {
			return r[0].ID, nil
		}
	}
	return 0, errOutOfReach
}

func (r request) holds(message int) bool {
	return !r[0].Continues() && r[0].From <= message && message < r[len(r)-1].To
}

// outside lists its files that another program has changed since. The history then holds neither of their two states.
func (r request) outside() (paths []string) {
	for _, step := range r {
		paths = append(paths, step.Kept...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// change is what a request did to one file.
type change struct {
	path          string
	before, after vfs.Tree
}

// changes reads no file, and is sorted by path. What two steps did to a file is one change, unless the user's lies between.
func (r request) changes() (all []change) {
	latest := map[string]int{}
	for _, step := range r {
		for _, d := range vfs.Changed(step.Before, step.After) {
			if i, ok := latest[d.Path]; ok && all[i].after.Version(d.Path) == step.Before.Version(d.Path) {
				all[i].after = step.After
				continue
			}
			latest[d.Path], all = len(all), append(all, change{d.Path, step.Before, step.After})
		}
	}
	if len(r) > 1 {
		all = slices.DeleteFunc(all, func(c change) bool { return c.before.Version(c.path) == c.after.Version(c.path) })
		slices.SortStableFunc(all, func(a, b change) int { return strings.Compare(a.path, b.path) })
	}
	return all
}

// preload reads one side of some changes, in a trip to storage for each tree, not for each file.
func preload(changes []change, side func(change) vfs.Tree) {
	wanted := map[vfs.Tree][]vfs.Difference{}
	for _, c := range changes {
		wanted[side(c)] = append(wanted[side(c)], vfs.Difference{Path: c.path})
	}
	for tree, paths := range wanted {
		tree.Preload(paths, largestCompared)
	}
}

// pathIn spells a path as the changes do. It may be written as a mention, or in another case or Unicode form.
func pathIn(all []change, written string) (string, bool) {
	key := func(path string) string { return vfs.Fold(vfs.NearKey(path)) }
	for _, reading := range []string{written, strings.Trim(strings.TrimPrefix(written, "@"), `"“”`)} {
		path, err := vfs.Clean(reading)
		i := slices.IndexFunc(all, func(c change) bool { return c.path == path })
		if i < 0 {
			i = slices.IndexFunc(all, func(c change) bool { return key(c.path) == key(path) })
		}
		if err == nil && i >= 0 {
			return all[i].path, true
		}
	}
	return "", false
}

func pathsOf(changes []change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.path)
	}
	return slices.Compact(paths)
}
