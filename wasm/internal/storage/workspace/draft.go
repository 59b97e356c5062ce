package workspace

import (
	"slices"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
)

// A draft is a workspace as it will be if the save under way succeeds.
type draft struct {
	store *store.Store
	batch store.Batch

	now        state
	history    history
	rewritten  bool // history is no longer the stored one
	wrote      bool // files were written: they are saved even if the tree is the same, which mends lost objects
	adopted    bool // the change came from the mirror
	checkpoint checkpoint
	unsaved    []llm.Message
}

// advance moves to the next state, opening the undo step that a checkpoint asked for.
func (d *draft) advance(next state) {
	if next == d.now {
		return
	}
	if c := d.checkpoint; c.label != "" && !d.history.merges(c) {
		kept := d.history.Undo[max(len(d.history.Undo)+1-Depth, 0):]
		d.rewrite(history{Undo: append(slices.Clip(kept), mark{Label: c.label, State: d.now})})
	} else if len(d.history.Redo) > 0 {
		d.rewrite(history{Undo: d.history.Undo})
	}
	d.now, d.checkpoint = next, checkpoint{}
}

func (d *draft) rewrite(h history) { d.history, d.rewritten = h, true }

// flush appends the waiting messages, each on its own side of the checkpoint.
func (d *draft) flush() error {
	c, saved := d.checkpoint, d.now
	d.checkpoint = checkpoint{}
	if err := d.extend(saved, d.unsaved[:c.after]); err != nil {
		return err
	}
	d.checkpoint = checkpoint{label: c.label, merging: c.merging}
	if c.after < len(d.unsaved) {
		if err := d.extend(saved, d.unsaved); err != nil {
			return err
		}
	}
	d.unsaved = nil
	return nil
}

// extend advances to a saved state with more messages. It cannot start from d.now, whose objects are not stored yet.
func (d *draft) extend(saved state, messages []llm.Message) error {
	longer, err := saved.Log.append(d.store, &d.batch, messages)
	if err == nil {
		d.advance(state{Tree: saved.Tree, Log: longer})
	}
	return err
}
