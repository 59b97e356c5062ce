package toolbox

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/platform/download/downloadtest"
	"buttercup/wasm/internal/tools/tool"
)

// askWeb calls a network tool, and gives its text or its error.
func askWeb(t *testing.T, it tool.Tool, args string) string {
	t.Helper()
	plan, err := it.Prepare(json.RawMessage(args))
	require.NoError(t, err)
	result, err := plan.Run(t.Context())
	if err != nil {
		return "error: " + err.Error()
	}
	if result.Failed {
		return "failed: " + result.Text
	}
	return result.Text
}

func TestHTTPGet(t *testing.T) {
	web := &downloadtest.Web{Files: map[string]string{
		"https://a.test/text":   "naïve text",
		"https://a.test/utf16":  "\xff\xfeh\x00i\x00",
		"https://a.test/png":    "\x89PNG\x00",
		"https://a.test/closed": downloadtest.NoCORS,
	}}
	for args, want := range map[string]string{
		`{"url": " https://a.test/text "}`:                "HTTP 200 text/plain\n\nnaïve text",
		`{"url": "https://a.test/text", "max_chars": 3}`:  "naï\n[Cut: this is 3 of 10 characters.",
		`{"url": "https://a.test/text", "max_chars": -1}`: "naïve text",
		`{"url": "https://a.test/utf16"}`:                 "\n\nhi",
		`{"url": "https://a.test/png"}`:                   "[5 bytes, not shown: it is a binary file",
		`{"url": "https://a.test/none"}`:                  "failed: HTTP 404",
		`{"url": "https://a.test/closed"}`:                "(CORS)",
	} {
		assert.Contains(t, askWeb(t, HTTPGet(web.Client()), args), want)
	}
}

func smallNPM() (NPM, *downloadtest.Web) {
	manifest := `{"version": "2.1.0", "description": "Dates.", "license": {"type": "MIT"}, "types": "a.d.ts",
		"exports": {".": {"import": "./a.mjs"}, "./utc": "./utc.mjs"}, "dependencies": {"tz": "^1"}}`
	files := []string{`{"name": "/README.md", "size": 7}`, `{"name": "/lib/a.js", "size": 2}`}
	for i := range 150 {
		files = append(files, fmt.Sprintf(`{"name": "/locale/%d.js", "size": 1}`, i))
	}
	web := &downloadtest.Web{Files: map[string]string{
		"https://cdn.test/npm/@s/day/package.json":       manifest,
		"https://cdn.test/npm/@s/day@2.1.0/package.json": manifest,
		"https://cdn.test/npm/@s/day@2.1.0/README.md":    "# Dates",
		"https://cdn.test/npm/closed/package.json":       downloadtest.NoCORS,
		"https://data.test/v1/packages/npm/@s/day": `{"tags": {"latest": "2.1.0"},
			"versions": [{"version": "3.0.0-rc.1"}, {"version": "2.1.0"}, {"version": "1.0.0"}]}`,
		"https://data.test/v1/packages/npm/@s/day@2.1.0?structure=flat": `{"files": [` + strings.Join(files, ",") + `]}`,
	}}
	client := func() toolchain.Client { return toolchain.Client{Transport: handler.Local{}, Downloads: web.Client()} }
	return NPM{client, func() (string, string) { return "https://cdn.test/npm/", "https://data.test/v1/" }}, web
}

func TestNPMInfo(t *testing.T) {
	npm, web := smallNPM()
	assert.Equal(t, `@s/day@2.1.0
description: Dates.
main file: a.mjs
types: a.d.ts
imports: @s/day, @s/day/utc
dependencies: tz ^1
tags: latest 2.1.0
versions: 2.1.0, 1.0.0
`, askWeb(t, npm.Info(), `{"name": "@s/day"}`))

	for args, want := range map[string]string{
		`{"name": "@s/day@^2"}`:              "@s/day@2.1.0\n",
		`{"name": "@s/day", "version": "9"}`: `no version of @s/day that fits "9"; its newest is 2.1.0`,
		`{"name": "nothing"}`:                "error: cannot get the package nothing: https://cdn.test/npm/nothing/package.json was not found",
		`{"name": "closed"}`:                 "(CORS)",
		`{"name": "../up"}`:                  "is not the name of a package",
	} {
		assert.Contains(t, askWeb(t, npm.Info(), args), want)
	}

	web.Only = []string{"https://cdn.test"}
	assert.Contains(t, askWeb(t, npm.Info(), `{"name": "@s/day"}`), "tz ^1\nversions: unknown: not downloaded: the user denied it")
}

func TestNPMFile(t *testing.T) {
	npm, _ := smallNPM()
	for args, want := range map[string]string{
		`{"name": "@s/day"}`:                                      "@s/day@2.1.0/\n\nREADME.md  7 bytes\nlib/  1 file\nlocale/  150 files",
		`{"name": "@s/day", "path": "lib/"}`:                      "@s/day@2.1.0/lib\n\nlib/a.js  2 bytes",
		`{"name": "@s/day", "path": "./README.md"}`:               "@s/day@2.1.0/README.md\n\n# Dates",
		`{"name": "@s/day", "path": "../../README.md"}`:           "@s/day@2.1.0/README.md\n\n# Dates",
		`{"name": "@s/day/README.md"}`:                            "@s/day@2.1.0/README.md\n\n# Dates",
		`{"name": "@s/day", "path": "readme.md"}`:                 "error: @s/day@2.1.0/readme.md was not found; did you mean README.md?",
		`{"name": "@s/day", "path": "x.js"}`:                      "error: @s/day@2.1.0/x.js was not found; omit path to list the package's files",
		`{"name": "@s/day", "path": "README.md", "max_chars": 1}`: "@s/day@2.1.0/README.md\n\n#\n[Cut: this is 1 of 7 characters. Raise max_chars for more.]",
	} {
		assert.Equal(t, want, askWeb(t, npm.File(), args))
	}
}
