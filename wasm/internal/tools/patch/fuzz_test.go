package patch

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func TestNoBlankIsKeptAfterALineContinuation(t *testing.T) {
	out, err := Edit{Old: "make\nend", New: "make \\\nend"}.Apply("make  \nend\n")
	require.NoError(t, err)
	require.Equal(t, "make \\\nend\n", out.Text)
}

// FuzzNearMatch quotes lines as a model would, with any mix of its usual slips,
// and changes one word. That word must be all that changes in the file.
func FuzzNearMatch(f *testing.F) {
	for slips := range uint8(32) {
		f.Add("if (a) {  \n\t\tsay(“it’s”)\n\n\t} ", " — $& \t\n\tend", slips)
		f.Add("0", " \n", slips)
		f.Add("0", "\\ \n", slips)
	}
	f.Fuzz(func(t *testing.T, before, after string, slips uint8) {
		if around := before + "|" + after; !utf8.ValidString(around) || strings.ContainsAny(around, "\r\ufeffQ") {
			t.Skip()
		}
		slip := func(n int) bool { return slips>>n&1 == 1 }
		quote := func(word string) string {
			lines := strings.Split("Q1"+before+word+after+"Q2", "\n")
			for i := range lines {
				if slip(0) {
					lines[i] = strings.TrimRight(lines[i], " \t")
				}
				if slip(1) {
					lines[i] = strings.NewReplacer("“", `"`, "”", `"`, "’", "'", "—", "-").Replace(lines[i])
				}
				if bare := strings.TrimLeft(lines[i], "\t"); slip(2) {
					lines[i] = strings.Repeat("    ", len(lines[i])-len(bare)) + bare
				}
				if slip(3) {
					lines[i] = fmt.Sprintf("%d\t%s", i+2, lines[i])
				}
			}
			return strings.Join(lines, "\n")
		}
		file := func(word string) string {
			text := "“top” \nQ1" + before + word + after + "Q2\n\tbottom "
			if slip(4) {
				return strings.ReplaceAll(text, "\n", "\r\n")
			}
			return text
		}
		out, err := Edit{Old: quote("Qold"), New: quote("Q$$new")}.Apply(file("Qold"))
		require.NoError(t, err)
		require.Equal(t, file("Q$$new"), out.Text)
	})
}
