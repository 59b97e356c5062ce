package toolbox

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

func scaffoldFixture(t *testing.T, files fileSet) *fixture {
	d := newFixture(t, files)
	client := func() toolchain.Client { return toolchain.Client{Transport: handler.Local{}} }
	d.tools = append(d.tools, Scaffold(d.Workspace, client), FrameworkDocs())
	return d
}

func TestScaffoldWritesItsFilesAndGivesItsNote(t *testing.T) {
	for _, name := range resources.Scaffolds() {
		for directory, prefix := range map[string]string{"": "", ".": "", "/apps/new/": "apps/new/", `a\b`: "a/b/"} {
			d := scaffoldFixture(t, fileSet{"notes.txt": "mine"})
			told := d.call("scaffold", given{"framework": name, "directory": directory})
			assert.Contains(t, told, d.call("framework_docs", given{"framework": name}))

			files := d.files()
			assert.Equal(t, "mine", files["notes.txt"])
			assert.Contains(t, files, prefix+"index.html")
			delete(files, "notes.txt")
			assert.Contains(t, files[prefix+"package.json"], `"dev": "vite"`)
			assert.Len(t, files, len(resources.Scaffold(name)))
			for _, want := range resources.Scaffold(name) {
				assert.Equal(t, string(want.Data), files[prefix+want.Path])
				assert.Contains(t, told, prefix+want.Path)
			}
		}
	}
}

func TestAScaffoldWithoutPackagesJoinsAProject(t *testing.T) {
	d := scaffoldFixture(t, fileSet{"package.json": "{}"})
	d.refuses("scaffold", given{"framework": "chart", "directory": "."}, "would overwrite package.json")
	assert.NotContains(t, d.call("scaffold", given{"framework": "game", "directory": "."}), "package.json")
	assert.Equal(t, "{}", d.files()["package.json"])
}

func TestScaffoldNeverOverwrites(t *testing.T) {
	for existing, why := range map[string]string{
		"app/src/App.tsx":      "would overwrite app/src/App.tsx",
		"app/index.html/a.txt": "would overwrite app/index.html",
		"app/INDEX.html":       "INDEX.html",
		"app/src":              "app/src",
		"app":                  "app",
	} {
		scaffoldFixture(t, fileSet{existing: "mine"}).refuses("scaffold", given{"framework": "react", "directory": "app"}, why)
	}
}

func TestScaffoldSparesAFileMadeWhileTheUserWasAsked(t *testing.T) {
	d := scaffoldFixture(t, nil)
	plan, err := d.plan("scaffold", given{"framework": "game", "directory": "g"})
	require.NoError(t, err)
	assert.Contains(t, plan.Display.Diff, "+export function newGame")
	require.NoError(t, d.FS.Apply(t.Context(), vfs.Change{Path: "g/main.js", Data: []byte("mine")}))

	_, err = plan.Run(t.Context())
	require.ErrorContains(t, err, "would overwrite g/main.js")
	assert.Equal(t, fileSet{"g/main.js": "mine"}, d.files())
}

func TestScaffoldRefusesBadArguments(t *testing.T) {
	d := scaffoldFixture(t, nil)
	d.refuses("scaffold", given{"framework": "vue", "directory": "a"}, "vanilla")
	d.refuses("scaffold", given{"framework": "game", "directory": "../a"}, "outside the workspace")
}

func TestFrameworkDocs(t *testing.T) {
	d := scaffoldFixture(t, nil)
	index := d.call("framework_docs", given{})
	assert.Len(t, strings.Split(index, "\n"), 8)
	assert.Contains(t, index, "\nharness: What the sandbox can and cannot do.\n")
	assert.Contains(t, d.call("framework_docs", given{"framework": " Harness "}), "IndexedDB")
	d.refuses("framework_docs", given{"framework": "vue"}, index)
}

func TestSetModeReportsOnlyASwitchThatWasSaved(t *testing.T) {
	mode, failure := "general", error(nil)
	d := newFixture(t, nil)
	d.tools = []tool.Tool{SetMode(func(_ context.Context, to string) error {
		if failure == nil {
			mode = to
		}
		return failure
	})}
	assert.Contains(t, d.call("set_mode", given{"mode": "slides", "why": "a deck"}), "now slides")
	d.refuses("set_mode", given{"mode": "poetry"}, "game-dev")
	failure = errors.New("storage is full")
	d.refuses("set_mode", given{"mode": "data-viz"}, "storage is full")
	assert.Equal(t, "slides", mode)
}
