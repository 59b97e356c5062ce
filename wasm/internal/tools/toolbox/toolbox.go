// Package toolbox holds the built-in tools. A description is sent with every
// request, so it is brief; an error is read once, so it says how to do better.
package toolbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

// Workspace is what the tools know of a session. Each func but Fit may be nil.
type Workspace struct {
	FS vfs.FS
	// Fit scales a picture for the model.
	Fit picture.Fitter
	// Limit is the most that one result may hold.
	Limit func() (lines, bytes int)
	// Yield is called often by long work, so that a host with one thread hears STOP.
	Yield func()
	// Unseen reports whether a file holds a change of the user's that the model has not read.
	Unseen func(path string) bool
	// Saw is told of each file that the model has read.
	Saw func(path string)
	// Strict reports whether the recoveries for small models are off.
	Strict func() bool
}

// Files returns read, list, glob, grep, write, edit, delete and move.
func Files(w Workspace) []tool.Tool {
	return []tool.Tool{readTool(w), listTool(w), globTool(w), grepTool(w), writeTool(w), editTool(w), deleteTool(w), moveTool(w)}
}

func (w Workspace) strict() bool { return w.Strict != nil && w.Strict() }

func (w Workspace) unseen(name string) bool { return w.Unseen != nil && w.Unseen(name) }

// yield lets STOP be heard, and returns an error if it was.
func (w Workspace) yield(ctx context.Context) error {
	if w.Yield != nil {
		w.Yield()
	}
	return ctx.Err()
}

// stat finds a file or a folder by a path as the model wrote it.
func (w Workspace) stat(written string) (name string, info fs.FileInfo, err error) {
	if name, err = vfs.Clean(written); err != nil {
		return "", nil, err
	}
	info, err = w.FS.Tree().Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = cmp.Or(w.leftOut(name), w.missing(name))
	}
	return name, info, err
}

// load reads a file by a path as the model wrote it.
func (w Workspace) load(written string) (name string, data []byte, err error) {
	name, info, err := w.stat(written)
	if err != nil {
		return "", nil, err
	}
	if info.IsDir() {
		return "", nil, fmt.Errorf("%s is a folder: use list to see its files", name)
	}
	data, err = fs.ReadFile(w.FS, name)
	return name, data, err
}

// missing names the files that the model may have meant: those of the same name, whatever its case, folder or extension.
func (w Workspace) missing(name string) error {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	files, _ := w.FS.Tree().Files() // what survives of a damaged tree is enough for a hint
	var near []string
	for _, file := range files {
		if len(near) < 5 && strings.EqualFold(stem(file.Path), stem(name)) {
			near = append(near, file.Path)
		}
	}
	if len(near) > 0 {
		return fmt.Errorf("%s does not exist: did you mean %s?", name, strings.Join(near, " or "))
	}
	return fmt.Errorf("%s does not exist: use list to see what does", name)
}

// counted writes a number with its noun: "1 file", "2 files".
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
