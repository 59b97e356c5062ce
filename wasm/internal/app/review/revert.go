package review

import (
	"context"
	"fmt"
	"slices"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
)

// Revert takes back one file or one hunk of a request.
func Revert(ctx context.Context, c *chat.Chat, in protocol.RevertChange) (done protocol.Revert, err error) {
	path, err := vfs.Clean(in.Path)
	if err != nil {
		return done, err
	}
	r, err := findRequest(c.Log, in.Step)
	if err != nil {
		return done, err
	}
	all := r.changes()
	if named, ok := pathIn(all, in.Path); ok && in.Version == "" && !slices.Contains(r.outside(), path) {
		path = named
	}
	what := path
	if in.Hunk != 0 {
		what = fmt.Sprintf("hunk %d of %s", in.Hunk, path)
	}
	changes := slices.DeleteFunc(slices.Clone(all), func(c change) bool {
		return c.path != path || in.Version != "" && in.Version != c.after.Version(path)
	})
	switch {
	case slices.Contains(r.outside(), path):
		return done, fmt.Errorf("%s was not reverted: another program has changed the file since", what)
	case len(changes) == 0 && in.Version != "":
		return done, fmt.Errorf("%s was not reverted: the request has changed the file again", what)
	case len(changes) == 0 && len(all) > 0:
		return done, fmt.Errorf("%s did not change %s. It changed %s", r[0].Label, path, phrase.Some(pathsOf(all)))
	case len(changes) == 0:
		return done, fmt.Errorf("%s did not change %s", r[0].Label, path)
	}
	tree := c.Workspace.Tree()
	back, err := changes[len(changes)-1].takeBack(contentAt(tree, path), in.Hunk)
	if err != nil {
		return done, fmt.Errorf("%s was not reverted: %w", what, err)
	}
	write, err := back.writeOver(tree, path)
	if err != nil {
		return done, err
	}
	label := "the revert of " + what
	if _, err := c.Edit(ctx, chat.Edit{Label: label, Restores: true}, write); err != nil {
		return done, err
	}
	if step, _ := c.Workspace.Next(); step.Label == label {
		done.Step = step.ID
	}
	done.Text = "Reverted " + what + "."
	return done, nil
}
