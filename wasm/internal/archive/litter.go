package archive

// Litter reports whether a file or a folder of this name is one that nobody means to have in a workspace.
func Litter(name string) bool { return isLitter(name) }
