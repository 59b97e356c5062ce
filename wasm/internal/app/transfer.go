package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// upload names the blobs that come with it, and what the page did not read.
type upload struct{ Paths, Skipped []string }

func (u upload) files(blobs [][]byte) ([]vfs.Change, error) {
	if len(u.Paths) != len(blobs) {
		return nil, errors.New("each path needs its content")
	}
	files := make([]vfs.Change, len(blobs))
	for i, path := range u.Paths {
		files[i] = vfs.Change{Path: path, Data: blobs[i]}
	}
	return files, nil
}

func (a *App) addTransferRoutes(routes bridge.Routes) {
	routes["files.plan"] = bridge.Query(planImport)
	routes["files.import"] = bridge.Upload(a.importDrop)
	routes["files.write"] = bridge.Upload(a.importExactly)
	routes["export"] = bridge.Query(func(ctx context.Context, in struct{ What string }) (protocol.Done, error) {
		s := a.active() // an export reads a snapshot, so it need not wait for a running request
		return s.report(s.exportCommand(ctx, in.What)), nil
	})
}

// report puts the outcome of a control in the transcript, where a slash command's would be.
func (s *session) report(answer string, err error) protocol.Done {
	if s = s.app.active(); err != nil {
		s.fail(err)
		return protocol.Done{Text: sentence(err)}
	}
	s.emit(s.app.item("command", answer))
	return protocol.Done{OK: true, Text: answer}
}

func notImported(err error) error { return fmt.Errorf("nothing was imported. %s", sentence(err)) }

type importPlan struct {
	Take    []int    `json:"take"`
	Skipped []string `json:"skipped"`
}

func planImport(_ context.Context, in struct{ Files []archive.Offer }) (plan importPlan, err error) {
	if plan.Take, plan.Skipped, err = archive.Plan(in.Files); err != nil {
		return plan, errors.New(sentence(notImported(err)))
	}
	return plan, nil
}

// importDrop takes what the user dropped or picked: files, folders, ZIPs or a backup.
func (a *App) importDrop(ctx context.Context, u upload, blobs [][]byte) (protocol.Done, error) {
	s := a.active()
	dropped, err := u.files(blobs)
	if err != nil {
		return protocol.Done{}, err
	}
	in, err := archive.Unpack(dropped)
	if err != nil {
		return s.report("", notImported(err)), nil
	}
	in.Skipped = append(u.Skipped, in.Skipped...)
	answer, err := s.bringIn(ctx, in)
	if err != nil {
		err = notImported(err)
	}
	return s.report(answer, err), nil
}

// importExactly serves scripts: each path is written as given, with nothing skipped or unpacked.
func (a *App) importExactly(ctx context.Context, u upload, blobs [][]byte) (any, error) {
	files, err := u.files(blobs)
	if err == nil {
		err = archive.Check(files)
	}
	if err == nil {
		_, err = a.active().bringIn(ctx, archive.Import{Files: files})
	}
	return nil, err
}

// bringIn saves an import, whole or not at all, and says what came of it. Every way in ends here.
func (s *session) bringIn(ctx context.Context, in archive.Import) (answer string, err error) {
	if len(in.Workspaces) > 0 {
		answer, err = s.app.restore(ctx, in.Workspaces)
	} else {
		answer, err = s.addFiles(ctx, in.Files)
	}
	if err != nil {
		return "", err
	}
	if len(in.Skipped) > 0 {
		answer += "\nSkipped " + some(in.Skipped) + "."
	}
	return strings.Join(append([]string{answer}, in.Remarks...), "\n"), nil
}

func (s *session) addFiles(ctx context.Context, files []vfs.Change) (string, error) {
	if len(files) == 0 {
		return "There were no files to import.", nil
	}
	before, what := s.ws.Tree(), count(len(files), "file")
	if err := s.byUser(ctx, "the import of "+what, files...); err != nil {
		return "", err
	}
	diff := difference(before, s.ws.Tree())
	if len(diff) == 0 {
		return "Imported " + what + ", and nothing changed: the workspace had the same already.", nil
	}
	return fmt.Sprintf("Imported %s (%s): %s. /undo takes it back.", what, vfs.Size(totalSize(files)), describe(diff)) + agentChanged(diff) + s.waitingCards(), nil
}

// agentChanged warns that an import has changed who the agent is, or is empty.
func agentChanged(diff []vfs.Difference) string {
	for _, d := range diff {
		if folder, _ := path.Split(d.Path); folder == profile.Folder+"/" {
			return "\nThat includes the agent's own files, so its instructions and its tools may have changed: see PROMPT and TOOLS."
		}
	}
	return ""
}

// restore adds workspaces beside those that are there.
func (a *App) restore(ctx context.Context, all []archive.Workspace) (string, error) {
	contents := make([]workspace.Contents, len(all))
	for i, ws := range all {
		contents[i] = workspace.Contents{Name: ws.Name, Files: ws.Files, Messages: ws.Messages}
	}
	leaving := a.active()
	made, err := a.library.Restore(ctx, contents...)
	if err != nil {
		return "", err
	}
	a.turnFrom(leaving)
	a.showWorkspaces()
	rows := make([]string, len(made))
	for i, ws := range made {
		rows[i] = fmt.Sprintf("%s: %s, %s", ws.Name(), count(len(all[i].Files), "file"), count(len(all[i].Messages), "message")) + a.session(ws).waitingCards()
	}
	return "Restored " + count(len(made), "workspace") + ":\n" + lines(rows) + "\n/workspace switch NAME opens one.", nil
}

func totalSize(files []vfs.Change) (bytes int64) {
	for _, f := range files {
		bytes += int64(len(f.Data))
	}
	return bytes
}

// some lists the first of many names.
func some(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
