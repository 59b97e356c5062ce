package toolbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/patch"
	"buttercup/wasm/internal/tools/tool"
)

// proposal is what a call would do to the files.
type proposal struct {
	changes []vfs.Change
	display llm.Display
	report  string // for the model, once the changes are saved
	// partial marks a change to a part of a file, which still means the same if another part has changed.
	partial bool
	// reveals lists the files whose content the model could learn through the change.
	reveals []string
	// written is the file to check once it is saved, and inParts tells that more of it may follow.
	written string
	inParts bool
	// movedFrom and movedTo are set for a move, whose imports are checked.
	movedFrom, movedTo string
}

// snapshot reads one tree however the files change meanwhile.
type snapshot struct {
	vfs.FS
	tree *vfs.Tree // it may gain ignored files: see includeIgnored
}

func (s snapshot) Tree() vfs.Tree                        { return *s.tree }
func (s snapshot) Open(name string) (fs.File, error)     { return s.tree.Open(name) }
func (s snapshot) Stat(name string) (fs.FileInfo, error) { return s.tree.Stat(name) }
func (s snapshot) LeftOut() []vfs.LeftOut                { return vfs.LeftOutOf(s.FS) }

// snapshot returns the workspace for one call: its files as they are now, and no remarks yet.
func (w Workspace) snapshot() Workspace {
	w.FS, w.remarks = snapshot{w.FS, new(w.FS.Tree())}, new([]string)
	return w
}

// proposed works out a call on one snapshot, and bases every change on it.
func proposed[In any](w Workspace, propose func(Workspace, In) (proposal, error), in In) (proposal, error) {
	if err := w.saveEdited(in); err != nil {
		return proposal{}, err
	}
	w = w.snapshot()
	p, err := propose(w, in)
	for i, change := range p.changes {
		p.changes[i] = change.BasedOn(w.FS.Tree())
	}
	p.report = w.remarked() + p.report
	return p, err
}

// changing completes a tool that changes files. It proposes once for approval and again to run, because
// the user may edit a file while the question is open, and saves only what the user was shown.
func changing[In any](w Workspace, def tool.Def[In], propose func(Workspace, In) (proposal, error)) tool.Tool {
	def.Traits |= tool.Writes
	def.Plan = func(in In) (tool.Plan, error) {
		shown, err := proposed(w, propose, in)
		return tool.Plan{Display: shown.display, Run: func(ctx context.Context) (tool.Result, error) {
			for _, name := range shown.reveals {
				if err := w.mayRead(ctx, name); err != nil {
					return tool.Result{Display: llm.Display{Summary: "not saved"}}, err
				}
			}
			now, err := proposed(w, propose, in)
			if err == nil {
				if !shown.partial || !patch.SameChange(shown.display.Diff, now.display.Diff) {
					now = shown
				}
				err = w.FS.Apply(ctx, now.changes...)
			}
			if conflict := new(vfs.ConflictError); errors.As(err, &conflict) {
				err = fmt.Errorf("%w. Look at it again, then repeat the call if it is still right", err)
			}
			if err != nil {
				return tool.Result{Display: llm.Display{Summary: "not saved"}}, err
			}
			return w.checked(ctx, now), nil
		}}, err
	}
	return tool.New(def)
}

// refused is a proposal that came to nothing, titled so that the user sees what it was about.
func refused(title string, err error) (proposal, error) {
	return proposal{display: llm.Display{Title: title}}, err
}

// rewriting proposes new text for a file, in the encoding that it has.
func rewriting(name string, encoding vfs.Encoding, before, after string) (proposal, error) {
	data, err := encoding.Encode(after)
	if err != nil {
		return refused(name, fmt.Errorf("%s was not changed: %w. Use another character, or write the whole file, which is then saved as UTF-8", name, err))
	}
	change := patch.Diff(name, before, after)
	return proposal{
		changes: []vfs.Change{{Path: name, Data: data}},
		display: llm.Display{Title: name, Summary: change.Summary(), Diff: change.Diff},
	}, nil
}
