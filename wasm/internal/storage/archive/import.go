// Package archive takes files in and hands them out: drops, ZIPs, backups, and
// the data of the JavaScript ButterCup. It works on plain values and saves nothing.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/storage/vfs"
)

// Import is what a drop turned out to hold: files for the open workspace, or whole workspaces.
type Import struct {
	Files      []vfs.Change
	Workspaces []Workspace
	// Skipped names what was left out, each once: "app/node_modules/".
	Skipped []string
	// Remarks are sentences that the user should read.
	Remarks []string
}

// Offer is a file that could be imported, before its bytes are read.
type Offer struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// Plan picks the offers that are worth reading, and refuses at once what is past a limit.
func Plan(offers []Offer) (take []int, skipped []string, err error) {
	var in Import
	var total Budget
	names := make([]vfs.Change, len(offers))
	for i, offer := range offers {
		names[i].Path = offer.Path
	}
	_, whole := findBackup(names) // its workspaces may hold anything, and each has limits of its own
	for i, offer := range offers {
		if !whole && in.skips(offer.Path) {
			continue
		}
		if whole || dropsAs(offer.Path, ".zip") || dropsAs(offer.Path, skillExtension) {
			err = total.addBytes(offer.Size)
		} else {
			err = total.addFile(offer.Path, offer.Size)
		}
		if err != nil {
			return nil, nil, err
		}
		take = append(take, i)
	}
	return take, unique(in.Skipped), nil
}

// Unpack reads what was dropped. A ZIP that was dropped by itself is unpacked; one inside a folder stays a file.
func Unpack(dropped []vfs.Change, unzip Unzipper) (Import, error) {
	var in Import
	var total Budget
	if b, ok := findBackup(dropped); ok {
		for _, file := range b {
			if err := total.addBytes(int64(len(file.Data))); err != nil {
				return Import{}, err
			}
		}
		all, err := b.read()
		return Import{Workspaces: all}, err
	}
	for _, file := range dropped {
		var err error
		switch {
		case in.skips(file.Path):
		case dropsAs(file.Path, ".zip"), dropsAs(file.Path, skillExtension) && bytes.HasPrefix(file.Data, []byte("PK")):
			if total, err = in.addZip(file, total, unzip); err != nil {
				err = fmt.Errorf("%s: %w", file.Path, err)
			}
		default:
			err = total.addFile(file.Path, int64(len(file.Data)))
			in.Files = append(in.Files, file)
		}
		if err != nil {
			return Import{}, err
		}
	}
	if len(in.Workspaces) > 0 && len(in.Files) > 0 {
		return Import{}, errors.New("a backup makes workspaces of its own, so import it apart from other files")
	}
	if name, files, ok := profile.FromButterfly(in.Files); ok {
		in.Files, in.Workspaces = nil, []Workspace{{Name: name, Files: files}}
		in.Remarks = append(in.Remarks, "It is a session of the Butterfly runtime: what was in core/ is now in "+profile.Folder+"/.")
	}
	in.Skipped, in.Remarks = unique(in.Skipped), unique(in.Remarks)
	return in, Check(in.Files)
}

func (in *Import) addZip(file vfs.Change, used Budget, unzip Unzipper) (Budget, error) {
	z, err := unzip(file.Data, used)
	if err != nil {
		return used, err
	}
	if b, ok := zippedBackup(z.Files); ok && z.Backup {
		all, err := b.read()
		in.Workspaces = append(in.Workspaces, all...)
		return z.Used, err
	}
	if dropsAs(file.Path, skillExtension) {
		enfold(z.Files, Filename(strings.TrimSuffix(file.Path, path.Ext(file.Path)), ""))
	}
	in.Files, in.Skipped, in.Remarks = append(in.Files, z.Files...), append(in.Skipped, z.Skipped...), append(in.Remarks, z.Remarks...)
	return z.Used, nil
}

// Check refuses files that are too much for one import, or of which two have one path.
func Check(files []vfs.Change) error {
	var total Budget
	seen := make(map[string]bool, len(files))
	for _, file := range files {
		name, err := vfs.Clean(file.Path)
		if err != nil {
			return err
		}
		if seen[name] {
			return fmt.Errorf("two of the files are named %s, and one would overwrite the other", name)
		}
		seen[name] = true
		if err := total.addFile(name, int64(len(file.Data))); err != nil {
			return err
		}
	}
	return nil
}

// dropsAs reports whether a file has this extension and was dropped by itself, in no folder.
func dropsAs(name, extension string) bool {
	return strings.EqualFold(path.Ext(name), extension) && !strings.Contains(strings.TrimPrefix(name, "/"), "/")
}

// skips reports whether a path is, or is in, something that nobody means to import, and notes it.
func (in *Import) skips(name string) bool {
	parts := strings.Split(slashed(name), "/")
	i := slices.IndexFunc(parts, Litter)
	if i < 0 {
		return false
	}
	what := strings.Join(parts[:i+1], "/")
	if i < len(parts)-1 {
		what += "/"
	}
	in.Skipped = append(in.Skipped, what)
	return true
}

// Litter reports whether a file or a folder of this name is one that nobody means to have in a workspace.
func Litter(name string) bool {
	switch name = strings.ToLower(name); name {
	case ".git", "node_modules",
		"__macosx", ".ds_store", ".spotlight-v100", ".trashes", ".fseventsd", "icon\r",
		"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", ".directory":
		return true
	}
	return strings.HasPrefix(name, "._") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock.")
}

// slashed allows for the backslashes that some Windows tools write.
func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func unique(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Budget counts an import against its limits.
type Budget struct {
	Files int
	Bytes int64
}

func (b *Budget) addFile(name string, size int64) error {
	if err := vfs.CheckSize(name, size); err != nil {
		return err
	}
	if b.Files++; b.Files > vfs.MaxFiles {
		return fmt.Errorf("there are too many files: the limit for one workspace is %d", vfs.MaxFiles)
	}
	return b.addBytes(size)
}

func (b *Budget) addBytes(size int64) error {
	if size > vfs.MaxImportSize-b.Bytes {
		return fmt.Errorf("that is too much at once: the limit for one import is %s, unpacked", vfs.Size(vfs.MaxImportSize))
	}
	b.Bytes += size
	return nil
}
