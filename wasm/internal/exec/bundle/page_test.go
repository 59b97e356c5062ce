package bundle_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPagesScriptsRunAsOnAServer(t *testing.T) {
	output := newFixture(t).run(files{
		"site/index.html": `
			<script type="importmap">{"imports": {"count": "./count.js", "lib/": "/deep/lib/"},
				"scopes": {"./old/": {"count": "./old/count.js"}}}</script>
			<script type="module">import { next } from "count"; import "lib/a.js"; console.log("module", next(), shared)</script>
			<script src="classic.js?v=2"></script>
			<script>console.log("inline", shared); import("./count.js").then((m) => globalThis.later = m)</script>
			<script type="module" src="second.js"></script>
			<script type="text/template">not code at all</script>`,
		"site/classic.js":    `const shared = "global"`,
		"site/count.js":      `let n = 0; export const next = () => ++n`,
		"site/deep/lib/a.js": `console.log("prefix")`,
		"site/old/count.js":  `export const next = () => "scoped"`,
		"site/old/user.js":   `export { next as old } from "count"`,
		"site/second.js": `import { next } from "./count.js"; import { old } from "./old/user.js";
			await new Promise((resolve) => setTimeout(resolve)); console.log(next(), later.next(), old())`,
	})
	assert.Equal(t, "inline global\nprefix\nmodule 1 global\n2 3 scoped", output)
}

func TestAPageHoldsItsStylesAndPictures(t *testing.T) {
	w := newFixture(t)
	w.publish("theme", "1.0.0", `"main": "t.css",`, files{"t.css": ".theme{top:url(f.woff2?v=1)}", "f.woff2": "\x00F"})
	linked := w.link(files{
		"index.html": `<link rel="stylesheet" href="css/a.css" media="screen">
			<link rel="stylesheet" href="https://fonts.test/a.css">
			<img src="/dot.png" srcset="public/dot.png 2x"><p style="background: url(public/dot.png)">
			<script type="module">import "./css/c.css"; import "theme"</script>`,
		"css/a.css":      `@import "b.css"; .a { content: "</style>" }`,
		"css/b.css":      `.b { background: url("../public/dot.png") }`,
		"css/c.css":      `.c { top: 0 }`,
		"public/dot.png": "\x89PNG",
	})
	require.Empty(t, problems(linked))
	page := strings.Join(strings.Fields(string(linked.Code)), " ")
	assert.Equal(t, 4, strings.Count(page, "data:image/png;base64,iVBORw=="))
	assert.Equal(t, 2, strings.Count(page, "</style>"))
	assert.Regexp(t, `<style media="screen">.*\.b {.*\.a {.*href="https://fonts.test/a.css".*\.c {.*\.theme { top: url\(data:font/woff2`, page)
}

func TestAPageKeepsItsLines(t *testing.T) {
	page := "<style>\na{top:url(#a)}\n</style>\n<script>\nlet a\n</script>\n<script type=importmap>\n{}</script><b onclick=x()>"
	before, _, found := strings.Cut(string(newFixture(t).link(files{"index.html": page}).Code), "<b onclick=x()>")
	require.True(t, found)
	assert.Equal(t, strings.Count(page, "\n"), strings.Count(before, "\n"))
}

func TestAScriptTagOnAPublicCDNComesFromTheUsersOwn(t *testing.T) {
	w := newFixture(t)
	w.publish("chart.js", "4.0.0", `"jsdelivr": "umd.js", "main": "no.js",`, files{"umd.js": "var Chart = 'drawn'"})
	app := files{"index.html": `<script src="https://unpkg.com/chart.js@4" integrity="x"></script><script>console.log(Chart)</script>`}
	assert.Equal(t, "drawn", w.run(app))
	for _, request := range w.Requests() {
		assert.Regexp(t, "^"+regexp.QuoteMeta(cdn), request.URL)
	}
	w.Offline = true
	assert.Equal(t, "drawn", w.run(app))
}

func TestAScriptThatWaitsForBabelIsReported(t *testing.T) {
	w, page := newFixture(t), "<p>\n<script type=\"text/babel\">show(<b/>)</script>"
	assert.Equal(t, []string{`index.html:2:1: a script of type text/babel runs only beside Babel: give it type="module", in which JSX is compiled`},
		problems(w.link(files{"index.html": page})))
	assert.Empty(t, problems(w.link(files{"index.html": page + `<script src="babel.min.js"></script>`, "babel.min.js": ""})))
}
