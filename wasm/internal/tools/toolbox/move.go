package toolbox

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/patch"
	"buttercup/wasm/internal/tools/tool"
)

type deleteInput struct {
	Path string `json:"path"`
}

func deleteTool(w Workspace) tool.Tool {
	return changing(w, tool.Def[deleteInput]{Name: "delete", Description: "Delete a file or a folder."}, Workspace.proposeDelete)
}

func (w Workspace) proposeDelete(in deleteInput) (proposal, error) {
	name, files, err := w.subject(in.Path)
	if err != nil {
		return refused(in.Path, err)
	}
	p := proposal{
		changes: []vfs.Change{{Path: name, Remove: true}},
		display: llm.Display{Title: name, Summary: phrase.Count(len(files), "file")},
	}
	p.report = fmt.Sprintf("Deleted %s (%s).", name, p.display.Summary)
	p.display.Diff = diffOfMany(len(files), func(i int) string {
		file := files[i]
		if file.Size() < 1<<20 {
			for content := range w.FS.Tree().Read(files[i : i+1]) {
				if text, _, _ := vfs.Decode(content.Data); text != "" {
					return patch.Diff(file.Path, text, "").Diff
				}
			}
		}
		return fmt.Sprintf("-%s (%s)\n", file.Path, vfs.Size(file.Size()))
	})
	return p, nil
}

type moveInput struct {
	From string `json:"from"`
	To   string `json:"to"`
	// lift moves a folder's contents, not the folder, into To.
	lift bool
}

func moveTool(w Workspace) tool.Tool {
	return changing(w, tool.Def[moveInput]{Name: "move", Description: "Move or rename a file or a folder. It never overwrites."}, Workspace.proposeMove)
}

func (w Workspace) proposeMove(in moveInput) (proposal, error) {
	title := in.From + " → " + in.To
	from, files, err := w.subject(in.From)
	if err != nil {
		return refused(title, err)
	}
	to, err := w.destination(from, in)
	if err != nil {
		return refused(title, err)
	}
	// Removing first lets a name change in case alone.
	p := proposal{changes: []vfs.Change{{Path: from, Remove: true}}}
	tree := w.FS.Tree()
	for file := range tree.Read(files) {
		if file.Err != nil {
			return refused(title, file.Err)
		}
		target := path.Join(to, strings.TrimPrefix(file.Path, from))
		if _, err := tree.Stat(target); err == nil && !vfs.Within(target, from) {
			return refused(title, fmt.Errorf("%s exists already: delete it first, or choose another name", target))
		}
		if !vfs.IsSecret(target) {
			p.reveals = append(p.reveals, file.Path)
		}
		p.changes = append(p.changes, vfs.Change{Path: target, Data: file.Data, Source: file.Path})
	}
	p.display = llm.Display{Title: from + " → " + to, Summary: phrase.Count(len(files), "file")}
	p.display.Diff = diffOfMany(len(files), func(i int) string { return "-" + files[i].Path + "\n+" + p.changes[i+1].Path + "\n" })
	p.movedFrom, p.movedTo = from, to
	p.report = fmt.Sprintf("Moved %s to %s (%s).", from, to, p.display.Summary)
	return p, nil
}

// destination reads a path as mv does: a folder, or a name with a closing slash, means "into it".
// A folder that is at the top already can only be meant to give its contents to ".".
func (w Workspace) destination(from string, in moveInput) (string, error) {
	to, err := vfs.Clean(in.To)
	if err != nil {
		return "", err
	}
	if near, _ := vfs.Resolve(w.FS, to); near == from { // another spelling of its own name
		to = path.Join(path.Dir(from), path.Base(to))
	} else if to, err = w.resolve(to); err != nil {
		return "", err
	}
	source, _ := w.FS.Tree().Stat(from)
	if source.IsDir() && (in.lift || in.To == "." && path.Dir(from) == ".") {
		return to, nil
	}
	info, err := w.FS.Tree().Stat(to)
	if to != from && (err == nil && info.IsDir() || strings.HasSuffix(in.To, "/") && !source.IsDir()) {
		to = path.Join(to, path.Base(from))
	}
	if to == from {
		return "", fmt.Errorf("%s is there already", from)
	}
	if source.IsDir() && strings.HasPrefix(to, from+"/") {
		return "", fmt.Errorf("%s cannot be moved into itself", from)
	}
	return to, nil
}

// subject finds what a call is about: a file, or the files of a folder.
func (w Workspace) subject(written string) (name string, files []vfs.File, err error) {
	name, _, err = w.stat(written)
	if err != nil {
		return "", nil, err
	}
	if name == "." {
		return "", nil, errors.New("that is the whole workspace: name a file or a folder in it")
	}
	files, _ = w.FS.Tree().Files() // a damaged folder can still be deleted, and what survives of it moved
	return name, filesAt(files, name), nil
}

// filesAt keeps the file of that name, or those in the folder of that name.
func filesAt(files []vfs.File, name string) []vfs.File {
	return slices.DeleteFunc(files, func(f vfs.File) bool { return !vfs.Within(f.Path, name) })
}

// diffOfMany joins the diffs of n files, or of as many as are worth storing and drawing.
func diffOfMany(n int, diff func(i int) string) string {
	const enough = 50 << 10
	var out strings.Builder
	for i := range n {
		if out.Len() > enough {
			fmt.Fprintf(&out, "\\ not shown: %s\n", phrase.Count(n-i, "more file"))
			break
		}
		out.WriteString(diff(i))
	}
	return out.String()
}
