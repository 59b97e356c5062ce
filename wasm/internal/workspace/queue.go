package workspace

import "buttercup/wasm/internal/llm"

// Queue adds a message to the conversation without saving it. It goes with the next save, which an empty Append
// forces. The function that is returned reports whether it is still waiting.
func (w *Workspace) Queue(m llm.Message) (waiting func() bool) {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	w.unsaved = append(w.unsaved, m)
	index := w.entry.Now.Log.Len + len(w.unsaved) - 1
	return func() bool { return w.saved().Now.Log.Len <= index }
}
