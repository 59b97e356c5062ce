// Package evaluation shows what an agent did, as a trace, and tests that it does it again, with a flow.
// The reading and the grading are the toolchain's, which keeps them out of the core.
package evaluation

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/transfer"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// ErrNoRun is the error of tracing an empty conversation.
var ErrNoRun = errors.New("there is no run to trace yet: the conversation is empty")

// Plan refuses a trace that is too large for a tab, before it is read.
func Plan(_ context.Context, _ *chat.Chat, in protocol.PlanTrace) error {
	if err := vfs.CheckSize(in.Name, in.Size); err != nil {
		return fmt.Errorf("%w. In a terminal, buttercup trace summary reads larger ones", err)
	}
	return nil
}

// ReadNamed reads a file whose name the user typed, with or without quotes.
func ReadNamed(c *chat.Chat, typed string) (name string, data []byte, err error) {
	if name, err = vfs.Clean(strings.Trim(typed, `"'`)); err != nil {
		return "", nil, err
	}
	if data, err = fs.ReadFile(c.Workspace, name); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file %s in this workspace", name)
	}
	return name, data, err
}

// View reads any agent's trace, for the panel and as text.
func View(ctx context.Context, c *chat.Chat, name string, data ...[]byte) (protocol.Trace, string, error) {
	reply, err := toolchain.Call[toolchain.Traced](ctx, c.Toolchain(), toolchain.Job{Route: toolchain.RouteTraceView, Blobs: data})
	if err != nil {
		return protocol.Trace{}, "", fmt.Errorf("%s: %w", name, err)
	}
	return protocol.Trace{Title: name, View: reply.Value.View}, reply.Value.Text, nil
}

// ViewOwn is View for the chat's own conversation. An empty one has no view.
func ViewOwn(ctx context.Context, c *chat.Chat) (shown protocol.Trace, text string, err error) {
	log, err := traceLog(c.Log, 0, c.Log.Len())
	if len(log) > 0 {
		shown, text, err = View(ctx, c, "the conversation", log)
	}
	shown.Title, shown.Own = c.Name(), true
	return shown, text, err
}

// traceLog writes a range of the conversation as ButterCup's adapter reads it: one message a line.
func traceLog(c *workspace.Chat, from, to int) ([]byte, error) {
	messages, err := c.Messages(from, to)
	if err != nil {
		return nil, err
	}
	var log bytes.Buffer
	encoder := json.NewEncoder(&log)
	for _, m := range messages {
		if err := encoder.Encode(forTrace(m)); err != nil {
			return nil, err
		}
	}
	return log.Bytes(), nil
}

// forTrace copies a message without what is large and no part of a trace: pictures' bytes, diffs, vendors' signatures.
func forTrace(m llm.Message) llm.Message {
	m.Parts = slices.Clone(m.Parts)
	for i := range m.Parts {
		p := &m.Parts[i]
		if p.Image, p.Replay = nil, nil; p.Result != nil {
			result := *p.Result
			result.Images, result.Display = nil, llm.Display{}
			for _, step := range p.Result.Display.Steps {
				result.Display.Steps = append(result.Display.Steps, forTrace(step))
			}
			p.Result = &result
		}
	}
	return m
}

// Export downloads the chat's trace as ATIF.
func Export(ctx context.Context, c *chat.Chat, _ protocol.ExportTrace) (string, error) {
	log, err := traceLog(c.Log, 0, c.Log.Len())
	switch {
	case err != nil:
		return "", err
	case len(log) == 0:
		return "", ErrNoRun
	}
	reply, err := toolchain.Call[any](ctx, c.Toolchain(), toolchain.Job{Route: toolchain.RouteTraceATIF, Blobs: [][]byte{log}})
	if err != nil {
		return "", err
	}
	name := archive.Filename(c.Name(), ".atif.json")
	size, err := transfer.Download(ctx, c.Host, name, "application/json", func(w io.Writer) error {
		_, err := w.Write(bytes.Join(reply.Blobs, nil))
		return err
	})
	return fmt.Sprintf("Exported the conversation as %s (%s).", name, size), err
}
