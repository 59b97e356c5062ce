package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/tools/patch"
)

const (
	// requestLabel starts the label of a request's undo step.
	requestLabel = "the request "
	// Past these, a change is listed without its diff.
	mostDiffs       = 50
	largestDiffFile = 256 << 10
)

// changesItem shows what one request did to the files, after the message before index after.
type changesItem struct {
	protocol.Item
	after int
}

// revert names one file as it was before a request, and as that request left it.
type revert struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func (a *App) changeRoutes() bridge.Routes {
	return bridge.Routes{"files.revert": bridge.Action(func(ctx context.Context, in revert) error { return a.active().revert(ctx, in) })}
}

// changeItems draws the requests that ended within a range of the log. They come
// from the undo list, so they outlive a reload and cost nothing to keep.
func (s *session) changeItems(from, to int) []changesItem {
	var items []changesItem
	for _, step := range s.ws.Steps() {
		if step.To < step.From {
			items = nil // the conversation was cleared, and its indexes count afresh
		}
		if !strings.HasPrefix(step.Label, requestLabel) || step.To < from || step.To > to {
			continue
		}
		item := protocol.Item{ID: fmt.Sprintf("changes%d", step.From), Kind: "changes"}
		diff := difference(step.Before, step.After)
		step.Before.Preload(diff[:min(len(diff), mostDiffs)], largestDiffFile)
		step.After.Preload(diff[:min(len(diff), mostDiffs)], largestDiffFile)
		for i, d := range diff {
			item.Changes = append(item.Changes, change(step, d, i < mostDiffs))
		}
		if len(item.Changes) > 0 {
			item.Text = count(len(item.Changes), "file") + " changed"
			items = append(items, changesItem{Item: item, after: step.To})
		}
	}
	return items
}

func change(step workspace.Step, d vfs.Difference, withDiff bool) protocol.Change {
	c := protocol.Change{Path: d.Path, Kind: string(d.Kind), Revert: &protocol.Action{
		Label: "REVERT", Command: "files.revert",
		Args: revert{Path: d.Path, Before: step.Before.ID().String(), After: step.After.Version(d.Path)},
	}}
	if d.Kind == vfs.Modified {
		c.Kind = "changed"
	}
	if !withDiff {
		return c
	}
	before, okBefore := smallText(step.Before, d.Path)
	after, okAfter := smallText(step.After, d.Path)
	if okBefore && okAfter {
		diff := patch.Diff(d.Path, before, after)
		c.Diff, c.Summary = diff.Diff, diff.Summary()
	}
	return c
}

// smallText reads a file for a diff. One that is not there is empty.
func smallText(tree vfs.Tree, path string) (string, bool) {
	if tree.Version(path) == "" {
		return "", true
	}
	if info, err := tree.Stat(path); err != nil || info.Size() > largestDiffFile {
		return "", false
	}
	data, err := fs.ReadFile(tree, path)
	if err != nil {
		return "", false
	}
	text, err := vfs.Text(data)
	return text, err == nil
}

func (s *session) revert(ctx context.Context, in revert) (err error) {
	steps := s.ws.Steps()
	i := slices.IndexFunc(steps, func(step workspace.Step) bool { return step.Before.ID().String() == in.Before })
	if i < 0 {
		return errors.New("that request is no longer in the undo history")
	}
	old, now := steps[i].Before, s.ws.Tree().Version(in.Path)
	if now == old.Version(in.Path) {
		return fmt.Errorf("%s is already as it was before that request", in.Path)
	}
	if now != in.After && !s.confirm(ctx, "Revert "+in.Path+"?", "It has changed again since that request, and those changes go too. /undo brings them back.", "REVERT ANYWAY") {
		return nil
	}
	back := vfs.Change{Path: in.Path, Remove: old.Version(in.Path) == ""}
	if !back.Remove {
		if back.Data, err = fs.ReadFile(old, in.Path); err != nil {
			return err
		}
	}
	return s.changeFiles(ctx, "the revert of "+in.Path, true, s.disarmRevived, []vfs.Change{back})
}
