package toolbox

import "buttercup/wasm/internal/storage/vfs"

// Move returns the changes that the tool move would make, so that a move by hand follows the same rules.
// They are based on the files as they are now. A folder moved to "." has its contents lifted to the top.
func Move(files vfs.FS, from, to string) ([]vfs.Change, error) {
	p, err := proposed(Workspace{FS: files}, Workspace.proposeMove, moveInput{From: from, To: to, lift: to == "."})
	return p.changes, err
}
