// Package toolbox holds the built-in tools. A description is sent with every
// request, so it is brief; an error is read once, so it says how to do better.
package toolbox

import (
	"context"
	"fmt"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

// Workspace is what the tools know of a session. Each func but Fit may be nil.
type Workspace struct {
	FS vfs.FS
	// Fit scales a picture for the model.
	Fit picture.Fitter
	// ReadDocument gives the text of a PDF, a workbook or a Word document.
	ReadDocument func(ctx context.Context, data []byte) (string, error)
	// Check is toolchain.Client.Check, for the files that a write or a move has just touched.
	Check func(ctx context.Context, files vfs.FS, paths ...string) ([]toolchain.Finding, error)
	// Limit is the most that one result may hold.
	Limit func() (lines, bytes int)
	// Yield is called often by long work, so that a host with one thread hears STOP.
	Yield func()
	// Unseen gives a test of whether a file holds a change of the user's that the model has not read.
	// Making the test reads the conversation, so one serves for many files.
	Unseen func() func(path string) bool
	// Saw is told of each file that the model has read.
	Saw func(path string)
	// Strict reports whether the recoveries for small models are off.
	Strict func() bool
	// MayReadSecret is called before the model can learn what a secrets file (vfs.IsSecret) holds, and may ask the user.
	// An error refuses.
	MayReadSecret func(ctx context.Context, path string) error
	// Editor is nil unless the user has the files open in one.
	Editor Editor

	// remarks gathers what one call has to say beside its result: see snapshot.
	remarks *[]string
}

// Files returns read, list, glob, grep, write, edit, delete and move.
func Files(w Workspace) []tool.Tool {
	return []tool.Tool{readTool(w), listTool(w), globTool(w), grepTool(w), writeTool(w), editTool(w), deleteTool(w), moveTool(w)}
}

func (w Workspace) strict() bool { return w.Strict != nil && w.Strict() }

func (w Workspace) unseen(name string) bool { return w.Unseen != nil && w.Unseen()(name) }

// yield lets STOP be heard, and returns an error if it was.
func (w Workspace) yield(ctx context.Context) error {
	if w.Yield != nil {
		w.Yield()
	}
	return ctx.Err()
}

func (w Workspace) remark(format string, args ...any) {
	*w.remarks = append(*w.remarks, "["+fmt.Sprintf(format, args...)+"]\n")
}

// remarked is the call's remarks so far, a line each.
func (w Workspace) remarked() string { return strings.Join(*w.remarks, "") }
