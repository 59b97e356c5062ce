//go:build unix

package interactive_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReviewRevertSearchAndEditInAFolder(t *testing.T) {
	const gap = "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n"
	u := newUser(t)
	u.write("a.js", "let top = 1;\r\n"+gap+"let end = 1;\r\n")
	onDisk := func() string {
		data, err := os.ReadFile(filepath.Join(u.project, "a.js"))
		require.NoError(t, err)
		return string(data)
	}
	term := u.open(80, 40)
	term.press("Raise both" + enter)
	for _, name := range []string{"top", "end"} {
		u.heard()
		u.calls("edit", map[string]string{"path": "a.js", "old_string": name + " = 1", "new_string": name + " = 2"})
	}
	u.heard()
	u.says("Raised.")
	term.idle("/review shows it")

	term.press("/review" + enter)
	assert.Contains(t, term.idle("--hunk N"), "hunk 2\n")
	assert.Contains(t, term.written(), "+let end = \x1b[7m2")
	term.press("/revert a.js --hunk 2" + enter)
	term.idle("Reverted hunk 2 of a.js.")
	assert.Equal(t, "let top = 2;\r\n"+gap+"let end = 1;\r\n", onDisk())
	term.press("/search let end" + enter)
	term.idle("a.js:9 let end = 1;")

	term.press("/edit 1" + enter)
	term.idle("> /edit 1 Raise both")
	term.press(" or not" + enter)
	assert.Contains(t, u.heard(), "Raise both or not")
	assert.Equal(t, "let top = 1;\r\n"+gap+"let end = 1;\r\n", onDisk())
	u.says("Rather not.")
	term.idle("Rather not.")
	term.press("/chats" + enter)
	text := term.idle("2. Raise both or not")
	assert.Equal(t, 1, strings.Count(text, "Rather not."))
	t.Log(text)
}

func TestTheBellRingsOnlyForAWindowThatHasLostTheFocus(t *testing.T) {
	const focus, blur, title = "\x1b[I", "\x1b[O", "\x1b]2;"
	u := newUser(t)
	term := u.open(60, 20)
	bells := func() int { return strings.Count(term.written(), "\a") - strings.Count(term.written(), title) } // one ends each title
	for i, report := range []string{focus, blur} {
		term.press(report + "Hello" + enter)
		u.heard()
		u.says(strings.Repeat("Hi", i+1) + ".")
		term.idle(strings.Repeat("Hi", i+1) + ".")
		term.until("the bell and the title", func(string) bool {
			return bells() == i && strings.Contains(term.written(), title+"√ Done · ButterCup in ") == (i == 1)
		})
	}
	term.press("Loop" + enter)
	for range 5 {
		u.heard()
		u.calls("read", map[string]string{"path": "missing.txt"})
	}
	term.until("the title", func(string) bool { return strings.Contains(term.written(), title+"! Paused · ") })
}
