package toolbox

import "buttercup/wasm/internal/storage/vfs"

// Move returns the changes that the tool move would make, so that a move by hand follows the same rules.
func Move(files vfs.FS, from, to string) ([]vfs.Change, error) {
	p, err := Workspace{FS: files}.proposeMove(moveInput{From: from, To: to})
	return p.changes, err
}
