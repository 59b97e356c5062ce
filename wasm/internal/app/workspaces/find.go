package workspaces

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/text/phrase"
)

// Find resolves what a client's command names. The ids of a workspace and of its chat, given together, win over any name.
// The client may be nil.
func (s *Set) Find(client *broadcast.Client, where protocol.Where) (*workspace.Chat, error) {
	if where == (protocol.Where{}) && client != nil {
		where = client.Where()
	}
	if gone := s.Library.Replaced(); gone != "" && where.Workspace == gone && where.Chat != "" {
		return s.Library.List()[0].LastShown(), nil // it was sent before the client heard that a backup has taken that place
	}
	ws, err := s.workspaceOf(client, where)
	switch {
	case err != nil:
		return nil, err
	case where.Chat == "":
		return shownIn(ws, client), nil
	}
	if c := ws.Chat(where.Chat); c != nil {
		return c, nil
	}
	return FindChat(ws, where.Chat)
}

func (s *Set) workspaceOf(client *broadcast.Client, where protocol.Where) (*workspace.Workspace, error) {
	all := s.Library.List()
	for _, ws := range all {
		if where.ByID && where.Workspace == ws.ID() {
			return ws, nil
		}
		if where.Chat != "" && ws.Chat(where.Chat) != nil && (where.Workspace == "" || where.Workspace == ws.ID()) {
			return ws, nil // a chat's id is its own in the whole library
		}
	}
	if where.ByID && where.Workspace != "" {
		return nil, fmt.Errorf("there is no workspace %q; it may have been deleted", where.Workspace)
	}
	if where.Workspace != "" {
		return s.FindWorkspace(where.Workspace)
	}
	if client != nil {
		if i := slices.IndexFunc(all, func(ws *workspace.Workspace) bool { return ws.ID() == client.Where().Workspace }); i >= 0 {
			return all[i], nil
		}
	}
	return s.Library.LastShown(), nil
}

func shownIn(ws *workspace.Workspace, client *broadcast.Client) *workspace.Chat {
	if client != nil {
		if c := ws.Chat(client.Where().Chat); c != nil {
			return c
		}
	}
	return ws.LastShown()
}

// pick finds what a person means: a name in any case, or else an id, or else a position. It returns -1 if nothing matches.
func pick(ref string, names, ids []string) int {
	ref = workspace.Tidy(ref)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, ref) }); i >= 0 {
		return i
	}
	if i := slices.Index(ids, ref); i >= 0 {
		return i
	}
	if n, err := strconv.Atoi(ref); err == nil && n >= 1 && n <= len(ids) {
		return n - 1
	}
	return -1
}

// FindWorkspace takes a name in any case, an id, or a position in the list.
func (s *Set) FindWorkspace(ref string) (*workspace.Workspace, error) {
	all := s.Library.List()
	var names, ids []string
	for _, ws := range all {
		names, ids = append(names, ws.Name()), append(ids, ws.ID())
	}
	if i := pick(ref, names, ids); i >= 0 {
		return all[i], nil
	}
	return nil, fmt.Errorf("there is no workspace %q. There are:\n%s", ref, s.ListWorkspaces(nil))
}

// ListWorkspaces numbers the workspaces, and marks one of them, which may be nil.
func (s *Set) ListWorkspaces(active *workspace.Workspace) string {
	var rows []string
	for i, ws := range s.Library.List() {
		row := fmt.Sprintf("%d. %s (%s)", i+1, ws.Name(), ws.ID())
		if ws == active {
			row += ", active"
		}
		rows = append(rows, row)
	}
	return phrase.Lines(rows)
}

// FindChat takes a title in any case, an id, or a position in the list. A title that several have is refused.
func FindChat(ws *workspace.Workspace, ref string) (*workspace.Chat, error) {
	all := ws.Chats()
	var titles, ids []string
	for _, c := range all {
		titles, ids = append(titles, c.Title()), append(ids, c.ID())
	}
	i, err := PickChat(ws.Name(), ref, titles, ids)
	if err != nil {
		return nil, err
	}
	return all[i], nil
}

// PickChat is FindChat for the titles and the ids of a workspace that is not open. It returns an index.
func PickChat(workspace, ref string, titles, ids []string) (int, error) {
	rows := make([]string, len(ids))
	for i, id := range ids {
		rows[i] = fmt.Sprintf("%d. %s (%s)", i+1, titles[i], id)
	}
	i := pick(ref, titles, ids)
	switch {
	case i < 0:
		return 0, fmt.Errorf("there is no chat %q in %s. There are:\n%s", ref, workspace, phrase.Lines(rows))
	case pick(ref, titles[i+1:], nil) >= 0:
		return 0, fmt.Errorf("several chats are called %q; give the position or the id of one:\n%s", ref, phrase.Lines(rows))
	}
	return i, nil
}
