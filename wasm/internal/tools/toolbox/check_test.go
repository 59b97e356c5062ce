package toolbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

// instances is the real toolchain, which counts its starts, and does instead what first says if that is set.
type instances struct {
	started atomic.Int32
	first   func(context.Context) error
}

func (i *instances) RoundTrip(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
	if i.started.Add(1) == 1 && i.first != nil {
		return nil, i.first(ctx)
	}
	return handler.Local{}.RoundTrip(ctx, route, body, host)
}

func checkedBy(t *testing.T, transport toolchain.Transport) func(*Workspace) {
	client := toolchain.Client{Transport: transport, Resident: new(toolchain.Resident)}
	t.Cleanup(client.Resident.Release)
	return func(w *Workspace) {
		w.Check = func(ctx context.Context, files vfs.FS, paths ...string) ([]toolchain.Finding, error) {
			return client.Check(ctx, files, paths...)
		}
	}
}

func TestAChangeThatBreaksAFileIsSavedAndSaysSo(t *testing.T) {
	d := newFixture(t, fileSet{"a.js": "let a = 1;\nlet b = 2;\n"}, checkedBy(t, new(instances)))
	result, err := d.try(t.Context(), "edit", swap("a.js", "2", ""))
	require.NoError(t, err)
	assert.False(t, result.Failed)
	assert.Equal(t, "Edited a.js at line 2.\nIt is saved, but has 1 problem:\na.js:2: Unexpected \";\"", result.Text)
	assert.Equal(t, `+1 −1 · line 2: Unexpected ";"`, result.Display.Summary)
	assert.Equal(t, "let a = 1;\nlet b = ;\n", d.files()["a.js"])
}

func TestOneInstanceChecksEachPartAgainstTheFilesOfItsTime(t *testing.T) {
	var toolchains instances
	d := newFixture(t, fileSet{"lib/b.js": ""}, checkedBy(t, &toolchains))
	d.call("write", given{"path": "notes.md", "content": "a"})
	assert.Zero(t, toolchains.started.Load())

	assert.Contains(t, d.call("write", given{"path": "a.js", "content": "import './b.js';\nif (a) {\n"}),
		"is not complete. If you have no more to append, fix this:\na.js:2: Unexpected end of file")
	assert.Contains(t, d.call("write", given{"path": "a.js", "content": "}\n", "append": true}),
		`a.js:1: it imports "./b.js", but there is no file b.js; did you mean lib/b.js?`)
	assert.Equal(t, "Created b.js (0 lines).", d.call("write", given{"path": "b.js", "content": ""}))
	assert.Equal(t, "Edited a.js at line 2.", d.call("edit", swap("a.js", "(a)", "(b)")))
	assert.EqualValues(t, 1, toolchains.started.Load())
}

func TestAWriteClaimsNothingWhenTheToolchainFailsOrHangs(t *testing.T) {
	for _, first := range []func(context.Context) error{
		func(context.Context) error { return errors.New("it could not start") },
		func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
	} {
		synctest.Test(t, func(t *testing.T) {
			d := newFixture(t, nil, checkedBy(t, &instances{first: first}))
			assert.Equal(t, "Created a.json (1 line).", d.call("write", given{"path": "a.json", "content": "}"}))
			assert.Contains(t, d.call("write", given{"path": "b.json", "content": "}"}), "b.json:1: not valid JSON")
		})
	}
}

func TestAFaultInASecretsFileIsNotQuoted(t *testing.T) {
	d := newFixture(t, fileSet{"secrets.yaml": "key: *hunter2\n"}, checkedBy(t, new(instances)))
	text := d.call("write", given{"path": "secrets.yaml", "content": "a: 1\n", "append": true})
	assert.Contains(t, text, "secrets.yaml:1: ")
	assert.NotContains(t, text, "hunter2")
}

type withBuildOnDisk struct{ vfs.FS }

func (withBuildOnDisk) LeftOut() []vfs.LeftOut {
	return []vfs.LeftOut{{Path: "dist"}, {Path: "big.json"}}
}

func TestAFileOnDiskThatIsLeftOutMayBeImported(t *testing.T) {
	d := newFixture(t, nil, checkedBy(t, new(instances)), func(w *Workspace) { w.FS = withBuildOnDisk{w.FS} })
	assert.Equal(t, "Created a.js (1 line).", d.call("write", given{"path": "a.js", "content": `import "./dist/a.js"; require("./big")`}))
}

func TestAMoveNamesTheImportsThatItHasBroken(t *testing.T) {
	d := newFixture(t, fileSet{
		"half.js": "import './one.js';\n", "one.js": "", "main.js": "import './gone.js';\nimport './half';\n",
		"other.js": "// see /half.js\nlet = ;\n", ".gitignore": "dist\n", "dist/a.js": "import '../half.js';\n", "notes.txt": "",
	}, checkedBy(t, new(instances)))
	lines := strings.Split(d.call("move", given{"from": "half.js", "to": "lib/"}), "\n")
	require.Len(t, lines, 4)
	assert.Equal(t, `lib/half.js:1: it imports "./one.js", but there is no file lib/one.js; did you mean one.js?`, lines[3])
	assert.Contains(t, lines[2], `main.js:2: it imports "./half", but there is no file half`)
	assert.Equal(t, "Moved notes.txt to docs/notes.txt (1 file).", d.call("move", given{"from": "notes.txt", "to": "docs/"}))
}

func TestAMoveFindsTheImportersOfAnIndexAndOfALargeFolder(t *testing.T) {
	files := fileSet{"lib/index.js": "", "src/main.js": "import '../lib';\nimport '../big/0.js';\n"}
	for i := range 2 * mostChecked {
		files[fmt.Sprintf("big/%d.js", i)] = ""
	}
	d := newFixture(t, files, checkedBy(t, new(instances)))
	assert.Contains(t, d.call("move", given{"from": "lib/index.js", "to": "lib/core.js"}), "src/main.js:1:")
	assert.Contains(t, d.call("move", given{"from": "big", "to": "huge"}), "src/main.js:2:")
}
