package workspaces

import (
	"context"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// TemplatesName is the workspace of the user's own templates, which can thus be edited, undone and backed up like any file.
const TemplatesName = "templates"

// TemplatesWorkspace returns the workspace of the user's templates, or nil.
func (s *Set) TemplatesWorkspace() *workspace.Workspace {
	for _, ws := range s.Library.List() {
		if strings.EqualFold(ws.Name(), TemplatesName) {
			return ws
		}
	}
	return nil
}

// Templates is the built-in agent templates and the user's.
func (s *Set) Templates() profile.Templates {
	if ws := s.TemplatesWorkspace(); ws != nil {
		return profile.Templates{Own: ws.Tree()}
	}
	return profile.Templates{}
}

// NewWorkspace makes a session of a template, and turns the client to it. Without one it is a plain workspace, which needs no files.
func (s *Set) NewWorkspace(ctx context.Context, client *broadcast.Client, name, template string) (*chat.Chat, string, error) {
	var files []vfs.Change
	if template != "" {
		t, err := s.Templates().Find(template)
		if err == nil {
			files, err = t.Session()
		}
		if err != nil {
			return nil, "", err
		}
	}
	ws, err := s.Library.Add(ctx, name, files...)
	if err != nil {
		return nil, "", err
	}
	c := s.Subscribe(ctx, client, ws.LastShown())
	return c, "Made the workspace " + ws.Name() + " and switched to it." + c.Ledger.Unarmed(), nil
}

// RenameWorkspace names a workspace anew.
func (s *Set) RenameWorkspace(ctx context.Context, ws *workspace.Workspace, name string) error {
	defer s.Changed()
	return s.Library.Rename(ctx, ws.ID(), name)
}

// DeleteWorkspace asks in a chat, then stops all that runs in a workspace and deletes it.
func (s *Set) DeleteWorkspace(ctx context.Context, from *chat.Chat, ws *workspace.Workspace) (string, error) {
	name := ws.Name()
	if !from.Asker.Confirm(ctx, "Delete the workspace "+name+"?", "Its files, chats and undo history go for good. /export backup saves them first.", "DELETE") {
		return "Nothing was deleted.", context.Cause(ctx)
	}
	for _, c := range s.OpenChats(ws) {
		c.Stop(ctx) // all of them first, or one would take the turn that another gives up
	}
	for _, c := range s.OpenChats(ws) {
		c.Close(ctx)
	}
	if err := s.Library.Delete(ctx, ws.ID()); err != nil {
		return "", err
	}
	s.forget(ws, "its workspace was deleted")
	s.rehome(ctx)
	return "Deleted the workspace " + name + ".", nil
}

// Restore adds workspaces from elsewhere, beside those that are there.
func (s *Set) Restore(ctx context.Context, all ...workspace.Contents) ([]*workspace.Workspace, error) {
	first := s.Library.List()[0]
	made, err := s.Library.Restore(ctx, all...)
	if s.Library.List()[0] != first {
		s.forget(first, "a backup took its place")
	}
	s.rehome(ctx)
	return made, err
}

// NewChat starts a chat beside another, and turns the client to it. Files that are guarded there are guarded in it too.
func (s *Set) NewChat(ctx context.Context, client *broadcast.Client, beside *chat.Chat, title string) (*chat.Chat, error) {
	log, err := beside.Workspace.NewChat(ctx, title, beside.Unread())
	if err != nil {
		return nil, err
	}
	return s.Subscribe(ctx, client, log), nil
}

// RenameChat gives a chat another title.
func (s *Set) RenameChat(ctx context.Context, log *workspace.Chat, title string) error {
	defer s.Changed()
	return log.Rename(ctx, title)
}

// DeleteChat asks in a chat, unless there is nothing to lose, then stops another or the same and deletes it.
func (s *Set) DeleteChat(ctx context.Context, from *chat.Chat, log *workspace.Chat) (string, error) {
	title, empty := log.Title(), log.Len() == 0 && !log.Holds(workspace.Draft) && !log.Holds(workspace.Queue)
	const detail = "Its messages go for good. The files stay as they are. /export backup saves it first."
	if !empty && !from.Asker.Confirm(ctx, "Delete the chat “"+title+"”?", detail, "DELETE") {
		return "Nothing was deleted.", context.Cause(ctx)
	}
	if c := s.Opened(log); c != nil {
		c.Close(ctx)
	}
	if err := log.Delete(ctx); err != nil {
		return "", err
	}
	s.mu.Lock()
	delete(s.chats, log)
	s.mu.Unlock()
	s.rehome(ctx)
	return "Deleted the chat “" + title + "”.", nil
}
