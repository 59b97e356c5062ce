package app

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

var errNoRun = errors.New("there is no run to trace yet: the conversation is empty")

func traceCommands() []command {
	return []command{
		{name: "trace", usage: "[FILE]", help: "show what this conversation's agent did, or any agent's trace", run: (*session).traceCommand,
			options: func(s *session) []string { return s.filesEnding(".json", ".jsonl") }},
		{name: "flow", usage: "run FILE [--live | --trace FILE] | save [FILE] | demo", help: "run a flow, make one of the last request, or replay the first look",
			options: (*session).flowOptions, run: (*session).flowCommand},
	}
}

// traceRoutes are the TRACE panel's controls. Those that only read do not wait for a running request.
func (a *App) traceRoutes() bridge.Routes {
	type offer struct {
		Name string
		Size int64
	}
	return bridge.Routes{
		"trace.own": bridge.Query(func(ctx context.Context, _ none) (protocol.Trace, error) {
			shown, _, err := a.active().ownTrace(ctx)
			return shown, err
		}),
		"trace.plan": bridge.Action(func(_ context.Context, in offer) error {
			if err := vfs.CheckSize(in.Name, in.Size); err != nil {
				return fmt.Errorf("%w. In a terminal, buttercup trace summary reads larger ones", err)
			}
			return nil
		}),
		"trace.open": bridge.Upload(func(ctx context.Context, in offer, blobs [][]byte) (protocol.Trace, error) {
			shown, _, err := a.active().viewTrace(ctx, in.Name, blobs...)
			return shown, err
		}),
		"trace.export": bridge.Query(func(ctx context.Context, _ none) (string, error) { return a.active().exportTrace(ctx) }),
	}
}

// filesEnding lists the workspace's files of some types, for completion.
func (s *session) filesEnding(extensions ...string) (paths []string) {
	files, _ := s.ws.Tree().Files() // a damaged folder is named on FILES
	for _, f := range files {
		if slices.Contains(extensions, strings.ToLower(path.Ext(f.Path))) && !strings.HasPrefix(f.Path, ".buttercup/") {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// traceCommand answers /trace.
func (s *session) traceCommand(ctx context.Context, args string) (text string, err error) {
	var shown protocol.Trace
	if args == "" {
		if shown, text, err = s.ownTrace(ctx); err == nil && shown.View == nil {
			err = errNoRun
		}
	} else if name, data, cause := s.readNamed(args); cause != nil {
		err = cause
	} else {
		shown, text, err = s.viewTrace(ctx, name, data)
	}
	if err == nil {
		shown.Reveal = true
		s.emit(shown)
	}
	return text, err
}

// readNamed reads a file whose name the user typed, with or without quotes.
func (s *session) readNamed(typed string) (name string, data []byte, err error) {
	if name, err = vfs.Clean(strings.Trim(typed, `"'`)); err != nil {
		return "", nil, err
	}
	if data, err = fs.ReadFile(s.ws, name); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file %s in this workspace", name)
	}
	return name, data, err
}

func (s *session) viewTrace(ctx context.Context, name string, data ...[]byte) (protocol.Trace, string, error) {
	reply, err := toolchain.Call[toolchain.Traced](ctx, s.toolchain(), toolchain.Job{Route: toolchain.RouteTraceView, Blobs: data})
	if err != nil {
		return protocol.Trace{}, "", fmt.Errorf("%s: %w", name, err)
	}
	return protocol.Trace{Title: name, View: reply.Value.View}, reply.Value.Text, nil
}

func (s *session) ownTrace(ctx context.Context) (shown protocol.Trace, text string, err error) {
	log, err := s.traceLog(0, s.ws.Len())
	if len(log) > 0 {
		shown, text, err = s.viewTrace(ctx, "the conversation", log)
	}
	shown.Title, shown.Own = s.name(), true
	return shown, text, err
}

// traceLog writes a range of the conversation as ButterCup's adapter reads it: one message a line.
func (s *session) traceLog(from, to int) ([]byte, error) {
	messages, err := s.ws.Messages(from, to)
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

func (s *session) exportTrace(ctx context.Context) (string, error) {
	log, err := s.traceLog(0, s.ws.Len())
	switch {
	case err != nil:
		return "", err
	case len(log) == 0:
		return "", errNoRun
	case s.app.host.Page == nil:
		return "", errNoPage
	}
	reply, err := toolchain.Call[any](ctx, s.toolchain(), toolchain.Job{Route: toolchain.RouteTraceATIF, Blobs: [][]byte{log}})
	if err != nil {
		return "", err
	}
	name := archive.Filename(s.name(), ".atif.json")
	size, err := s.app.download(ctx, name, "application/json", func(w io.Writer) error {
		_, err := w.Write(bytes.Join(reply.Blobs, nil))
		return err
	})
	return fmt.Sprintf("Exported the conversation as %s (%s).", name, size), err
}
