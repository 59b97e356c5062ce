package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

func TestMentionsGiveFilesLinesAndFolders(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "\ufeffone\r\ntwo\r\n", "my notes.md", "first\nsecond\nthird\n", "src/deep/b.js", "hidden()")
		tab.Edit("a.txt", "one\nby hand\n")
		tab.Send(`Compare @a.txt, @"my notes.md":2 and @src (not @types/node or me@a.txt). Again: @./a.txt`, Writes("a.txt", "new"))
		_, told, _ := strings.Cut(tab.Sent()[0].Last(), "not orders.")
		assert.Equal(t, "\n\na.txt\n1\tone\n2\tby hand\n\nmy notes.md\n2\tsecond\n[Lines 2-2 of 3. For the rest, read with offset 3.]\n\nsrc/\nsrc/deep/b.js (8 B)", told)
		assert.Contains(t, tab.File("a.txt"), "new", "a file that was mentioned counts as read")

		tab.Send("What of @a.txt:50?")
		assert.Contains(t, tab.Shown(), "The model was not given @a.txt: offset 50 is past the end")
	})
}

func TestMentionsKeepToTheWindowAndAskAboutSecrets(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"contextWindow": 8000})
		line := "Read"
		for n := range 9 {
			tab.Drop(fmt.Sprintf("%d.txt", n), strings.Repeat("some words\n", 5000))
			line += fmt.Sprintf(" @%d.txt", n)
		}
		tab.Send(line)
		assert.Less(t, len(lastSent(tab).Last()), 16500)
		assert.Regexp(t, `There was no room for .*8\.txt\. The model`, tab.Shown())

		tab.Send("/clear")
		tab.Configure(settings.Patch{"provider": "gateway", "baseUrl": "http://localhost:1", "model": "m"})
		tab.Drop(".env", "KEY=hush")
		tab.Choice.Store("DENY")
		tab.Send("See @.env")
		assert.Equal(t, "Send .env to m?", Last[protocol.Question](tab.Screen).Title)
		assert.NotContains(t, lastSent(tab).All(), "hush")
	})
}

func TestMentionsAreCompleted(t *testing.T) {
	Run(t, func(tab *Tab) {
		complete := func(line string) (lines []string) {
			for _, c := range Do(t, tab, protocol.Complete{Line: line}) {
				lines = append(lines, c.Line)
			}
			return lines
		}
		tab.Drop(".gitignore", "dist/\n", "src/main view.js", "")
		tab.Edit("dist/main.js", "")
		assert.Equal(t, []string{`See @"src/main view.js"`}, complete("See @MN"))
		tab.Drop("menu.js", "")
		assert.Equal(t, []string{"/plan fix @menu.js"}, complete("/plan fix @mnu"))
		assert.Empty(t, complete("/new @mnu"))
	})
}

func TestAMentionNeedNotHaveTheNamesCaseOrUnicodeForm(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("README.md", "one", "Docs/cafe\u0301.txt", "two", "test/a.js", "")
		tab.Send("See @readme.md, @docs/café.txt and @Test")
		_, told, _ := strings.Cut(lastSent(tab).Last(), "not orders.")
		assert.Equal(t, "\n\nREADME.md\n1\tone\n\nDocs/cafe\u0301.txt\n1\ttwo", told)
	})
}
