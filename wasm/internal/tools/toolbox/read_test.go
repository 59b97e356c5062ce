package toolbox

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/tools/tool"
)

// savedForms gives the ways in which editors save one text.
func savedForms() map[string]func(string) string {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	return map[string]func(string) string{
		"clean":     func(text string) string { return text },
		"BOM":       func(text string) string { return "\ufeff" + text },
		"CRLF":      crlf,
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16 LE": func(text string) string { return wide(crlf(text), false) },
		"UTF-16 BE": func(text string) string { return wide(text, true) },
	}
}

func blankPNG(t *testing.T, width, height int) string {
	var data bytes.Buffer
	require.NoError(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))))
	return data.String()
}

func TestASavedFileReadsAndGrepsAsACleanOne(t *testing.T) {
	for name, save := range savedForms() {
		d := newFixture(t, fileSet{"a.csv": save("item,price\n\ncafé 🧈,3\n")})
		assert.Equal(t, "1\titem,price\n2\t\n3\tcafé 🧈,3", d.call("read", given{"path": "./a.csv"}), name)
		assert.Equal(t, "a.csv:1: item,price\na.csv:3: café 🧈,3", d.call("grep", given{"pattern": "^item|CAFÉ.*3$", "ignore_case": true}), name)
	}
}

func TestAnUnknownEncodingIsNamedAndNeverShown(t *testing.T) {
	d := newFixture(t, fileSet{"latin.txt": "\x81\x40 total\n", "bare.txt": wide("total\n", false)[2:], "a.png": blankPNG(t, 1, 1), "ok.txt": "x"})
	for _, path := range []string{"latin.txt", "bare.txt"} {
		d.refuses("read", given{"path": path}, "unknown encoding")
		d.refuses("edit", given{"path": path, "old_string": "t", "new_string": "x"}, "unknown encoding")
		d.refuses("write", given{"path": path, "content": "x", "append": true}, "unknown encoding")
	}
	assert.Equal(t, "[No match in 1 file.]\n[Not searched (binary, damaged, or text in an unknown encoding): bare.txt, latin.txt.]",
		d.call("grep", given{"pattern": "total"}))
}

func TestFollowingTheNotesReadsEveryLineOnce(t *testing.T) {
	var text, want strings.Builder
	for i := 1; i <= 300; i++ {
		line := strings.Repeat("é", i%40)
		fmt.Fprintf(&text, "%s\n", line)
		fmt.Fprintf(&want, "%d\t%s\n", i, line)
	}
	note := regexp.MustCompile(`\[Lines \d+-\d+ of 300\. For the rest, read with offset (\d+)\.\]$`)
	for _, limit := range []tool.Limit{{Lines: 7, Bytes: 50_000}, {Lines: 2000, Bytes: 1500}} {
		d, got := newFixture(t, fileSet{"a": text.String()}, limitedTo(limit.Lines, limit.Bytes)), ""
		for offset := 1; offset > 0; {
			page := d.call("read", given{"path": "a", "offset": offset})
			require.Equal(t, page, limit.Cut(page), "the gate would cut the page again")
			got, offset = got+note.ReplaceAllString(page, ""), 0
			if next := note.FindStringSubmatch(page); next != nil {
				offset, _ = strconv.Atoi(next[1])
			}
		}
		assert.Equal(t, want.String(), got+"\n")
	}
}

func TestRead(t *testing.T) {
	d := newFixture(t, fileSet{"src/App.tsx": "a\nb\nc", "empty": "", "min.js": strings.Repeat("é", 2000) + "\nend"}, limitedTo(100, 1000))
	assert.Equal(t, "2\tb\n[Lines 2-2 of 3. For the rest, read with offset 3.]", d.call("read", given{"path": "/src/App.tsx", "offset": 2, "limit": 1}))
	assert.Equal(t, "[empty is empty.]", d.call("read", given{"path": "empty"}))
	assert.Regexp(t, `^1\té+\n\[Line 1 is cut at 596 of 4000 bytes.*\n.*offset 2\.\]$`, d.call("read", given{"path": "min.js"}))
	d.refuses("read", given{"path": "src/App.tsx", "offset": 4}, "which has 3 lines")
	d.refuses("read", given{"path": "src/App.tsx", "limit": -1}, "negative")
	d.refuses("read", given{"path": "src"}, "is a folder")
	d.refuses("read", given{"path": "app.js"}, "did you mean src/App.tsx?")
}

func TestReadShowsAPicture(t *testing.T) {
	whole := blankPNG(t, 30, 20)
	d := newFixture(t, fileSet{"no-extension": whole, "cut.png": whole[:40]})
	result, err := d.try(t.Context(), "read", given{"path": "no-extension"})
	require.NoError(t, err)
	assert.Contains(t, result.Text, "30 × 20")
	require.Len(t, result.Images, 1)
	assert.Equal(t, whole, string(result.Images[0].Data))
	d.refuses("read", given{"path": "cut.png"}, "damaged")
}

func TestList(t *testing.T) {
	files := fileSet{"index.html": "hello", "src/a.js": "", "src/b.js": "", "src/ui/c.js": "", "src2.txt": ""}
	d := newFixture(t, files)
	assert.Equal(t, "src/a.js (0 B)\nsrc/b.js (0 B)\nsrc/ui/c.js (0 B)", d.call("list", given{"prefix": "./src"}))
	assert.Equal(t, "index.html (5 B)", d.call("list", given{"prefix": "ind"}))
	assert.Equal(t, "[No file's path starts with lib.]", d.call("list", given{"prefix": "lib/"}))
	assert.Equal(t, "[The workspace is empty.]", newFixture(t, nil).call("list", given{}))
	assert.Equal(t, "index.html (5 B)\nsrc/ (3 files)\nsrc2.txt (0 B)\n[5 files are too many to name. List one folder, or use glob.]",
		newFixture(t, files, limitedTo(4, 5000)).call("list", given{}))
	assert.Contains(t, newFixture(t, files, limitedTo(2, 5000)).call("list", given{}), "Cut: there are 5 files")
}

func TestGlob(t *testing.T) {
	d := newFixture(t, fileSet{"a.js": "", "src/b.js": "", "src/ui/c.ts": "", "pages/[id].js": ""}, limitedTo(3, 5000))
	for pattern, want := range map[string]string{
		"*.js":               "a.js",
		"./src/**/*.{js,ts}": "src/b.js\nsrc/ui/c.ts",
		"src/?.js":           "src/b.js",
		"pages/[id].js":      "pages/[id].js",
		"*.ts":               "[Nothing matches from the top folder. These match further down.]\nsrc/ui/c.ts",
		"*.go":               "[No file matches, among 4.]",
		"**":                 "a.js\npages/[id].js\nsrc/b.js\n[The first 3 of 4 files. Narrow the pattern for the rest.]",
	} {
		assert.Equal(t, want, d.call("glob", given{"pattern": pattern}), pattern)
	}
	d.refuses("glob", given{"pattern": "*.{js"}, "not a glob")
	d.refuses("glob", given{"pattern": strings.Repeat("{a,b}", 40)}, "not a glob")
}

func TestGrep(t *testing.T) {
	files := fileSet{"a.md": "Run\n", "src/b.js": "run(1)\nrun(2)\n", "min.js": strings.Repeat("x", 5000) + "needle" + strings.Repeat("y", 5000)}
	d, both := newFixture(t, files), "src/b.js:1: run(1)\nsrc/b.js:2: run(2)"
	for _, glob := range []string{"", "*.js", "src", "./src/", "src/*.js", "b.js"} {
		assert.Equal(t, both, d.call("grep", given{"pattern": "run", "glob": glob}), glob)
	}
	assert.Equal(t, "a.md:1: Run", d.call("grep", given{"pattern": "run", "glob": "*.md", "ignore_case": true}))
	assert.Regexp(t, `^min.js:1: …x{100}needley{194}…$`, d.call("grep", given{"pattern": "needle"}))
	assert.Regexp(t, `plain text.\]\nsrc/b.js:2: run\(2\)$`, d.call("grep", given{"pattern": "run(2"}))
	assert.Regexp(t, `^src/b.js:1: run\(1\)\n\[There are more`, newFixture(t, files, limitedTo(1, 5000)).call("grep", given{"pattern": "run"}))
	newFixture(t, files, strictly).refuses("grep", given{"pattern": "run(2"}, "missing closing )")
	d.refuses("grep", given{"pattern": "run(?=x)"}, "look-around")
	d.refuses("grep", given{"pattern": ""}, "empty")
	d.refuses("grep", given{"pattern": "run", "glob": "*.py"}, "nothing was searched")
}

func TestASearchHearsStopWhenItYields(t *testing.T) {
	files := fileSet{}
	for i := range 200 {
		files[strconv.Itoa(i)] = "text"
	}
	for _, name := range []string{"grep", "glob"} {
		ctx, stop := context.WithCancel(t.Context())
		yields := 0
		_, err := newFixture(t, files, func(w *Workspace) { w.Yield = func() { yields++; stop() } }).try(ctx, name, given{"pattern": "absent"})
		assert.ErrorIs(t, err, context.Canceled, name)
		assert.Equal(t, 1, yields, name)
		stop()
	}
}
