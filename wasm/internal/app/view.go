package app

import (
	"context"
	"slices"

	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/toolbox"
)

// pageSize is how many messages are drawn at a time, so that a long conversation opens as fast as a short one.
const pageSize = 100

func (a *App) viewRoutes() bridge.Routes {
	return bridge.Routes{
		"transcript.earlier": bridge.Query(func(_ context.Context, in struct{ Before int }) (protocol.Transcript, error) {
			page, _, err := a.active().page(in.Before)
			return page, err
		}),
	}
}

// show draws the whole session, for a host that has just turned to it.
func (s *session) show() {
	s.app.showWorkspaces()
	// The listing reads each level of folders at once, and so spares what follows many small reads.
	files, err := s.ws.Tree().Files()
	all := protocol.Files{Reset: true}
	for _, f := range files {
		all.Put = append(all.Put, protocol.File{Path: f.Path, Size: f.Size()})
	}
	s.emit(all)
	s.showConversation()
	s.showTools()
	if err != nil {
		s.fail(err)
	}
	s.app.showLamp()
}

func (s *session) showConversation() {
	page, messages, err := s.page(s.ws.Len())
	s.emit(page)
	s.live.Redraw()
	if err != nil {
		s.fail(err)
	}
	s.emit(protocol.Todos{Items: lastPlan(messages)})
	s.measure()
}

// page draws the messages that come before an index, never parting a call from its result.
func (s *session) page(before int) (protocol.Transcript, []llm.Message, error) {
	before = min(max(before, 0), s.ws.Len())
	for ; before < s.ws.Len(); before++ {
		if next, err := s.ws.Messages(before, before+1); err != nil || next[0].Role != llm.Tool {
			break
		}
	}
	from := max(before-pageSize, 0)
	messages, err := s.ws.Messages(from, before)
	for err == nil && from > 0 && messages[0].Role == llm.Tool {
		from--
		messages, err = s.ws.Messages(from, before)
	}
	page := protocol.Transcript{Items: []protocol.Item{}, Earlier: from}
	if err != nil {
		return page, nil, err
	}
	at := from
	for _, changes := range s.changeItems(from+1, before) {
		page.Items = append(page.Items, transcript.Items(at, messages[at-from:changes.after-from])...)
		page.Items, at = append(page.Items, changes.Item), changes.after
	}
	page.Items = append(page.Items, transcript.Items(at, messages[at-from:])...)
	return page, messages, nil
}

// lastPlan finds the newest plan in the conversation, which is the only place where it is kept.
func lastPlan(messages []llm.Message) []protocol.Todo {
	for _, m := range slices.Backward(messages) {
		if plan, ok := toolbox.PlanOf(m); ok {
			return plan
		}
	}
	return []protocol.Todo{}
}

func (s *session) showFileChanges(before, after vfs.Tree) {
	var update protocol.Files
	for _, d := range difference(before, after) {
		if d.Kind == vfs.Removed {
			update.Removed = append(update.Removed, d.Path)
		} else if info, err := after.Stat(d.Path); err == nil {
			update.Put = append(update.Put, protocol.File{Path: d.Path, Size: info.Size()})
		}
	}
	if len(update.Put)+len(update.Removed) > 0 {
		s.emit(update)
	}
}

// difference is what can be told of two trees. A damaged folder is named when the files are listed, not at every change.
func difference(before, after vfs.Tree) []vfs.Difference {
	diff, _ := vfs.Diff(before, after)
	return diff
}
