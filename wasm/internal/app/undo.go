package app

import (
	"context"
	"io/fs"
	"strings"
	"time"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

func (s *session) undo(ctx context.Context, _ string) (string, error) {
	if s.ws.UndoLabel() == "" {
		return "There is nothing to undo.", nil
	}
	s.holdCards(time.Now().Add(redoGrace))
	answer, err := s.travel(ctx, "Undid ", s.ws.Undo)
	if _, _, scheduled := s.nextCard(); scheduled && s.app.host.Page != nil {
		answer += " A task's run would end the chance to /redo, so tasks wait for ten minutes."
	}
	return answer, err
}

func (s *session) redo(ctx context.Context, _ string) (string, error) {
	if s.ws.RedoLabel() == "" {
		return "There is nothing to redo.", nil
	}
	return s.travel(ctx, "Redid ", s.ws.Redo)
}

// travel moves along the undo list, and says what that changed.
func (s *session) travel(ctx context.Context, verb string, move func(context.Context) (workspace.Step, error)) (string, error) {
	tree, length := s.ws.Tree(), s.ws.Len()
	step, err := move(ctx)
	if err != nil {
		return "", err
	}
	s.edits.take()
	s.disarmRevived(ctx, tree)
	s.showConversation()

	var changes []string
	if diff := difference(tree, s.ws.Tree()); len(diff) > 0 {
		changes = append(changes, describe(diff))
	}
	if n := s.ws.Len() - length; n > 0 {
		changes = append(changes, "brought back "+count(n, "message"))
	} else if n < 0 {
		changes = append(changes, "removed "+count(-n, "message"))
	}
	if len(changes) == 0 {
		return verb + step.Label + "." + keptOutside(step), nil
	}
	return verb + step.Label + ": " + strings.Join(changes, "; ") + "." + keptOutside(step), nil
}

// clear answers /clear.
func (s *session) clear(ctx context.Context, _ string) (string, error) {
	unseen := s.unseen()
	s.ws.Checkpoint("/clear")
	if err := s.ws.Clear(ctx); err != nil {
		return "", err
	}
	s.carryOver(ctx, unseen)
	s.showConversation()
	return "Cleared the conversation; the files are untouched. /undo brings it back.", nil
}

// wipe answers /wipe.
func (s *session) wipe(ctx context.Context, _ string) (string, error) {
	if !s.confirm(ctx, "Wipe "+s.name()+"?", "This empties the conversation and removes every file outside .buttercup/. /undo brings them back.", "WIPE") {
		return "Nothing was wiped.", context.Cause(ctx)
	}
	before := s.ws.Tree()
	entries, err := fs.ReadDir(before, ".")
	if err != nil {
		return "", err
	}
	var changes []vfs.Change
	for _, entry := range entries {
		if entry.Name() != profile.Folder {
			changes = append(changes, vfs.Change{Path: entry.Name(), Remove: true})
		}
	}
	s.ws.Checkpoint("/wipe")
	if err := s.ws.Apply(ctx, changes...); err != nil {
		return "", err
	}
	if err := s.ws.Clear(ctx); err != nil {
		return "", err
	}
	s.edits.take()
	s.showConversation()
	return "Cleared the conversation and removed " + count(len(difference(before, s.ws.Tree())), "file") + ". /undo brings them back.", nil
}
