//go:build !js

package child_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/host/native/child"
	"buttercup/wasm/internal/storage/vfs"
)

// pageFile is where the test leaves a page for its children, whose environment is empty.
func pageFile(parent int) string {
	return filepath.Join("/tmp", fmt.Sprint("buttercup-test-page-", parent))
}

// writePage packs the runtime as the build does.
func writePage(t *testing.T) {
	const root = "../../../../../js/"
	libraries := api.Build(api.BuildOptions{
		EntryPoints: []string{root + "vendor/node-libraries.mjs"}, Bundle: true, PreserveSymlinks: true,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	require.Empty(t, libraries.Errors, "run npm ci")
	scripts, err := filepath.Glob(root + "inner/node/*.js")
	require.NoError(t, err)
	assets := map[string][]byte{"node-libraries": libraries.OutputFiles[0].Contents}
	for _, name := range scripts {
		script, err := os.ReadFile(name)
		require.NoError(t, err)
		assets["node"] = append(assets["node"], script...)
	}
	var page []byte
	for name, script := range assets {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(script)
		require.NoError(t, writer.Close())
		text := base64.StdEncoding.EncodeToString(packed.Bytes())
		page = fmt.Appendf(page, `<template id="asset-%s">%s<br>%s</template>`, name, text[:10], text[10:])
	}
	require.NoError(t, os.WriteFile(pageFile(os.Getpid()), page, 0o600))
	t.Cleanup(func() { _ = os.Remove(pageFile(os.Getpid())) })
}

func TestNodeRunsOnTheInterpreter(t *testing.T) {
	writePage(t)
	sample, files := os.DirFS("../../../../../e2e/testdata/node"), map[string]string{}
	require.NoError(t, fs.WalkDir(sample, ".", func(name string, entry fs.DirEntry, err error) error {
		if data, err := fs.ReadFile(sample, name); err == nil {
			files[name] = string(data)
		}
		return err
	}))
	files["für await.mjs"] = "for await (const n of [1])\n  throw new Error(n);"
	client := toolchain.Client{Transport: child.Toolchain(), Engine: child.Engine(), Cache: forgetful{}}
	for script, want := range map[string]string{
		"node modules/main.mjs":                   `(?s)^imports come first 0 undefined undefined undefined\n\{ count: 1.*ERR_MODULE_NOT_FOUND\nSyntaxError\nexit 0`,
		"node loop.cjs | xargs":                   `^main tick promise immediate between second immediate timer thrice more exit\nexit 0`,
		"node files.cjs":                          `(?s)'ENOENT', 'EISDIR'.*é1X3.*null false\nexit 0`,
		"node typed/main.ts":                      `(?s)^Blue 4\n/typed/shape.ts:10\n.*RangeError: negative.*exit 1`,
		"node --test tests/mixed.test.mjs":        `(?s)tests 14\n.*pass 6\n.*fail 5\n.*mixed.test.mjs:8:.*exit 1`,
		"echo 1 | node -p 'fs.readFileSync(0)+2'": `^1\n2\nexit 0`,
		"node 'für await.mjs'":                    `^/für await.mjs:2\n  throw`,
		"node -e 'WebAssembly.compile()'":         `interpreter has no WebAssembly.*\nexit 1`,
		"timeout 1 node -e 'for (;;);'":           `^exit 124`,
	} {
		t.Run(script, func(t *testing.T) {
			request := toolchain.ShellRequest{Script: script + "; echo exit $?", Timeout: 2 * time.Minute}
			result, _, err := client.Shell(t.Context(), vfs.Memory(files), request)
			require.NoError(t, err)
			assert.Regexp(t, want, result.Output)
		})
	}
}

type forgetful struct{}

func (forgetful) CacheGet(context.Context, string) ([]byte, bool) { return nil, false }
func (forgetful) CachePut(context.Context, string, []byte)        {}
