package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// exportCommand answers /export. No export writes to storage, so each works when that is full.
func (s *session) exportCommand(ctx context.Context, args string) (string, error) {
	if s.app.host.Page == nil {
		return "", errors.New("there is no browser to download into; run buttercup export ID FILE")
	}
	switch what, rest := firstWord(args); {
	case is(what, "html") && rest != "":
		return s.exportPage(ctx, strings.Trim(rest, `"'`))
	case args == "" || is(args, "zip"):
		return s.exportZip(ctx, "")
	case is(args, "backup"):
		return s.app.exportBackup(ctx)
	}
	return "", errUsage
}

func (s *session) exportZip(ctx context.Context, filename string) (string, error) {
	files, lost := s.ws.Tree().All()
	if len(files) == 0 {
		return "", errors.New("there are no files to export" + leftOut(lost))
	}
	name := archive.Filename(cmp.Or(filename, s.name()), ".zip")
	size, err := s.app.download(ctx, name, "application/zip", func(w io.Writer) error { return archive.WriteZip(w, files) })
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Exported %s as %s (%s).", count(len(files), "file"), name, size) + leftOut(lost), nil
}

func (s *session) exportPage(ctx context.Context, page string) (string, error) {
	out, err := s.exportHTML(ctx, page)
	if err != nil {
		return "", err
	}
	stem := strings.TrimSuffix(path.Base(page), path.Ext(page))
	if stem == "index" {
		stem = s.name()
	}
	name := archive.Filename(stem, ".html")
	size, err := s.app.download(ctx, name, "text/html", func(w io.Writer) error {
		_, err := io.WriteString(w, out.HTML)
		return err
	})
	answer := fmt.Sprintf("Exported %s as %s (%s), which runs by itself. It holds the files that its code names:\n%s", page, name, size, lines(out.Files))
	if len(out.Faulty) > 0 {
		answer += "\nThese pages in it have faults, which their previews show: " + some(out.Faulty) + "."
	}
	return answer, err
}

func (a *App) exportBackup(ctx context.Context) (string, error) {
	var all []archive.Workspace
	var lost []string
	for _, ws := range a.library.List() {
		contents, losses, err := readWorkspace(ws)
		if err != nil {
			return "", err
		}
		all, lost = append(all, archive.Workspace{Name: contents.Name, Files: contents.Files, Messages: contents.Messages}), append(lost, losses...)
	}
	name := "buttercup-backup-" + time.Now().Format(time.DateOnly) + ".zip"
	size, err := a.download(ctx, name, "application/zip", func(w io.Writer) error { return archive.WriteBackup(w, all) })
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Exported %s as %s (%s), with conversations and without keys. Drop it on ButterCup in any browser to restore it.",
		count(len(all), "workspace"), name, size) + leftOut(lost), nil
}

// readWorkspace is ws.Contents, with each loss saying which workspace it is in.
func readWorkspace(ws *workspace.Workspace) (workspace.Contents, []string, error) {
	contents, lost, err := ws.Contents()
	for i := range lost {
		lost[i] = ws.Name() + ": " + lost[i]
	}
	return contents, lost, err
}

func leftOut(lost []string) string {
	if len(lost) == 0 {
		return ""
	}
	return "\nLeft out:\n" + lines(lost)
}

// download hands the user a file, and says how large it is.
func (a *App) download(ctx context.Context, filename, mediaType string, write func(io.Writer) error) (string, error) {
	out := &stoppable{ctx: ctx, yield: a.host.Yield}
	if err := write(out); err != nil {
		return "", err
	}
	_, err := bridge.Ask[any](ctx, a.host.Page, "download", map[string]string{"filename": filename, "mediaType": mediaType}, out.buffer.Bytes())
	return vfs.Size(int64(out.buffer.Len())), err
}

// stoppable is a buffer through which long packing hears STOP.
type stoppable struct {
	ctx    context.Context
	yield  func()
	buffer bytes.Buffer
}

func (s *stoppable) Write(data []byte) (int, error) {
	if s.yield != nil {
		s.yield()
	}
	if s.ctx.Err() != nil {
		return 0, context.Cause(s.ctx)
	}
	return s.buffer.Write(data)
}
