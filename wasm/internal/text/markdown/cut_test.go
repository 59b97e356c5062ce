package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// repeated is a head, and then a line for each number up to count.
func repeated(head, line string, count int) string {
	var b strings.Builder
	b.WriteString(head)
	for n := range count {
		fmt.Fprintf(&b, line, n)
	}
	return b.String()
}

func longBlocks() map[string]string {
	return map[string]string{
		"table":             repeated("Before\n| a | b |\n|---|--:|\n", "| row%d | `x` |\n", 600),
		"quoted table":      repeated("> | a | b |\n> |---|---|\n", "> | row%d | x |\n", 600),
		"bullets":           repeated("", "- item%d\n", 1500),
		"numbers":           repeated("7. first\n", "1. item%d\n", 1500),
		"loose list":        repeated("", "- item%d\n\n", 1000),
		"nested list":       repeated("1. one\n2. two\n", "   - item%d\n", 1500) + "3. three\n",
		"code":              repeated("````go\n", "\tif a < %d {\n\n```\n", 700) + "````\n",
		"code with CRLF":    repeated("~~~\r\n", "line%d\r\n", 1500) + "~~~\r\n",
		"code in an item":   repeated("1. Do:\n    ```py\n", "      x = %d\n", 1500) + "    ```\n2. Done.\n",
		"code as an item":   repeated("> - ```\n", ">   x = %d\n", 1500) + ">   ```\n",
		"one line of code":  repeated("```json\n", `{"é":%d},`, 4000) + "\n```\n",
		"indented code":     repeated("", "    x = %d\n", 1500),
		"quotation":         repeated("", "> line%d\n", 1500),
		"quoted paragraphs": repeated("", "> line%d\n>\n", 1000),
		"lines":             repeated("", "line%d\n", 1500),
		"one line":          repeated("", "Sentence %d - is here. ", 2000) + "\n",
		"one quoted line":   repeated("> ", "word%d ", 5000) + "\n",
		"headings":          repeated("", "# Title%d\n", 1500),
		"paragraphs":        repeated("[a]\n\n", "Paragraph %d.\n\n", 1000) + "[a]: https://a.test\n",
	}
}

func uncut(source string) string { return renderTree(Parse([]byte(source)), []byte(source)) }

// joined does to the parts what a page's style does: it takes out each seam, with the tags that close before it and open after it.
func joined(html string) string {
	html = regexp.MustCompile(`(?s)(<table class="continued[^>]*>)\s*<thead>.*?</thead>\s*<tbody>`).ReplaceAllString(html, "$1")
	parts := strings.Split(html, PartEnd)
	opening, closing := regexp.MustCompile(`^\s*<\w+[^>]* class="continued[^>]*>(<code[^>]*>)?`), regexp.MustCompile(`(</code>|</tbody>\n)?</\w+>\s*$`)
	for i := 1; i < len(parts); i++ {
		for opening.MatchString(parts[i]) {
			parts[i-1], parts[i] = closing.ReplaceAllString(parts[i-1], ""), opening.ReplaceAllString(parts[i], "")
		}
	}
	return regexp.MustCompile(` (class="continue[^"]*"|width="\d+%")`).ReplaceAllString(strings.Join(parts, ""), "")
}

func TestALongBlockIsCutIntoPartsThatJoinToTheWhole(t *testing.T) {
	// A seam stands for a line break or the blank between two words, and blanks between tags mean nothing.
	for name, source := range longBlocks() {
		same := []string{"<br>\n", "", ">\n", ">", "\n<", "<"}
		if name == "one line" || name == "one quoted line" {
			same = append(same, " ", "")
		}
		plain := strings.NewReplacer(same...)
		source += "\nAfter.\n"
		html := Render(source)
		assert.Contains(t, html, PartEnd, name)
		assert.True(t, plain.Replace(uncut(source)) == plain.Replace(joined(html)), name)
		if t.Failed() {
			before, after, _ := strings.Cut(html, PartEnd)
			t.Fatalf("%q, then %q", before[max(len(before)-100, 0):], after[:min(len(after), 300)])
		}
	}
}

func TestPartsKeepTheNumbersOfAListAndTheWidthsOfATable(t *testing.T) {
	starts := regexp.MustCompile(`<ol start="(\d+)" class="continued[^>]*>\n<li>item(\d+)`).FindAllStringSubmatch(Render(repeated("", "0. item%d\n", 3000)), -1)
	require.Greater(t, len(starts), 2)
	for _, start := range starts {
		assert.Equal(t, start[2], start[1])
	}
	table := Render(repeated("|a|b|\n|-|-|\n|1|a cell that is longer than others|\n", "|%d|x|\n", 2000))
	assert.Equal(t, strings.Count(table, PartEnd)+1, strings.Count(table, `<th width="18%">a</th>`), table[:200])
}

func TestPartsAreSmallAndTheSameHoweverTheTextArrives(t *testing.T) {
	pieces := []string{
		"word ", "é", "\n", "\n\n", "\r\n", "- ", "1. ", "> ", "\t", "    ", "```\n", "|a|b|\n|-|-|\n", "|1|2|\n", "|", "# ", "<div>\n", "**", "===\n", "-\n",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 30 {
		var source string
		for len(source) < 40_000 {
			unit := ""
			for range 1 + random.IntN(4) {
				unit += pieces[random.IntN(len(pieces))]
			}
			source += strings.Repeat(unit, []int{1, 1, 1, 30, 2000}[random.IntN(5)])
		}
		var stream Stream
		var shown string
		for at, end := 0, 0; at < len(source); at = end {
			end = min(len(source), at+1+random.IntN(6000))
			settled, _ := stream.Write(source[at:end])
			shown += settled
			require.Less(t, len(stream.pending), 2*partWeight, "round %d", round)
		}
		rest, whole := stream.Close("")
		require.True(t, whole == shown+rest && whole == Render(source), "round %d", round)
		require.Equal(t, strings.Count(source, "é"), strings.Count(whole, "é"), "round %d", round)
	}
}
