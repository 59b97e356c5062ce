package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRender(t *testing.T) {
	const tab = `" target="_blank" rel="noopener noreferrer">`
	for source, want := range map[string]string{
		"**a** ~~b~~":                       "<p><strong>a</strong> <del>b</del></p>",
		"use <b onclick=x>this</b>":         "<p>use &lt;b onclick=x&gt;this&lt;/b&gt;</p>",
		"<script>\nalert(1)\n</script>":     "<pre><code>&lt;script&gt;\nalert(1)\n&lt;/script&gt;</code></pre>",
		"<!-- hidden -->":                   "<pre><code>&lt;!-- hidden --&gt;</code></pre>",
		"![cat](https://a.test/c.png)":      "<p>[image: cat] (https://a.test/c.png)</p>",
		"[a](https://a.test/?x=1&y=\"2\")":  `<p><a href="https://a.test/?x=1&amp;y=%222%22` + tab + "a</a></p>",
		"see https://a.test/x":              `<p>see <a href="https://a.test/x` + tab + "https://a.test/x</a></p>",
		"<me@a.test>":                       `<p><a href="mailto:me@a.test` + tab + "me@a.test</a></p>",
		"[a](JavaScript:alert(1))":          "<p>a (JavaScript:alert(1))</p>",
		"[a](&#106;avascript:x)":            "<p>a (&amp;#106;avascript:x)</p>",
		"<javascript:alert(1)>":             "<p>javascript:alert(1)</p>",
		"[a](data:text/html,x) [b](app.js)": "<p>a (data:text/html,x) b (app.js)</p>",
		"[a](//a.test) [b](http:x)":         "<p>a (//a.test) b (http:x)</p>",
		"- [x] done":                        "<ul>\n<li>☑ done</li>\n</ul>",
		"```\"><img>\n<i>\n```":             `<pre><code class="language-&quot;&gt;&lt;img&gt;">&lt;i&gt;` + "\n</code></pre>",
	} {
		assert.Equal(t, want, strings.TrimSpace(Render(source)), source)
	}
}

func TestStreamAgreesWithRenderWhereverTextIsSplit(t *testing.T) {
	blocks := []string{
		"# Title\n", "text\n", "\n", "\n", "\r\n", "1. one\n", "2. two\n", "- item\n", "   indented\n", "    code\n", "```js\n",
		"```\n", "> quote\n", "| a | b |\n|---|--:|\n", "| 1 | é |\n", "===\n", "---\n", "<div>\n", "<!--\n", "-->\n",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var source string
		for range 14 {
			source += blocks[random.IntN(len(blocks))]
		}
		var stream Stream
		var shown string
		for at := 0; at < len(source); {
			end := min(len(source), at+1+random.IntN(9))
			settled, open := stream.Write(source[at:end])
			shown, at = shown+settled, end
			require.Equal(t, Render(source[:end]), shown+open, "%q", source[:end])
		}
		rest, whole := stream.Close("the end")
		require.Equal(t, Render(source+"the end"), whole)
		require.Equal(t, whole, shown+rest)
	}
}

func TestStreamRendersLittleTwice(t *testing.T) {
	var paragraphs Stream
	for range 1000 {
		_, open := paragraphs.Write("A paragraph.\n\n")
		require.Equal(t, "<p>A paragraph.</p>\n", open)
	}

	var endless Stream
	for range 5000 {
		_, open := endless.Write("twenty bytes of text")
		require.Less(t, len(open), 2*partWeight)
	}
}

func TestNestingIsBoundedAndNoWordIsLost(t *testing.T) {
	for _, marks := range [][2]string{{">", ""}, {"- ", ""}, {"1. > ", ""}, {"*a ", " a*"}, {"![", "](x)"}, {"~~a _b ", " b_ a~~"}} {
		html := Render(strings.Repeat(marks[0], 5000) + "word" + strings.Repeat(marks[1], 5000))
		assert.Contains(t, html, "word", marks[0])
		for part := range strings.SplitSeq(html, PartEnd) {
			assert.LessOrEqual(t, strings.Count(part, "</")+strings.Count(part, "[image"), mostMarks, marks[0])
		}
	}
	assert.Equal(t, 3000, strings.Count(Render(strings.Repeat("- *item*\n", 3000)), "<em>"), "the limit is for each paragraph")
}
