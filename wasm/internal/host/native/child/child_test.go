//go:build !js

package child_test

import (
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/host/native/child"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/toolbox"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "--as-child" && len(os.Environ()) > 0 && os.PathSeparator == '/' {
		panic("a child was given an environment")
	}
	page, _ := os.ReadFile(pageFile(os.Getppid())) // only the test of Node leaves one
	child.Main(string(page))
	os.Exit(m.Run())
}

func run(t *testing.T, job sandbox.Job, texts map[string]string) string {
	t.Helper()
	files := vfs.Memory(texts)
	linker := func() sandbox.Linker { return toolchain.Client{Transport: child.Toolchain()} }
	if job.Timeout == 0 {
		job.Timeout = time.Minute
	}
	result, err := toolbox.RunJob(t.Context(), sandbox.Linking{Linker: linker, Files: files, Next: child.Runner(files)}, job)
	require.NoError(t, err)
	return result.Text
}

func TestCodeRunsAsInAWorker(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-test")
	for code, want := range map[string]string{
		`console.log("%s!", "hi", new Map([[1, {a: undefined}]])); console.warn(NaN); return [1n]`: "hi! Map {1 => {\"a\": undefined}}\n[warn] NaN\n=> [1n]",
		`return [await files.list(), await files.read("a.txt"), (await files.bytes("a.txt"))[1]]`:  `=> [["a.txt"], "né", 195]`,
		`await files.read("A.txt")`: "[uncaught] Error: A.txt: no such file (there is a.txt)\n    at line 1: await files.read(\"A.txt\")",
		`setTimeout(() => console.log(2), 5); setInterval(() => {}, 1); clearTimeout(setTimeout(() => console.log(3))); console.log(1)`: "1\n2",
		`await new Promise((done) => setTimeout(done, 5)); return ""`:                                                                   "=> ",
		`async function* count() { yield 1; yield 2 }; let sum = 0; for await (const n of count()) sum += n; return sum`:                "=> 3",
		`return new TextDecoder().decode(new TextEncoder().encode("né😀").subarray(1))`:                                                  "=> é😀",
		`return [btoa("né"), atob("buk="), new URL("../b?q=1", "http://x/a/c").searchParams.get("q")]`:                                  `=> ["buk=", "né", "1"]`,
		`const a = {d: new Date(0), s: new Set([1])}; a.a = a; const b = structuredClone(a); return [b.a === b, b !== a, b.d, b.s]`:     "=> [true, true, 1970-01-01T00:00:00.000Z, Set {1}]",
		`return new Set([crypto.randomUUID(), crypto.randomUUID()]).size`:                                                               "=> 2",
		`return "née 1".match(/\p{L}+/u)?.[0]`:                                                                                          "=> née",
		`return Object.groupBy([1, 2, 3].toReversed(), (n) => n % 2)[1]`:                                                                "=> [3, 1]",
		`return [(1234567.891).toLocaleString(), (1234.5).toLocaleString("de-DE", {minimumFractionDigits: 2})].join(" ")`:               "=> 1,234,567.891 1.234,50",
		`Promise.reject(new Error("handled")).catch(() => {}); Promise.reject("lost")`:                                                  "[uncaught] lost",
		"const a = 1;\n\nthrow new RangeError('far')":                                                                                   "[uncaught] RangeError: far\n    at line 3: throw new RangeError('far')",
		"const a = 1;\nconst b = ;":   "[uncaught] SyntaxError: Unexpected \";\"\n    at line 2: const b = ;",
		"const f = () => f();\nf()":   "[uncaught] RangeError: Maximum call stack size exceeded\n    at line 1: const f = () => f();\n    at line 2: f()",
		`await new Promise(() => {})`: "[uncaught] Error: It awaits a promise that nothing will settle.",
		`return [typeof Host, typeof go, typeof process, typeof require].join()`: "=> undefined,undefined,undefined,undefined",
	} {
		assert.Equal(t, want, run(t, sandbox.Job{Code: code}, map[string]string{"a.txt": "né"}), code)
	}
	assert.Contains(t, run(t, sandbox.Job{Code: `require("fs")`}, nil), "This is not Node")
	modules := map[string]string{"a.ts": "export const a: number = 1", "b.js": "export default 2"}
	assert.Equal(t, "=> 3", run(t, sandbox.Job{Code: "// a\nimport {\n a } from './a.ts'\nreturn a + (await import('./b.js')).default"}, modules))
	assert.Contains(t, run(t, sandbox.Job{Code: "import './b.js';\n\nnull.x"}, modules), "run_js.mjs:3")
	assert.Contains(t, run(t, sandbox.Job{Code: "sloppy = `\nimport a from 'b'; await import('c')`; return sloppy"}, nil), "await import('c')")
	assert.Contains(t, run(t, sandbox.Job{Code: `await fetch("a.txt")`}, nil), "no fetch in the terminal")
}

func TestAModuleRunsWithItsImports(t *testing.T) {
	files := map[string]string{
		"lib.ts":   "export function check(n: number) {\n  if (n < 0) throw new Error('below zero')\n  return n\n}",
		"main.js":  "import { check } from './lib'\nconst one = await Promise.resolve(1)\nexport const other = 2\nexport function main({ n }) { return check(n) + one }",
		"plain.js": "/*! licence */\nconsole.log(`\nexport { a };`, import.meta.url)",
	}
	assert.Equal(t, "=> 42", run(t, sandbox.Job{Module: "main.js", Arg: json.RawMessage(`{"n": 41}`)}, files))
	assert.Regexp(t, `^\[uncaught\] Error: below zero\n    at lib.ts:2:\d+\n    at main.js:4:\d+$`,
		run(t, sandbox.Job{Module: "main.js", Arg: json.RawMessage(`{"n": -1}`)}, files))
	assert.Equal(t, "\nexport { a }; "+toolchain.Root+"plain.js", run(t, sandbox.Job{Module: "plain.js"}, files))
}

func TestEndlessCodeIsKilled(t *testing.T) {
	assert.Contains(t, run(t, sandbox.Job{Code: "for (;;);", Timeout: 50 * time.Millisecond}, nil), "Timed out after 50 ms")

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := child.Runner(vfs.Memory(nil)).Run(ctx, sandbox.Job{Code: "for (;;);", Timeout: time.Hour})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
