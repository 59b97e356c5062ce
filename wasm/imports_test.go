package wasm_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers lists every package, lowest first. A package may import only those
// written before it. A sub-package that is not listed stands with its parent.
// To add a package, write its name after the last one that it imports.
const layers = `
	protocol text/phrase text/pattern text/plainjson text/dotenv platform/pause
	platform/bridge platform/fetch platform/download platform/timezone
	model/llm model/picture model/wire model/provider
	storage/store storage/vfs storage/ignore storage/workspace
	text/markdown text/problem text/document text/table text/mention
	tools/patch tools/search tools/tool tools/mcp model/recovery
	agent/resources agent/skill agent/task agent/profile agent/prompt agent/compact agent/repomap agent agent/guidance
	storage/archive
	exec/toolchain exec/packages exec/bundle exec/shell/overlay exec/shell/awk exec/shell/command exec/shell/npm exec/node exec/shell exec/sandbox
	eval/trace eval/flow exec/toolchain/handler
	tools/toolbox
	app/broadcast app/settings app/approval app/mcpservers app/tabmodel app/connection app/agentfiles app/cost app/scheduler/budget app/scheduler/ledger
	app/session app/transcript app/chat app/workspaces
	app/files app/review app/finder app/transfer app/link app/lastchat app/maintenance app/evaluation app/scheduler app/command app app/apptest
	host/browser host/native cmd
`

// heavy lists what would take the core past its size, with all that lies under each path.
const heavy = `
	net/http image html/template text/template math/big log/slog crypto/rand
	github.com/google/jsonschema-go github.com/Masterminds/semver buttercup/wasm/internal/exec/packages
	github.com/evanw/esbuild github.com/tetratelabs/wazero github.com/syumai/workers mvdan.cc/sh
	buttercup/wasm/internal/text/document github.com/klippa-app/go-pdfium
	github.com/BurntSushi/toml buttercup/wasm/internal/eval/trace buttercup/wasm/internal/eval/flow
`

const ownPrefix = "buttercup/wasm/internal/"

func within(name, parent string) bool {
	return name == parent || strings.HasPrefix(name, parent+"/")
}

// place is a package's position in layers, or -1.
func place(name string) int {
	for ; name != "."; name = path.Dir(name) {
		if at := slices.Index(strings.Fields(layers), name); at >= 0 {
			return at
		}
	}
	return -1
}

// breach says why a package may not import a path, or is empty if it may.
func breach(from, imported string) string {
	to, own := strings.CutPrefix(imported, ownPrefix)
	switch {
	case imported == "syscall/js" && !within(from, "host/browser"):
		return from + " imports syscall/js, which only host/browser may"
	case own && place(to) > place(from):
		return fmt.Sprintf("%s imports %s, which comes later in layers", from, to)
	}
	return ""
}

// breaches reads every Go file but tests, whatever its build tags.
func breaches(t *testing.T, source fs.FS) []string {
	var found []string
	require.NoError(t, fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == "testdata" {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		from := strings.TrimPrefix(path.Dir(name), "internal/")
		if place(from) < 0 {
			found = append(found, from+" is not in layers")
			return nil
		}
		for _, imported := range importsOf(t, source, name) {
			if why := breach(from, imported); why != "" {
				found = append(found, why)
			}
		}
		return nil
	}))
	slices.Sort(found)
	return slices.Compact(found)
}

func importsOf(t *testing.T, source fs.FS, name string) []string {
	text, err := fs.ReadFile(source, name)
	require.NoError(t, err)
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
	require.NoError(t, err)
	var paths []string
	for _, spec := range file.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, `"`))
	}
	return paths
}

func TestPackagesImportOnlyWhatIsBelowThem(t *testing.T) {
	assert.Empty(t, breaches(t, os.DirFS(".")))
}

func TestBreachesAreFound(t *testing.T) {
	importing := func(path string) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "package p\nimport %q", path)}
	}
	assert.Equal(t, []string{
		"agent imports syscall/js, which only host/browser may",
		"model/llm imports app, which comes later in layers",
		"stranger is not in layers",
	}, breaches(t, fstest.MapFS{
		"internal/agent/a.go":           importing("syscall/js"),
		"internal/host/browser/a.go":    importing("syscall/js"),
		"internal/model/llm/a.go":       importing(ownPrefix + "app"),
		"internal/stranger/a.go":        importing("fmt"),
		"internal/model/wire/chat/a.go": importing(ownPrefix + "model/wire/sse"),
	}))
}

func TestTheCoreLeavesOutHeavyLibraries(t *testing.T) {
	list := exec.Command("go", "list", "-buildvcs=false", "-deps", "./cmd/core")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	list.Stderr = os.Stderr
	output, err := list.Output()
	require.NoError(t, err)

	linked := strings.Fields(string(output))
	require.Contains(t, linked, ownPrefix+"agent")
	for _, name := range linked {
		for library := range strings.FieldsSeq(heavy) {
			assert.False(t, within(name, library), "the core links %s", name)
		}
	}
}
