package toolbox

import (
	"context"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/vfs"
)

func swap(path, old, replacement string) given {
	return given{"path": path, "old_string": old, "new_string": replacement}
}

func TestChangesKeepAFilesEncodingAndLineEnds(t *testing.T) {
	for name, save := range savedForms() {
		d := newFixture(t, fileSet{"a": save("é 🧈  \nb\nc\n")})
		d.call("edit", swap("a", "b\nc", "x\ny\nz"))
		assert.Equal(t, save("é 🧈  \nx\ny\nz\n"), d.files()["a"], name)
		d.call("write", given{"path": "a", "content": "more\n", "append": true})
		assert.Equal(t, save("é 🧈  \nx\ny\nz\nmore\n"), d.files()["a"], name)
		d.call("write", given{"path": "a", "content": "\ufeffnew\ntext\n"})
		assert.Equal(t, save("new\ntext\n"), d.files()["a"], name)
	}
}

func TestEditTakesANearMatchUnlessStrict(t *testing.T) {
	for name, c := range map[string]struct{ text, old, new, want string }{
		"CRLF":            {"a\r\nb\r\n", "a\nb", "a\nc", "a\r\nc\r\n"},
		"tabs":            {"{\n\ta\n\tb\n}", "    a\n    b", "    a\n    c", "{\n\ta\n\tc\n}"},
		"trailing blanks": {"a  \nb\nz \n", "a\nb", "a\nc", "a  \nc\nz \n"},
		"curly quotes":    {"say “hi” 1\n‘z’", `say "hi" 1`, `say "hi" 2`, "say “hi” 2\n‘z’"},
		"line numbers":    {"a\nb\n", "1\ta\n2\tb", "1\ta\n2\tc", "a\nc\n"},
	} {
		d := newFixture(t, fileSet{"f": c.text})
		d.call("edit", swap("f", c.old, c.new))
		assert.Equal(t, c.want, d.files()["f"], name)
		newFixture(t, fileSet{"f": c.text}, strictly).refuses("edit", swap("f", c.old, c.new), "not found")
	}
}

func TestEdit(t *testing.T) {
	d := newFixture(t, fileSet{"f": "a\nb\na\n"})
	d.refuses("edit", swap("f", "a", "x"), "lines 1, 3")
	d.refuses("edit", swap("g", "a", "x"), "does not exist")
	assert.Equal(t, "Edited f at line 2.", d.call("edit", swap("f", "b", "$& $$ $1")))
	assert.Equal(t, "Edited f in 2 places, the first at line 1.", d.call("edit", given{"path": "f", "old_string": "a", "new_string": "$$$&", "replace_all": true}))
	assert.Equal(t, "$$$&\n$& $$ $1\n$$$&\n", d.files()["f"])

	d = newFixture(t, fileSet{"f": strings.Repeat("a", 10_000)})
	d.refuses("edit", given{"path": "f", "old_string": "a", "new_string": strings.Repeat("b", 1<<20), "replace_all": true}, "over the limit")
}

func TestWrite(t *testing.T) {
	d := newFixture(t, fileSet{"src/a": "a", "latin": "caf\x81", "empty": ""})
	assert.Equal(t, "Created new/b (1 line).", d.call("write", given{"path": "/new/b", "content": "a half", "append": true}))
	assert.Equal(t, "Appended to new/b, which now has 2 lines.", d.call("write", given{"path": "new/b", "content": " line\r\n$&", "append": true}))
	assert.Equal(t, "Replaced empty (0 lines).", d.call("write", given{"path": "empty", "content": ""}))
	d.call("write", given{"path": "latin", "content": "café"})
	assert.Equal(t, fileSet{"src/a": "a", "latin": "café", "empty": "", "new/b": "a half line\r\n$&"}, d.files())
	d.refuses("write", given{"path": "src", "content": "x"}, "is a folder")
	d.refuses("write", given{"path": "", "content": "x"}, "give the path of a file")
	d.refuses("write", given{"path": "src/a/b", "content": "x"}, "is a file")
	d.refuses("write", given{"path": "SRC/a", "content": "x"}, "differ only in case")
}

func TestTheGateSeesTheDiffBeforeAnythingChanges(t *testing.T) {
	files := fileSet{"dir/a": "one\ntwo\n", "dir/b.bin": "\x00"}
	d := newFixture(t, files)
	for name, c := range map[string]struct {
		args given
		diff string
	}{
		"write":  {given{"path": "dir/a", "content": "one\n2\n"}, " one\n-two\n+2\n"},
		"edit":   {swap("dir/a", "one", "1"), "-one\n+1\n two\n"},
		"delete": {given{"path": "dir"}, "-one\n-two\n-dir/b.bin (1 B)\n"},
		"move":   {given{"from": "dir/a", "to": "c"}, "-dir/a\n+c\n"},
	} {
		plan, err := d.plan(name, c.args)
		require.NoError(t, err)
		assert.Contains(t, plan.Display.Diff, c.diff, name)
	}
	assert.Equal(t, files, d.files())
}

func TestAHandEditIsNotOverwrittenUnread(t *testing.T) {
	d := newFixture(t, fileSet{"a": "1\n2\n3\n"}, editedByHand("a"))
	over := given{"path": "a", "content": "mine"}
	d.call("edit", swap("a", "1", "one"))
	d.call("write", given{"path": "a", "content": "4\n", "append": true})
	d.refuses("write", over, "the user has changed a")
	d.call("read", given{"path": "a", "limit": 1})
	d.call("read", given{"path": "a", "offset": 3})
	d.refuses("write", over, "the user has changed a")
	d.call("read", given{"path": "a", "offset": 2})
	d.call("write", over)
}

func TestAHandEditWhileTheGateIsOpenSurvives(t *testing.T) {
	edited := false
	d := newFixture(t, fileSet{"a": "1\n2\n"}, func(w *Workspace) { w.Unseen = func() func(string) bool { return func(string) bool { return edited } } })
	write, err := d.plan("write", given{"path": "a", "content": "mine"})
	require.NoError(t, err)
	edit, err := d.plan("edit", swap("a", "1", "one"))
	require.NoError(t, err)
	require.NoError(t, d.FS.Apply(t.Context(), vfs.Change{Path: "a", Data: []byte("1\ntheirs\n")}))
	edited = true
	_, err = write.Run(t.Context())
	require.ErrorContains(t, err, "the user has changed a")
	_, err = edit.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "one\ntheirs\n", d.files()["a"])
}

func TestOnlyWhatWasShownIsSaved(t *testing.T) {
	for _, c := range []struct {
		tool      string
		args      given
		meanwhile string
	}{
		{"write", given{"path": "a", "content": "mine"}, "a"},
		{"write", given{"path": "new", "content": "mine"}, "new"},
		{"edit", given{"path": "a", "old_string": "1", "new_string": "one", "replace_all": true}, "a"},
		{"delete", given{"path": "d"}, "d/new"},
		{"move", given{"from": "d", "to": "e"}, "d/new"},
	} {
		d := newFixture(t, fileSet{"a": "1\n2\n", "d/b": ""})
		plan, err := d.plan(c.tool, c.args)
		require.NoError(t, err)
		require.NoError(t, d.FS.Apply(t.Context(), vfs.Change{Path: c.meanwhile, Data: []byte("1\n1 theirs\n")}))
		want := d.files()
		_, err = plan.Run(t.Context())
		require.ErrorAs(t, err, new(*vfs.ConflictError), c.tool)
		assert.Equal(t, want, d.files())
	}
}

// overtaken lets another save in just before each of a tool's.
type overtaken struct{ vfs.FS }

func (o overtaken) Apply(ctx context.Context, changes ...vfs.Change) error {
	return errors.Join(o.FS.Apply(ctx, vfs.Change{Path: changes[0].Path, Data: []byte("theirs")}), o.FS.Apply(ctx, changes...))
}

func TestASaveAtTheLastMomentIsNotLost(t *testing.T) {
	for _, c := range []struct {
		tool, path string
		args       given
	}{
		{"write", "a", given{"path": "a", "content": "b", "append": true}},
		{"edit", "a", swap("a", "a", "b")},
		{"delete", "a", given{"path": "a"}},
		{"move", "a", given{"from": "a", "to": "b"}},
		{"memory_update", ".buttercup/memory/x.md", given{"name": "x", "old_string": "", "new_string": "b"}},
		{"task_create", ".buttercup/tasks/x.json", given{"name": "x"}},
	} {
		d := newFixture(t, fileSet{"a": "a"}, func(w *Workspace) { w.FS = overtaken{w.FS} })
		d.tools = append(append(d.tools, Memory(d.Workspace)...), Tasks(d.Workspace, nil)...)
		_, err := d.try(t.Context(), c.tool, c.args)
		require.ErrorAs(t, err, new(*vfs.ConflictError), c.tool)
		assert.Equal(t, "theirs", d.files()[c.path], c.tool)
	}
}

func TestAFolderIsLiftedToTheTop(t *testing.T) {
	d := newFixture(t, fileSet{"app/app/a": "1", "app/a": "2", "x/y/a": "3"})
	changes, err := Move(d.FS, "app", ".")
	require.NoError(t, err)
	require.NoError(t, d.FS.Apply(t.Context(), changes...))
	assert.Equal(t, fileSet{"app/a": "1", "a": "2", "x/y/a": "3"}, d.files())
	require.ErrorAs(t, d.FS.Apply(t.Context(), changes...), new(*vfs.ConflictError))
	_, err = Move(d.FS, "x/y", ".")
	require.ErrorContains(t, err, "a exists already")
	d.call("move", given{"from": "x", "to": "."})
	assert.Equal(t, "3", d.files()["y/a"])
}

func TestALazyRewriteIsRefusedOnce(t *testing.T) {
	files := fileSet{"a.js": "start()\n" + strings.Repeat("work()\n", 30)}
	lazy := given{"path": "a.js", "content": "begin()\n// ... rest unchanged\n"}
	d := newFixture(t, files)
	d.refuses("write", lazy, `only "// ... rest unchanged" in its place`)
	d.refuses("write", given{"path": "a.js", "content": "begin()\n/* existing code */\n"}, "nothing was written")
	d.call("write", lazy)
	assert.Equal(t, lazy["content"], d.files()["a.js"])
	newFixture(t, files, strictly).call("write", lazy)
}

type fullStore struct{ vfs.FS }

func (fullStore) Apply(context.Context, ...vfs.Change) error { return errors.New("the store is full") }

func TestAFailedSaveIsAFailedCall(t *testing.T) {
	d := newFixture(t, fileSet{"a": "a"}, func(w *Workspace) { w.FS = fullStore{w.FS} })
	for name, args := range map[string]given{
		"write": {"path": "b", "content": "b"}, "edit": swap("a", "a", "b"), "delete": {"path": "a"}, "move": {"from": "a", "to": "b"},
	} {
		d.refuses(name, args, "the store is full")
	}
}

func TestMove(t *testing.T) {
	files := fileSet{"a": "\x00\xff", "d/b": "b", "d/e/c": "c", "d2/b": "other"}
	for _, c := range []struct {
		from, to string
		want     fileSet
	}{
		{"a", "A", fileSet{"A": "\x00\xff", "d/b": "b", "d/e/c": "c", "d2/b": "other"}},
		{"a", "d", fileSet{"d/a": "\x00\xff", "d/b": "b", "d/e/c": "c", "d2/b": "other"}},
		{"a", "new/", fileSet{"new/a": "\x00\xff", "d/b": "b", "d/e/c": "c", "d2/b": "other"}},
		{"d/", "new/", fileSet{"a": "\x00\xff", "new/b": "b", "new/e/c": "c", "d2/b": "other"}},
		{"d/e", ".", fileSet{"a": "\x00\xff", "d/b": "b", "e/c": "c", "d2/b": "other"}},
	} {
		d := newFixture(t, files)
		d.call("move", given{"from": c.from, "to": c.to})
		assert.Equal(t, c.want, d.files(), "%s to %s", c.from, c.to)
	}
	d := newFixture(t, files)
	for why, c := range map[string][2]string{
		"d2/b exists already": {"d/b", "d2"}, "into itself": {"d", "d/e"}, "is there already": {"d", "./d"},
		"does not exist": {"x", "y"}, "whole workspace": {"/", "y"}, "is a file": {"d", "a"},
	} {
		d.refuses("move", given{"from": c[0], "to": c[1]}, why)
	}
}

func TestDelete(t *testing.T) {
	d := newFixture(t, fileSet{"d/b": "", "d/e/c": "", "d2": ""})
	d.refuses("delete", given{"path": ""}, "whole workspace")
	assert.Equal(t, "Deleted d (2 files).", d.call("delete", given{"path": "d/"}))
	d.refuses("delete", given{"path": "d"}, "does not exist")
	assert.Equal(t, fileSet{"d2": ""}, d.files())
}

// FuzzEdit checks that an edit means the same in every encoding, and that one which is refused changes nothing.
func FuzzEdit(f *testing.F) {
	f.Add("a\r\n\t“b”  \r\nc", "  \"b\"\nc", "  $&\n$$", false)
	f.Add("é🧈\né🧈\n", "1\té", "1\tx", true)
	f.Fuzz(func(t *testing.T, text, old, replacement string, all bool) {
		if joined := text + " " + old + " " + replacement; !utf8.ValidString(joined) || strings.ContainsAny(joined, "\x00\ufeff") {
			t.Skip()
		}
		d := newFixture(t, fileSet{"plain": text, "bom": "\ufeff" + text, "wide": wide(text, false)})
		var err error
		for _, path := range []string{"bom", "wide", "plain"} {
			_, err = d.try(t.Context(), "edit", given{"path": path, "old_string": old, "new_string": replacement, "replace_all": all})
		}
		got := d.files()["plain"]
		if err != nil {
			require.Equal(t, text, got)
		}
		require.Equal(t, fileSet{"plain": got, "bom": "\ufeff" + got, "wide": wide(got, false)}, d.files())
		if at := strings.Index(text, old); at >= 0 && at == strings.LastIndex(text, old) && old != "" && !strings.Contains(text+replacement, "\r") {
			require.Equal(t, strings.Replace(text, old, replacement, 1), got)
		}
	})
}
