package handler

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/eval/trace/adapter"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

func serveTraces(mux *http.ServeMux, core bridge.Handler) {
	mux.Handle("POST "+toolchain.RouteTraceView, route(core, viewTrace))
	mux.Handle("POST "+toolchain.RouteTraceATIF, route(core, exportTrace))
	mux.Handle("POST "+toolchain.RouteFlowPlan, route(core, planFlow))
	mux.Handle("POST "+toolchain.RouteFlowGrade, route(core, gradeFlow))
	mux.Handle("POST "+toolchain.RouteFlowDraft, route(core, draftFlow))
}

// traceIn gives the bytes of the trace that came with a request, unpacked, and makes room to decode them:
// past the memory limit that an instance has in a tab, the collector would run without pause.
func traceIn(blobs [][]byte) ([]byte, error) {
	const decodedSize = 16 // times that of the JSON
	if len(blobs) == 0 {
		return nil, nil
	}
	data, err := adapter.Unpack(blobs[0], vfs.MaxFileSize)
	debug.SetMemoryLimit(max(debug.SetMemoryLimit(-1), decodedSize*int64(len(data))))
	return data, err
}

func readTrace(blobs [][]byte) (*trace.Trace, error) {
	data, err := traceIn(blobs)
	if err != nil {
		return nil, err
	}
	return adapter.BuiltIn().Ingest(data, adapter.Options{})
}

func viewTrace(_ context.Context, req request[any]) (reply toolchain.Reply[toolchain.Traced], err error) {
	t, err := readTrace(req.Blobs)
	if err != nil {
		return reply, err
	}
	view := t.View()
	reply.Value.Text = view.Text
	reply.Value.View, err = json.Marshal(view)
	return reply, err
}

func exportTrace(_ context.Context, req request[any]) (reply toolchain.Reply[any], err error) {
	t, err := readTrace(req.Blobs)
	if err != nil {
		return reply, err
	}
	data, err := t.ATIF()
	reply.Blobs = [][]byte{data}
	return reply, err
}

func flowIn(in toolchain.FlowRequest) (*flow.Flow, error) {
	if in.FirstLook {
		return flow.Parse([]byte(flow.FirstLook))
	}
	return flow.Parse(in.Source)
}

func planFlow(_ context.Context, req request[toolchain.FlowRequest]) (reply toolchain.Reply[toolchain.FlowPlan], err error) {
	f, err := flowIn(req.Args)
	if err != nil {
		return reply, err
	}
	reply.Value, err = f.Plan(req.Args.Mode, req.Host)
	return reply, err
}

func gradeFlow(_ context.Context, req request[toolchain.FlowRequest]) (reply toolchain.Reply[toolchain.Traced], err error) {
	f, err := flowIn(req.Args)
	if err != nil {
		return reply, err
	}
	run := flow.Run{Mode: req.Args.Mode, Fault: req.Args.Fault, Agent: req.Args.Agent, Tools: req.Args.Tools}
	if run.Mode != toolchain.FlowSaved {
		run.Files = req.Host
	}
	data, err := traceIn(req.Blobs)
	if err != nil {
		return reply, fmt.Errorf("the trace cannot be read: %w", err)
	}
	if run.Trace, err = f.Read(data); err != nil {
		return reply, err
	}
	report := f.Grade(run)
	view, errView := json.Marshal(run.Trace.View(report.Hints()...))
	checks, errChecks := json.Marshal(report.Checks)
	reply.Value = toolchain.Traced{View: view, Checks: checks, Text: report.String(), Failed: !report.Passed()}
	return reply, errors.Join(errView, errChecks)
}

func draftFlow(_ context.Context, req request[toolchain.FlowOutcome]) (reply toolchain.Reply[toolchain.FlowDraft], err error) {
	log, err := traceIn(req.Blobs)
	if err == nil {
		reply.Value, err = flow.Draft(log, req.Host, req.Args)
	}
	return reply, err
}
