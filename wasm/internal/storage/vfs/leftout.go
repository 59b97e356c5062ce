package vfs

// LeftOut is a file or a folder that lies among a workspace's files on disk and is no part of the workspace.
type LeftOut struct {
	Path string
	// Why is a phrase, such as "a symbolic link".
	Why string
}

// LeftOutOf lists what is left out of a workspace. Only one that is kept in a folder has any.
func LeftOutOf(files FS) []LeftOut {
	if folder, ok := files.(interface{ LeftOut() []LeftOut }); ok {
		return folder.LeftOut()
	}
	return nil
}
