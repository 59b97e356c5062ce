package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/patch"
	"buttercup/wasm/internal/tools/toolbox"
)

// largestEdited is the most text that the editor is given.
const largestEdited = 8 << 20

type onePath struct{ Path string }

// fileRoutes serve the FILES panel and window.buttercup.files.
func (a *App) fileRoutes() bridge.Routes {
	routes := bridge.Routes{
		"files.list":   bridge.Query(a.listFiles),
		"files.read":   bridge.Query(a.readText),
		"files.bytes":  a.readBytes,
		"files.open":   bridge.Query(a.openFile),
		"files.save":   bridge.Query(a.saveFile),
		"files.delete": bridge.Action(a.deleteFile),
		"files.move":   bridge.Action(a.moveFile),
	}
	a.addTransferRoutes(routes)
	a.addStorageRoutes(routes)
	return routes
}

func fileCommands() []command {
	return []command{
		{name: "export", usage: "[zip|html PATH|backup]", help: "download the files, one page as a single file, or a backup of everything",
			options: words("zip", "html ", "backup"), run: (*session).exportCommand},
		{name: "storage", usage: "[check|free|legacy|erase]", help: "show how full storage is, look for damage, or make room",
			options: words("check", "free", "legacy", "erase"), run: (*session).storageCommand},
	}
}

func (a *App) listFiles(context.Context, none) ([]string, error) {
	files, err := a.active().ws.Tree().Files()
	if errors.Is(err, store.ErrDamaged) {
		err = nil // the transcript names the folder; what survives must stay within reach
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths, err
}

// findFile takes a path as a person wrote it.
func findFile(tree vfs.Tree, written string) (path string, size int64, err error) {
	if path, err = vfs.Clean(written); err != nil {
		return "", 0, err
	}
	info, err := tree.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", 0, fmt.Errorf("%s does not exist", path)
	case err != nil:
		return "", 0, err
	case info.IsDir():
		return "", 0, fmt.Errorf("%s is a folder", path)
	}
	return path, info.Size(), nil
}

func (a *App) loadFile(written string) ([]byte, error) {
	tree := a.active().ws.Tree()
	path, _, err := findFile(tree, written)
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(tree, path)
}

func (a *App) readText(_ context.Context, in onePath) (string, error) {
	data, err := a.loadFile(in.Path)
	if err != nil {
		return "", err
	}
	text, err := vfs.Text(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", in.Path, err)
	}
	return text, nil
}

func (a *App) readBytes(_ context.Context, p bridge.Payload) (bridge.Payload, error) {
	in, err := bridge.Unpack[onePath](p)
	if err != nil {
		return bridge.Payload{}, err
	}
	data, err := a.loadFile(in.Path)
	return bridge.Payload{Blobs: [][]byte{data}}, err
}

// openedFile is a file as the viewer shows it.
type openedFile struct {
	Kind string `json:"kind"` // text, picture or other
	// Text has \n line ends, whatever the file has.
	Text      string `json:"text,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	Why       string `json:"why,omitempty"` // it is of kind other
	Version   string `json:"version"`
	Size      int64  `json:"size"`
}

func (a *App) openFile(_ context.Context, in onePath) (openedFile, error) {
	tree := a.active().ws.Tree()
	path, size, err := findFile(tree, in.Path)
	if err != nil {
		return openedFile{}, err
	}
	f := openedFile{Kind: "other", Version: tree.Version(path), Size: size}
	data, err := fs.ReadFile(tree, path)
	if f.MediaType = picture.MediaType(data); f.MediaType != "" {
		f.Kind = "picture"
		return f, nil
	}
	var text string
	if err == nil {
		text, err = vfs.Text(data)
	}
	switch {
	case err != nil:
		f.Why = sentence(err) + "."
	case size > largestEdited:
		f.Why = "It is too long for the editor, which takes " + vfs.Size(largestEdited) + "."
	default:
		f.Kind, f.Text = "text", patch.Plain(text)
	}
	return f, nil
}

// fileVersion names the bytes that the editor started from. A file that does not exist has "".
type fileVersion struct {
	Version string `json:"version"`
}

func (a *App) saveFile(ctx context.Context, in struct{ Path, Text, Version string }) (fileVersion, error) {
	s := a.active()
	tree := s.ws.Tree()
	path, err := vfs.Clean(in.Path)
	if err != nil {
		return fileVersion{}, err
	}
	var original []byte
	switch now := tree.Version(path); {
	case now != in.Version && in.Version == "":
		err = fmt.Errorf("%s exists already", path)
	case now != in.Version:
		err = fmt.Errorf("%s has changed since you opened it, so your text was not saved over it", path)
	case now != "":
		original, err = fs.ReadFile(tree, path)
	}
	if err != nil {
		return fileVersion{}, err
	}
	before, err := vfs.Text(original)
	if err != nil {
		original = nil // the user chose to replace what is no longer text
	}
	data := vfs.Recode(original, patch.WithLineEnds(before, in.Text))
	if err := s.byHand(ctx, "your edit of "+path, vfs.Change{Path: path, Data: data}); err != nil {
		return fileVersion{}, err
	}
	return fileVersion{Version: vfs.VersionOf(data)}, nil
}

func (a *App) deleteFile(ctx context.Context, in onePath) error {
	return a.active().byUser(ctx, "the deletion of "+in.Path, vfs.Change{Path: in.Path, Remove: true})
}

func (a *App) moveFile(ctx context.Context, in struct{ From, To string }) error {
	s := a.active()
	changes, err := toolbox.Move(s.ws, in.From, strings.TrimSpace(in.To))
	if err != nil {
		return err
	}
	return s.byHand(ctx, "the move of "+in.From, changes...)
}
