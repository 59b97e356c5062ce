// Package files is the user's own work on a workspace's files: reading, the editor, moving, deleting and reverting.
// Each change is made at once, also during a request, and only to the version that the user saw.
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/tools/toolbox"
)

// largestEdited is the most text that the editor is given.
const largestEdited = 8 << 20

// List gives every path.
func List(_ context.Context, c *chat.Chat, _ protocol.ListFiles) ([]string, error) {
	all, err := c.Workspace.Tree().Files()
	if errors.Is(err, store.ErrDamaged) {
		err = nil // the transcript names the folder; what survives must stay within reach
	}
	paths := make([]string, len(all))
	for i, f := range all {
		paths[i] = f.Path
	}
	return paths, err
}

// find takes a path as a person wrote it.
func find(tree vfs.Tree, written string) (path string, size int64, err error) {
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

func load(tree vfs.Tree, written string) ([]byte, error) {
	path, _, err := find(tree, written)
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(tree, path)
}

// ReadText gives a file as text.
func ReadText(_ context.Context, c *chat.Chat, in protocol.ReadText) (string, error) {
	data, err := load(c.Workspace.Tree(), in.Path)
	if err != nil {
		return "", err
	}
	text, _, err := vfs.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", in.Path, err)
	}
	return text, nil
}

// ReadBytes gives a file as it is.
func ReadBytes(_ context.Context, c *chat.Chat, in protocol.ReadBytes) (protocol.Blobs, error) {
	data, err := load(c.Workspace.Tree(), in.Path)
	return protocol.Blobs{Data: [][]byte{data}}, err
}

// Delete removes a file or a folder.
func Delete(ctx context.Context, c *chat.Chat, in protocol.DeleteFile) error {
	_, err := c.Edit(ctx, chat.Edit{Label: "the deletion of " + in.Path}, vfs.Change{Path: in.Path, Remove: true})
	return err
}

// Move renames a file or a folder.
func Move(ctx context.Context, c *chat.Chat, in protocol.MoveFile) error {
	changes, err := toolbox.Move(c.Log, in.From, strings.TrimSpace(in.To))
	if err == nil {
		// Lifting an imported folder must not arm the cards that came with it.
		typed := strings.TrimSpace(in.To) != "."
		_, err = c.Edit(ctx, chat.Edit{Label: "the move of " + in.From, Typed: typed}, changes...)
	}
	return err
}

// Revert takes one file back to what it was before a request. It asks first if that would lose a later change.
func Revert(ctx context.Context, c *chat.Chat, in protocol.RevertFile) (err error) {
	steps := c.Workspace.Steps()
	i := slices.IndexFunc(steps, func(step workspace.Step) bool { return step.Before.ID().String() == in.Before })
	if i < 0 {
		return errors.New("that request is no longer in the undo history")
	}
	old, now := steps[i].Before, c.Workspace.Tree().Version(in.Path)
	if now == old.Version(in.Path) {
		return fmt.Errorf("%s is already as it was before that request", in.Path)
	}
	const detail = "It has changed again since that request, and those changes go too. /undo brings them back."
	if now != in.After && !c.Asker.Confirm(ctx, "Revert "+in.Path+"?", detail, "REVERT ANYWAY") {
		return nil
	}
	back := vfs.Change{Path: in.Path, Remove: old.Version(in.Path) == ""}
	if !back.Remove {
		if back.Data, err = fs.ReadFile(old, in.Path); err != nil {
			return err
		}
	}
	_, err = c.Edit(ctx, chat.Edit{Label: "the revert of " + in.Path, Restores: true}, back.IfVersion(now))
	return err
}
