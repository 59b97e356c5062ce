package transfer

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/app/cost"
	"buttercup/wasm/internal/app/session"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/text/phrase"
)

// ExportBackup downloads every workspace with its chats.
func (t Transfer) ExportBackup(ctx context.Context, s *session.Session) (string, error) {
	all, lost, err := ReadAll(t.Library)
	if err != nil {
		return "", err
	}
	backup := make([]archive.Workspace, len(all))
	for i, contents := range all {
		backup[i] = toArchive(contents)
		for _, ws := range t.Library.List() {
			if ws.Name() == contents.Name {
				backup[i].Costs = cost.Export(ws)
			}
		}
	}
	entries, err := archive.BackupEntries(backup)
	if err != nil {
		return "", err
	}
	name := "buttercup-backup-" + time.Now().Format(time.DateOnly) + ".zip"
	size, err := Download(ctx, t.Host, name, "application/zip", func(w io.Writer) error { return s.Toolchain().Zip(ctx, w, entries) })
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Exported %s as %s (%s), with conversations and without keys. Drop it on ButterCup in any browser to restore it.",
		phrase.Count(len(all), "workspace"), name, size) + leftOut(lost), nil
}

// ReadAll reads all that survives of every workspace. Each loss says which workspace it is in.
func ReadAll(library *workspace.Library) (all []workspace.Contents, lost []string, err error) {
	for _, ws := range library.List() {
		contents, losses, err := ws.Contents()
		if err != nil {
			return nil, nil, err
		}
		all = append(all, contents)
		for _, loss := range losses {
			lost = append(lost, ws.Name()+": "+loss)
		}
	}
	return all, lost, nil
}

func toArchive(c workspace.Contents) archive.Workspace {
	ws := archive.Workspace{Name: c.Name, Files: c.Files, Title: c.Chats[0].Title, Messages: c.Chats[0].Messages, Current: c.Shown}
	for _, further := range c.Chats[1:] {
		ws.Chats = append(ws.Chats, archive.Chat(further))
	}
	return ws
}

func fromArchive(ws archive.Workspace) workspace.Contents {
	c := workspace.Contents{Name: ws.Name, Files: ws.Files, Shown: ws.Current}
	for _, each := range ws.AllChats() {
		c.Chats = append(c.Chats, workspace.ChatContents(each))
	}
	return c
}

// restore adds workspaces beside those that are there, but for templates, which join those that are there.
func (t Transfer) restore(ctx context.Context, backup []archive.Workspace) (string, error) {
	into, others := t.TemplatesWorkspace(), backup
	templates := slices.IndexFunc(backup, func(ws archive.Workspace) bool { return into != nil && strings.EqualFold(ws.Name, into.Name()) })
	if templates >= 0 {
		others = slices.Concat(backup[:templates], backup[templates+1:])
	}
	rows, err := t.addWorkspaces(ctx, others)
	if err != nil {
		return "", notImported(err)
	}
	if templates >= 0 {
		row, err := t.mergeTemplates(ctx, into, backup[templates])
		if err != nil {
			return "", fmt.Errorf("restored %s, but not all of the templates. %s", phrase.Count(len(rows), "workspace"), phrase.Sentence(err))
		}
		rows = append(rows, row)
	}
	return "Restored " + phrase.Count(len(rows), "workspace") + ":\n" + phrase.Lines(rows) + "\n/workspace switch NAME opens one.", nil
}

// addWorkspaces adds all or none, and describes each.
func (t Transfer) addWorkspaces(ctx context.Context, backup []archive.Workspace) ([]string, error) {
	all := make([]workspace.Contents, len(backup))
	for i, ws := range backup {
		all[i] = fromArchive(ws)
	}
	made, err := t.Restore(ctx, all...)
	if err != nil {
		return nil, err
	}
	rows := make([]string, len(made))
	for i, ws := range made {
		rows[i] = fmt.Sprintf("%s: %s, %s", ws.Name(), phrase.Count(len(all[i].Files), "file"), phrase.Count(all[i].Messages(), "message"))
		if len(all[i].Chats) > 1 {
			rows[i] += " in " + phrase.Count(len(all[i].Chats), "chat")
		}
		if cost.Import(ctx, ws, backup[i].Costs) != nil {
			rows[i] += ", without the counts for /cost"
		}
		rows[i] += t.Session(ws).Ledger.Unarmed()
	}
	return rows, nil
}
