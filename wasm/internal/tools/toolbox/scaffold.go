package toolbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/patch"
	"buttercup/wasm/internal/tools/tool"
)

type scaffoldInput struct {
	Framework string `json:"framework"`
	Directory string `json:"directory"`
}

// Scaffold is the scaffold tool. The files come from the toolchain, each scaffold's once.
func Scaffold(w Workspace, client func() toolchain.Client) tool.Tool {
	var mu sync.Mutex
	fetched := map[string][]resources.File{}
	files := func(name string) (_ []resources.File, err error) {
		mu.Lock()
		defer mu.Unlock()
		if fetched[name] == nil {
			fetched[name], err = client().Scaffold(context.Background(), name)
		}
		return fetched[name], err
	}
	return changing(w, tool.Def[scaffoldInput]{
		Name:        "scaffold",
		Description: "Put a small working project into a folder, to build on. It never overwrites.",
		Enums:       map[string][]string{"framework": resources.Scaffolds()},
	}, func(w Workspace, in scaffoldInput) (proposal, error) { return w.proposeScaffold(in, files) })
}

// proposeScaffold adds all of a scaffold or none: half of one, among other files, would not run.
func (w Workspace) proposeScaffold(in scaffoldInput, files func(string) ([]resources.File, error)) (proposal, error) {
	title := in.Framework + " in " + in.Directory
	folder, err := w.resolve(in.Directory)
	if err != nil {
		return refused(title, err)
	}
	all, err := files(in.Framework)
	if err != nil {
		return refused(title, err)
	}
	var paths, taken []string
	var diff strings.Builder
	var changes []vfs.Change
	for _, file := range all {
		change := vfs.Change{Path: path.Join(folder, file.Path), Data: file.Data}
		if _, err := w.FS.Tree().Stat(change.Path); !errors.Is(err, fs.ErrNotExist) {
			if file.Optional {
				continue
			}
			taken = append(taken, change.Path)
		}
		changes, paths = append(changes, change), append(paths, change.Path)
		diff.WriteString(patch.Diff(change.Path, "", string(change.Data)).Diff)
	}
	if len(taken) > 0 {
		return refused(title, fmt.Errorf("nothing was written, because it would overwrite %s: "+
			"choose another directory, or build on what is there", phrase.First(taken, 5)))
	}
	note, _ := resources.Note(in.Framework)
	return proposal{
		changes: changes,
		display: llm.Display{Title: title, Summary: phrase.Count(len(paths), "file"), Diff: diff.String()},
		report:  fmt.Sprintf("Created %s.\n\n%s", strings.Join(paths, ", "), note),
	}, nil
}

type docsInput struct {
	Framework string `json:"framework,omitempty"`
}

// FrameworkDocs is the framework_docs tool.
func FrameworkDocs() tool.Tool {
	return tool.New(tool.Def[docsInput]{
		Name:        "framework_docs",
		Traits:      tool.Reads,
		Description: "Read the note on a scaffold, or on the sandbox (harness). Omit framework for the index.",
		Show:        func(in docsInput) (llm.Display, error) { return llm.Display{Title: in.Framework}, nil },
		Run: func(_ context.Context, in docsInput) (tool.Result, error) {
			name := strings.ToLower(strings.TrimSpace(in.Framework))
			if name == "" {
				return tool.Result{Text: noteIndex()}, nil
			}
			note, ok := resources.Note(name)
			if !ok {
				return tool.Result{}, fmt.Errorf("there is no note on %.80q; for an npm package, use npm_info. The notes are:\n%s", name, noteIndex())
			}
			return tool.Result{Text: note}, nil
		},
	})
}

func noteIndex() string {
	var rows []string
	for _, name := range resources.Notes() {
		note, _ := resources.Note(name)
		summary, _, _ := strings.Cut(note, "\n")
		rows = append(rows, name+": "+summary)
	}
	return strings.Join(rows, "\n")
}
