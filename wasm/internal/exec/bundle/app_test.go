package bundle_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/storage/vfs"
)

func TestWorkspaceModulesRun(t *testing.T) {
	for name, c := range map[string]struct {
		files
		want string
	}{
		"circular imports": {files{
			"main.js":     `import { even } from "./lib/even.js"; console.log(even(10), even(7))`,
			"lib/even.js": `import { odd } from "../odd.js"; export const even = (n) => n === 0 || odd(n - 1)`,
			"odd.js":      `import { even } from "/lib/even.js"; export const odd = (n) => n !== 0 && even(n - 1)`,
		}, "true false"},
		"TypeScript by any of its names": {files{
			"main.ts": `import { A } from "./a.js"; import b from "./b"; import c from "@/c"; import type { T } from "./nowhere";
				console.log(A.Two as T, b, c)`,
			"a.ts": `export enum A { One, Two }`, "b/index.tsx": `export default "b"`, "src/c.ts": `export default "c"`,
		}, "1 b c"},
		"decorators": {files{"main.ts": `const say = (c: any) => console.log(c.name); @say class Tagged {}`}, "Tagged"},
		"data files": {files{
			"main.js": `import a from "./a.json" with { type: "json" }; import { n } from "./a.json"; import b from "./b c.csv";
				import c from "./c.svg?raw"; import d from "./d.png"; import e from "./e.module.css"; console.log(a.n, n, b, c, d, e.red)`,
			"a.json": `{"n": 1}`, "b c.csv": "x;y", "c.svg": "<svg/>", "d.png": "\x89PNG", "e.module.css": ".red { color: red }",
		}, "1 1 x;y <svg/> data:image/png;base64,iVBORw== e_red"},
		"import() runs a module when it is called": {files{
			"main.js": `console.log("first"); console.log((await import("./late.js")).x)`,
			"late.js": `console.log("second"); export const x = await "third"`,
		}, "first\nsecond\nthird"},
		"import() of a computed path": {files{
			"main.js": "const n = 2, a = await import(`./levels/l${n}.js`), b = await import('./levels/l' + (n - 1) + '.js');" +
				"console.log(a.default, b.default, (await import(`./games/${'go'}/index.js`)).default);" +
				"await import(`./levels/l${9}.js`).catch((error) => console.log(error.message))",
			"levels/l1.js": "export default 'one'", "levels/l2.js": "export default 'two'", "levels/notes.js": "not code at all",
			"games/go/index.js": "export default 'go'",
		}, "two one go\nCannot import ./levels/l9.js: there is no such file"},
		"each module has its own URL": {files{
			"main.js":    `import url from "./a b/c.js"; console.log(import.meta.url, url)`,
			"a b/c.js":   `export default new URL("d.png", import.meta.url).href`,
			"unused.tsx": "not code at all",
		}, "https://workspace.buttercup.invalid/main.js https://workspace.buttercup.invalid/a%20b/d.png"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, newFixture(t).run(c.files)) })
	}
}

func TestFullURLsAreLinkedAndKept(t *testing.T) {
	w := newFixture(t)
	w.Files["https://site.test/lib/a@1"] = `export { default } from "../b.js"`
	w.Files["https://site.test/b.js"] = `export default "old"`
	app := files{"main.js": `import a from "https://site.test/lib/a@1"; console.log(a)`}
	assert.Equal(t, "old", w.run(app))
	w.Files["https://site.test/b.js"] = `export default "new"`
	assert.Equal(t, "new", w.run(app))
	w.Offline = true
	assert.Equal(t, "new", w.run(app))
}

func TestFaultsCarryTheirPlace(t *testing.T) {
	for want, workspace := range map[string]files{
		`a.js:2:8: there is no file gone.js`:                                       {"main.js": `import "./a.js"`, "a.js": "\nimport './gone.js'"},
		`main.js:1:8: there is no file app.js; did you mean src/App.js?`:           {"main.js": `import "./app.js"`, "src/App.js": ""},
		`main.js:1:8: "a.js" names a package; for the file a.js, write "./a.js"`:   {"main.js": `import "a.js"`, "a.js": ""},
		`main.js:1:8: "node:fs" is part of Node.js, and this code runs in a brows`: {"main.js": `import "node:fs"`},
		`main.js:1:10: No matching export in "a.js" for import "b"`:                {"main.js": `import { b } from "./a.js"; b()`, "a.js": "export let a"},
		`main.js:2:15: Unexpected ";"`:                                             {"main.js": "\nlet é = '😀' +;"},
		`a.ts:1:8: Unexpected "="`:                                                 {"main.ts": `import "./a"`, "a.ts": "let a: = 1"},
		`a.json:2:1: `:                                                             {"main.js": `import "./a.json"`, "a.json": "{\n'a': 1}"},
		`main.js:1:8: a.js: it is text in an unknown encoding; save it as UTF-8`:   {"main.js": `import "./a.js"`, "a.js": "'caf\xe9'"},
		`package.json:2:1: not valid JSON`:                                         {"main.js": "", "package.json": "{\"a\": 1,\n}"},
		`main.js:1:8: https://site.test/a.js was not found`:                        {"main.js": `import "https://site.test/a.js"`},
		`index.html:3:7: Unexpected ";"`:                                           {"index.html": "<p>\n<script type=module>\nlet a=;</script>"},
		`index.html:2:15: Unexpected ";"`:                                          {"index.html": "\n<script>let a=;</script>"},
		`index.html:2:1: there is no file a.png`:                                   {"index.html": "\n<img src=a.png>"},
		`index.html:1:1: there is no file a.js`:                                    {"index.html": "<script src=a.js></script>"},
		`a.css:2:5: there is no file b.png`:                                        {"index.html": "<link rel=stylesheet href=a.css>", "a.css": "a{\ntop:url(b.png)}"},
		`a.js:1:8: import works only in a module`:                                  {"index.html": "<script src=a.js></script>", "a.js": `import "./b.js"`},
		`index.html:2:2: not valid JSON`:                                           {"index.html": "<script type=importmap>\n{,}</script>"},
	} {
		t.Run(want, func(t *testing.T) {
			linked := newFixture(t).link(workspace)
			assert.True(t, linked.Failed())
			got := strings.Join(problems(linked), "\n")
			assert.True(t, strings.HasPrefix(got, want) && len(linked.Problems) == 1, got)
		})
	}
}

func TestAStackTraceMapsToTheWorkspace(t *testing.T) {
	w := newFixture(t)
	w.publish("pad", "1.0.0", "", files{"index.js": "\n\nexports.call = (f) => f()"})
	thrower := "type T = number;\n\nexport function fail(): T {\n  throw new Error('no');\n}"
	main := "import { call } from 'pad';\nimport { fail } from './lib/fail';\ncall(fail);"
	for _, workspace := range []files{
		{"main.js": main, "lib/fail.ts": thrower},
		{"main.js": main, "lib/fail.ts": thrower, "index.html": "<script type=module src=main.js></script>"},
	} {
		stack := w.run(workspace)
		assert.Contains(t, stack, "at fail (lib/fail.ts:4:9)")
		assert.Contains(t, stack, "main.js:3:")
	}
	assert.Contains(t, w.run(files{"index.html": "<p>\n<script>\n\n  null.x</script>"}), "index.html:4:8")
}

func TestFilesAsWindowsSavesThemLinkAlike(t *testing.T) {
	w := newFixture(t)
	w.publish("v", "1.0.0", "", files{"index.js": "export default 1"})
	w.publish("v", "2.0.0", "", files{"index.js": "export default 2"})
	wide := func(text string) string {
		data := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(text)) {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return string(data)
	}
	for name, save := range map[string]func(string) string{
		"BOM":    func(text string) string { return "\ufeff" + text },
		"CRLF":   strings.NewReplacer("\n", "\r\n").Replace,
		"UTF-16": wide,
	} {
		output := w.run(files{
			"index.html":   save("<P>é\n<SCRIPT TYPE=\"Module\"\nSRC=\".\\js\\main.js\"></SCRIPT>"),
			"js/main.js":   save("import v from 'v'\nimport a from './a.json'\nconsole.log(v, a)\nthrow new Error()"),
			"js/a.json":    save("\"é\"\n"),
			"package.json": save("{\n\"dependencies\": {\"v\": \"1.0.0\"}}"),
		})
		assert.Contains(t, output, "1 é\nError\n    at js/main.js:4:7", name)
	}
}

func TestWhatCannotBeLinkedAtAllIsAnError(t *testing.T) {
	w := newFixture(t)
	workspace := vfs.Memory(files{"a.css": "", "site/Index.html": ""})
	_, err := w.client.LinkPage(t.Context(), workspace, "index.html")
	assert.EqualError(t, err, "there is no file index.html; did you mean site/Index.html?")
	_, err = w.client.LinkPage(t.Context(), workspace, "a.css")
	assert.EqualError(t, err, "a.css is not a page: name an .html file")
	_, err = w.client.LinkModule(t.Context(), workspace, "a.css")
	assert.EqualError(t, err, "a.css is not a JavaScript or TypeScript module")
}
