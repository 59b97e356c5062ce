// Package sandbox runs the agent's code in frames of an opaque origin, and
// turns what happens there into reports that a model can act on.
//
// Everything that a frame sends is the word of untrusted code. It can ask for
// workspace files, for the model (once the user allows it) and for nothing else.
package sandbox

import (
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/storage/vfs"
)

// Sandbox is one workspace's way into the page's frames. It is a Runner.
type Sandbox struct {
	Page    bridge.Page
	Files   vfs.FS
	Network fetch.Policy
	// Relay answers for the model. Where it is nil, sandboxed code has no model.
	Relay *Relay
}

// Note is one thing that happened inside a frame.
type Note struct {
	// Kind is log, warn, error or uncaught (console and exceptions); dialog;
	// blocked or unreachable (Text is a URL); started; or one of a preview's:
	// open and route (Text is a URL), back, left, storage, empty, filled, person, typed, asking, answered.
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	Stack string `json:"stack"`
	// Depth is a route note's: how many of the frame's history entries lie before this one.
	Depth int `json:"depth"`
	// Area and Items are a storage note's: one area's whole contents.
	Area  string            `json:"area"`
	Items map[string]string `json:"items"`
}
