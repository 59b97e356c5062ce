package bundle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/platform/download/downloadtest"
)

// withViews publishes two versions of a CommonJS react, and an ES module that needs the older.
func withViews(t *testing.T) *fixture {
	w := newFixture(t)
	for _, version := range []string{"18.0.0", "19.0.0"} {
		w.publish("react", version, `"exports": {".": "./index.js", "./jsx-runtime": "./jsx.js"},`, files{
			"index.js": `module.exports = process.env.NODE_ENV === "production" ? require("./absent") : require("./core")`,
			"core.js":  `exports.version = "` + version + `"; exports.state = {}`,
			"jsx.js":   `exports.jsx = (tag) => tag + " by " + require("./core.js").version; exports.state = require("react").state`,
		})
	}
	w.publish("@ui/kit", "1.0.0", `"module": "es/index.mjs", "peerDependencies": {"react": "^18.0.0"},`, files{
		"es/index.mjs": `import React, { state } from "react"; export { state }; export default React.version`,
	})
	return w
}

func TestAPageHasOneCopyOfAPackageHoweverItIsNamed(t *testing.T) {
	w := withViews(t)
	app := files{
		"package.json": `{"dependencies": {"react": "^18.0.0"}}`,
		"main.tsx": `import React from "react"; import version, * as kit from "@ui/kit"; import { state as a } from "react/jsx-runtime";
			import { state as b } from "https://esm.sh/react"; import { state as c } from "https://unpkg.com/react/core.js";
			const all = [React.state, kit.state, a, b, c, (await import("react")).state, require("react").state];
			console.log(<p />, version, new Set(all).size, typeof a)`,
	}
	assert.Equal(t, "p by 18.0.0 18.0.0 1 object", w.run(app))
	assert.Equal(t, []string{"@ui/kit@1.0.0", "react@18.0.0"}, w.link(app).Packages)
}

func TestWhatDecidesAVersion(t *testing.T) {
	const old, show = `{"dependencies": {"react": "18.0.0"}}`, `import { version } from "react"; console.log(version);`
	for name, c := range map[string]struct {
		files
		want string
	}{
		"nothing":      {files{"main.js": show}, "19.0.0"},
		"package.json": {files{"main.js": show, "package.json": old}, "18.0.0"},
		"a later URL":  {files{"main.js": show + `import "https://esm.sh/react@18.0.0"`}, "18.0.0"},
		"a peer":       {files{"main.js": show + `import "@ui/kit"`}, "18.0.0"},
		"the import map, before package.json": {files{"package.json": old, "index.html": `<script type="importmap">
			{"imports": {"react": "https://cdn.jsdelivr.net/npm/react@19.0.0/+esm"}}</script><script type="module">` + show + `</script>`}, "19.0.0"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, withViews(t).run(c.files)) })
	}
}

func TestAConflictOfVersionsIsAWarning(t *testing.T) {
	linked := withViews(t).link(files{"main.js": `import "@ui/kit"`, "package.json": `{"dependencies": {"react": "19.0.0"}}`})
	assert.Equal(t, []string{"main.js:1:8: warning: @ui/kit@1.0.0 wants react@^18.0.0, but the page's one copy is 19.0.0; " +
		"choose versions in package.json"}, problems(linked))
	assert.False(t, linked.Failed())
}

func TestPackagesAreFetchedOnceAndWorkOffline(t *testing.T) {
	w := withViews(t)
	app := files{"main.js": `import { version } from "react"; console.log(version)`}
	w.run(app)
	assert.NotEmpty(t, w.Requests())
	w.Offline = true
	assert.Equal(t, "19.0.0", w.run(app))
	assert.Empty(t, w.Requests())

	app["package.json"] = `{"dependencies": {"react": "^19"}}`
	assert.Equal(t, "19.0.0", w.run(app), "a new range that the kept version fits")
	app["package.json"] = `{"dependencies": {"react": "^18"}}`
	assert.Equal(t, []string{"main.js:1:25: cannot get the package react: cdn.test did not answer: " +
		"it is down, its name is wrong, or this machine is offline"}, problems(w.link(app)))
}

func TestAFailedDownloadIsNotKept(t *testing.T) {
	w := withViews(t)
	app := files{"main.js": `import { version } from "react"; console.log(version)`}
	w.Only = []string{}
	assert.Equal(t, []string{"main.js:1:25: the package react was not downloaded: the user denied it"}, problems(w.link(app)))
	assert.Empty(t, w.Requests())

	w.Only = nil
	core := cdn + "/react@19.0.0/core.js"
	whole := w.Files[core]
	w.Files[core] = downloadtest.Down
	assert.True(t, w.link(app).Failed())
	w.Files[core] = whole
	assert.Equal(t, "19.0.0", w.run(app))
}

func TestPackagesResolveAsForABrowser(t *testing.T) {
	w := newFixture(t)
	w.publish("modern", "1.0.0", `"imports": {"#os": {"node": "./no.js", "default": "./web.js"}},
		"exports": {".": {"types": "./no.ts", "node": "./no.js", "require": "./no.cjs", "browser": {"import": "./a.js"}}, "./x/*": "./deep/*.js"},`,
		files{"a.js": `export { default } from "#os"`, "web.js": `export default "conditions"`, "deep/y.js": `export default "pattern"`})
	w.publish("old", "1.0.0", `"main": "lib", "browser": {"./lib/node.js": "./lib/web.js", "ws": false},`, files{
		"lib/index.js":     `require("ws"); require("fs"); try { require("optional") } catch {} module.exports = require("./node") + require("../n.json")`,
		"lib/web.js":       `module.exports = "swapped"`,
		"n.json":           "1",
		"sub/package.json": `{"main": "../compiled"}`,
		"compiled.js":      `exports.__esModule = true; exports.default = "interop"`,
	})
	assert.Equal(t, "conditions pattern swapped1 interop", w.run(files{"main.mjs": `import a from "modern"; import b from "modern/x/y";
		import c from "old"; import d from "old/sub"; console.log(a, b, c, d)`}))
}

func TestAPackagesFaultIsLaidAtTheImport(t *testing.T) {
	for want, workspace := range map[string]files{
		"main.js:2:8: react@19.0.0 has no file /gone":                                           {"main.js": "import 'react'\nimport 'react/gone'"},
		"main.js:1:8: cannot get the package nope: " + cdn + "/nope/package.json was not found": {"main.js": "import 'nope'"},
		`main.js:1:8: ` + cdn + ` has no version of react that fits "7"; its newest is 19.0.0`:  {"main.js": "import 'react@7'"},
		`main.js:1:8: bad@1.0.0 cannot be linked for a browser: index.js:2: Unexpected ";"`:     {"main.js": "import 'bad'"},
		`main.js:1:8: react is wanted from "file:../r", but packages come only from npm, by version`: {
			"main.js": "import 'react'", "package.json": `{"dependencies": {"react": "file:../r"}}`},
	} {
		t.Run(want, func(t *testing.T) {
			w := withViews(t)
			w.publish("bad", "1.0.0", "", files{"index.js": "\n1+;"})
			assert.Equal(t, []string{want}, problems(w.link(workspace)))
		})
	}
}

func TestAnOptionalPeerIsThereOnlyIfTheAppHasIt(t *testing.T) {
	w := newFixture(t)
	w.publish("dom", "1.0.0", "", files{"index.js": `exports.flush = "flushed"`, "client.js": `exports.root = 1`})
	w.publish("router", "1.0.0", `"peerDependencies": {"dom": "^1"}, "peerDependenciesMeta": {"dom": {"optional": true}},`, files{
		"index.js": `try { require("dom/older") } catch {}
			try { console.log(require("dom").flush) } catch { console.log("alone") }`,
	})
	assert.Equal(t, "alone", w.run(files{"main.js": `import "router"`}))
	assert.Equal(t, "flushed", w.run(files{"main.js": `import "router"; import "dom/client"`}))
	assert.Equal(t, "flushed", w.run(files{"main.js": `import "router"`, "package.json": `{"dependencies": {"dom": "1.0.0"}}`}))
}
