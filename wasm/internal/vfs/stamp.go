package vfs

// Stamp is Version for a file or a folder: it changes whenever anything beneath the name does.
func (t Tree) Stamp(name string) string {
	e, err := t.find(name)
	if err != nil {
		return ""
	}
	return e.id.String()
}
