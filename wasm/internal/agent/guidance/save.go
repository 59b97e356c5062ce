package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/patch"
)

// saveText saves a file's new text, and reports whether it changed.
func (j *job) saveText(name, before, after string) bool {
	if after == before && (j.exists(name) || j.start.Version(name) != "") {
		return false
	}
	if strings.TrimSpace(after) == "" && before != "" {
		j.obstacle = "the model sent an empty file"
		return false
	}
	saved := j.save(saving(name, before, after))
	if now, _ := j.text(name); saved && !slices.Equal(strings.Fields(now), strings.Fields(after)) {
		j.shared = append(j.shared, name)
	}
	return saved
}

// saving is the call that turns one text into another. An edit keeps the file's line ends and encoding, and whatever the user has changed elsewhere in it.
func saving(name, before, after string) call {
	if before == "" {
		return call{"write", map[string]any{"path": name, "content": after}}
	}
	e := patch.Between(before, after)
	return call{"edit", map[string]any{"path": name, "old_string": e.Old, "new_string": e.New}}
}

// save makes calls that change files, and reports whether all succeeded.
func (j *job) save(calls ...call) bool {
	ok := true
	for _, c := range calls {
		name, _ := c.args["path"].(string)
		if left, wasLeft := j.left[name]; wasLeft && left != j.Files().Version(name) || !wasLeft && j.start.Version(name) != j.Files().Version(name) {
			j.shared = append(j.shared, name)
		}
	}
	for i, result := range j.do(calls...) {
		if result.IsError {
			ok, j.obstacle = false, strings.TrimPrefix(result.Text, "Error: ")
			continue
		}
		for _, key := range []string{"path", "from", "to"} {
			if name, given := calls[i].args[key].(string); given {
				j.touched, j.left[name] = append(j.touched, name), j.Files().Version(name)
			}
		}
	}
	return ok
}

// restore brings the files that were written back to a snapshot. One that the user has changed meanwhile is left alone.
func (j *job) restore(to vfs.Tree) { j.restoreSome(to, j.touched) }

func (j *job) restoreSome(to vfs.Tree, paths []string) {
	var calls []call
	for _, name := range repomap.Unique(paths) {
		now, _ := j.text(name)
		then, was := textOf(to, name)
		switch {
		case j.Files().Version(name) == to.Version(name) || j.Files().Version(name) != j.left[name] || slices.Contains(j.shared, name):
		case was:
			calls = append(calls, saving(name, now, then))
		case j.has("delete"):
			calls = append(calls, call{"delete", map[string]any{"path": name}})
		}
	}
	if len(calls) > 0 {
		j.narration = "That is taken back."
		j.save(calls...)
	}
}
