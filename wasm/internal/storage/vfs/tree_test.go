package vfs_test

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/vfs"
)

func write(path, text string) vfs.Change { return vfs.Change{Path: path, Data: []byte(text)} }
func remove(path string) vfs.Change      { return vfs.Change{Path: path, Remove: true} }

func contents(t *testing.T, tree vfs.Tree) map[string]string {
	t.Helper()
	files, err := tree.Files()
	require.NoError(t, err)
	all := map[string]string{}
	for content := range tree.Read(files) {
		require.NoError(t, content.Err)
		all[content.Path] = string(content.Data)
	}
	return all
}

func TestTreeIsAnFS(t *testing.T) {
	files := map[string]string{"a.txt": "a", "empty": "", "src/deep/é.js": "x", "<img onerror=x>": "y"}
	for i := range 70 {
		files[fmt.Sprintf("wide/%d", i)] = fmt.Sprint(i)
	}
	fsys := vfs.Memory(files)
	require.NoError(t, fstest.TestFS(fsys, slices.Collect(maps.Keys(files))...))
	require.Equal(t, files, contents(t, fsys.Tree()))
	require.NoError(t, fstest.TestFS(vfs.Tree{}))
}

func TestRefusedChangesLeaveEverything(t *testing.T) {
	files := map[string]string{"README.md": "r", "src/caf\u00e9.js": "c"}
	for want, change := range map[string]vfs.Change{
		"readme.md clashes with README.md: the names differ only in case": write("readme.md", ""),
		"SRC/b.js clashes with src":                                       write("SRC/b.js", ""),
		"differ only in Unicode form":                                     write("src/cafe\u0301.js", ""),
		"src is a folder":                                                 write("src", ""),
		"README.md is a file":                                             write("README.md/x", ""),
		"outside the workspace":                                           write("a/../../x", ""),
		"control character":                                               write("a\nb", ""),
		"the path is empty":                                               remove("/"),
		"remove readme.md: file does":                                     remove("readme.md"),
		"remove README.md/x: file":                                        remove("README.md/x"),
		"limit for one file is 64 MB":                                     {Path: "big", Data: make([]byte, vfs.MaxFileSize+1)},
	} {
		fsys := vfs.Memory(files)
		require.ErrorContains(t, fsys.Apply(t.Context(), write("new", "n"), change), want)
		require.Equal(t, files, contents(t, fsys.Tree()))
	}
}

func TestTooManyFilesAreRefused(t *testing.T) {
	var changes []vfs.Change
	for i := range vfs.MaxFiles {
		changes = append(changes, write(fmt.Sprintf("d%d/%d", i%7, i), ""))
	}
	fsys := vfs.Memory(nil)
	require.NoError(t, fsys.Apply(t.Context(), changes...))
	require.ErrorContains(t, fsys.Apply(t.Context(), write("more", "")), "20001 files")
	require.NoError(t, fsys.Apply(t.Context(), write("more", ""), remove("d0/0")))
}

func TestChangesApplyInOrder(t *testing.T) {
	fsys := vfs.Memory(map[string]string{"a/b/c": "1", "x.txt": "2", "same": "3", "edit": "4"})
	before := fsys.Tree()
	require.NoError(t, fsys.Apply(t.Context(),
		remove("a/b/c"), remove("a/b"), write("a", "file"), remove("x.txt"), write("X.txt", "2"), write("./edit", "5")))
	require.Equal(t, map[string]string{"a": "file", "X.txt": "2", "same": "3", "edit": "5"}, contents(t, fsys.Tree()))
	diff, err := vfs.Diff(before, fsys.Tree())
	require.NoError(t, err)
	require.Equal(t, []vfs.Difference{
		{Path: "X.txt", Kind: vfs.Added}, {Path: "a", Kind: vfs.Added}, {Path: "a/b/c", Kind: vfs.Removed},
		{Path: "edit", Kind: vfs.Modified}, {Path: "x.txt", Kind: vfs.Removed},
	}, diff)
	old, err := fs.ReadFile(before, "a/b/c")
	require.NoError(t, err)
	require.Equal(t, "1", string(old))
}

func TestClean(t *testing.T) {
	for in, want := range map[string]string{"./a": "a", "/a": "a", `a\b`: "a/b", "a//b/": "a/b", "a/../b": "b", "": ".", "/": "."} {
		got, err := vfs.Clean(in)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for _, in := range []string{"..", "/../a", `..\a`, `C:\a`, "a\x00", "a\u202eb", "\xff", string(make([]byte, 2000))} {
		_, err := vfs.Clean(in)
		require.Error(t, err, "%q", in)
	}
}

func TestTextRoundTrips(t *testing.T) {
	for data, want := range map[string]string{
		"é\r\n": "é\r\n", "\xef\xbb\xbfé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é",
		"caf\xe9 \x80": "café €", "": "", "\xef\xbb\xbf": "", "\xff\xfe": "",
	} {
		text, encoding, err := vfs.Decode([]byte(data))
		require.NoError(t, err, "%q", data)
		require.Equal(t, want, text)
		again, err := encoding.Encode(text)
		require.NoError(t, err)
		require.Equal(t, data, string(again))
	}
	for data, want := range map[string]error{
		"a\x00b\x00": vfs.ErrBinary, "caf\xe9": vfs.ErrEncoding, "\xef\xbb\xbfcaf\xe9": vfs.ErrEncoding,
		"\xff\xfea": vfs.ErrEncoding, "\xff\xfe\x00\xd8a\x00": vfs.ErrEncoding, "\xff\xfe\x00\x00a\x00\x00\x00": vfs.ErrEncoding,
	} {
		_, err := vfs.Text([]byte(data))
		require.ErrorIs(t, err, want, "%q", data)
	}
}
