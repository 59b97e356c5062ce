package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// Depth is how many steps can be undone.
const Depth = 25

// Step is one step of undo: the files and the length of the conversation, before it and after it.
type Step struct {
	Label         string
	Before, After vfs.Tree
	From, To      int
	// Kept lists, for Undo, the step's files that stay as they are, because they were changed from outside since.
	Kept []string
}

// A checkpoint is an undo step that has been asked for and has changed nothing yet.
type checkpoint struct {
	label   string
	merging bool
	after   int // how many unsaved messages came before it
}

// history is stored as one object. Each list has its next step last.
type history struct {
	Undo []mark `json:"undo,omitempty"`
	Redo []mark `json:"redo,omitempty"`
}

// A mark is the state that undoing or redoing a step leads to.
type mark struct {
	Label string `json:"label"`
	State state  `json:"state"`
	// Kept are files that the step changed, and that Adopt has changed since.
	Kept []string `json:"kept,omitempty"`
}

func (h history) merges(c checkpoint) bool { return c.merging && lastLabel(h.Undo) == c.label }

func lastLabel(marks []mark) string {
	if len(marks) == 0 {
		return ""
	}
	return marks[len(marks)-1].Label
}

func (h history) put(batch *store.Batch) (store.ID, error) {
	var links []store.ID
	for _, m := range slices.Concat(h.Undo, h.Redo) {
		links = append(links, m.State.Tree, m.State.Log.ID)
	}
	if links == nil {
		return store.ID{}, nil
	}
	data, err := json.Marshal(h)
	return batch.Put(store.Object{Data: data, Links: links}), err
}

// loadHistory takes a damaged history for an empty one, so that damage never blocks a write.
func loadHistory(s *store.Store, id store.ID) (history, error) {
	if id.IsZero() {
		return history{}, nil
	}
	found, err := store.Decode(s, decodeJSON[history], id)
	if err != nil || found[0] == nil {
		return history{}, err
	}
	return *found[0], nil
}

func decodeJSON[T any](o *store.Object) *T {
	value := new(T)
	if json.Unmarshal(o.Data, value) != nil {
		return nil
	}
	return value
}

// Checkpoint makes the next change open an undo step with this label. Changes
// belong to that step until the next Checkpoint. If nothing changes there is no step.
func (w *Workspace) Checkpoint(label string) { w.mark(checkpoint{label: label}) }

// CheckpointMerging is Checkpoint, but goes on with the last step if that has the
// same label, so that work which recurs does not push the user's own steps out of reach.
func (w *Workspace) CheckpointMerging(label string) { w.mark(checkpoint{label: label, merging: true}) }

func (w *Workspace) mark(c checkpoint) {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	c.after = len(w.unsaved)
	w.checkpoint = c
}

// history is for showing. A failure to read it is reported by the change that needs it.
func (w *Workspace) history() (history, state) {
	saved := w.saved()
	h, _ := loadHistory(w.library.store, saved.History)
	return h, saved.Now
}

// UndoLabel names the step that Undo would take back, or is "" if there is none.
func (w *Workspace) UndoLabel() string {
	h, _ := w.history()
	return lastLabel(h.Undo)
}

// RedoLabel names the step that Redo would bring back, or is "" if there is none.
func (w *Workspace) RedoLabel() string {
	h, _ := w.history()
	return lastLabel(h.Redo)
}

// Steps lists what can be undone, oldest first.
func (w *Workspace) Steps() []Step {
	h, after := w.history()
	steps := make([]Step, len(h.Undo))
	for i, m := range slices.Backward(h.Undo) {
		steps[i], after = w.step(m.Label, m.State, after), m.State
	}
	return steps
}

func (w *Workspace) step(label string, before, after state) Step {
	s := w.library.store
	return Step{Label: label, Before: vfs.At(s, before.Tree), After: vfs.At(s, after.Tree), From: before.Log.Len, To: after.Log.Len}
}

// Undo takes back the last step, files and conversation together, and returns it.
func (w *Workspace) Undo(ctx context.Context) (step Step, err error) {
	err = w.travel(ctx, func(h *history, now state) (state, error) {
		if len(h.Undo) == 0 {
			return now, errors.New("there is nothing to undo")
		}
		to := shift(&h.Undo, &h.Redo, now)
		step = w.step(to.Label, to.State, now)
		step.Kept = to.Kept
		return to.State, nil
	})
	return step, err
}

// Redo brings back the step that was last undone, and returns it. Any other change ends that chance.
func (w *Workspace) Redo(ctx context.Context) (step Step, err error) {
	err = w.travel(ctx, func(h *history, now state) (state, error) {
		if len(h.Redo) == 0 {
			return now, errors.New("there is nothing to redo")
		}
		to := shift(&h.Redo, &h.Undo, now)
		step = w.step(to.Label, now, to.State)
		return to.State, nil
	})
	return step, err
}

// shift takes the last mark off one list, and leaves the way back to now on the other.
func shift(from, to *[]mark, now state) mark {
	last := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(slices.Clip(*to), mark{Label: last.Label, State: now})
	return last
}

func (w *Workspace) travel(ctx context.Context, move func(*history, state) (state, error)) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	// Messages that wait must be saved with it, or they would end up after the wrong state.
	return w.change(ctx, len(w.unsaved) == 0, func(d *draft) (err error) {
		d.now, err = move(&d.history, d.now)
		d.rewritten, d.checkpoint = true, checkpoint{}
		return err
	})
}

// Forget drops the undo history, so that the space which only it holds can be collected.
func (w *Workspace) Forget(ctx context.Context) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	return w.change(ctx, true, func(d *draft) error {
		d.rewrite(history{})
		return nil
	})
}
