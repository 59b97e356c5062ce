//go:build unix

package interactive_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALongReplyStreamsIntoTheScrollbackOnceAndInOrder(t *testing.T) {
	u := newUser(t)
	term := u.open(50, 14)
	term.press("Count" + enter)
	assert.Equal(t, "Count", u.heard())
	u.streams("# Numbers\n\nThey are **here")
	term.see("They are **here")
	u.streams("**:\n\n```go\n")
	var want strings.Builder
	for n := range 60 {
		line := fmt.Sprintf("x := %d\n", n)
		want.WriteString(line)
		if u.streams(line); n%15 == 0 {
			term.see(line)
		}
	}
	term.see(want.String()) // all of it can be scrolled to before the block has ended
	u.says("```\n\nThat is all.")
	u.says("It was only to show.") // the core has told it that no file has changed
	text := term.idle("only to show.")
	assert.Contains(t, text, "\n\n> Count\n\nNumbers\n\nThey are here:\n\n```go\n"+want.String()+"```\n\nThat is all.\n\nNote: ")
	assert.NotContains(t, text, "Esc stops")
	assert.NotContains(t, term.written(), "\x1b[?1049h", "the alternate screen")
	term.press(ctrlD)
	assert.Equal(t, 0, term.exitCode())
}

func TestApprovalShowsTheDiffAndTakesNoStrayKey(t *testing.T) {
	u := newUser(t)
	require.NoError(t, os.WriteFile(filepath.Join(u.home, "settings.json"), []byte(`{"autoApprove": false}`), 0o666))
	term := u.open(70, 30)
	term.press("Write" + enter + "y")
	u.heard()
	term.see("\n> y\n")
	u.calls("write", map[string]string{"path": "a.txt", "content": "one\x1b[2J\n"})
	term.see("3 DENY")
	term.see(`+one\u001b[2J`) // it is printed above the choices, and may come a frame after them
	assert.Contains(t, term.written(), "\x1b[32m+one")
	term.press("es, and then" + enter + enter) // a message that was begun before the question, and one Enter too many
	term.see("waiting: yes, and then")
	term.press("call it b.txt" + enter)
	assert.Contains(t, u.heard(), "They say: call it b.txt")
	assert.NoFileExists(t, filepath.Join(u.project, "a.txt"))

	u.calls("write", map[string]string{"path": "b.txt", "content": "two\n"})
	term.see("+two")
	term.press("y" + enter)
	u.heard()
	u.says("Written.")
	assert.Equal(t, "yes, and then", u.heard())
	u.says("Nothing more.")
	text := term.idle("Nothing more.")
	assert.Contains(t, text, "✓ write b.txt")
	assert.Equal(t, 1, strings.Count(text, "+two"))
	assert.FileExists(t, filepath.Join(u.project, "b.txt"))
}

func TestEscStopsAndHandsBackWhatWaited(t *testing.T) {
	u := newUser(t)
	term := u.open(60, 20)
	term.press("First" + enter)
	u.heard()
	u.streams("So far")
	term.press("Second" + enter + "Thi")
	term.see("waiting: Second\n> Thi")
	term.see("So far")
	term.press(esc)
	assert.Contains(t, term.see("Not sent"), "So far\n\n! Stopped.\n\n> Second\n  Thi\n")
	term.press("rd" + enter)
	assert.Contains(t, u.heard(), "Second\nThird")

	for i, keys := range []string{esc + esc, ctrlC} {
		term.press(keys)
		term.until("another stop", func(text string) bool { return strings.Count(text, "Stopped.") == i+2 })
		if term.idle(""); keys != ctrlC {
			term.press("Fourth" + enter)
			u.heard()
		}
	}
	term.press("a draft" + ctrlC + ctrlC)
	assert.NotContains(t, term.see("Ctrl+C again leaves"), "a draft")
	term.press(ctrlC)
	assert.Equal(t, 130, term.exitCode())
	history, err := os.ReadFile(filepath.Join(u.home, "history.jsonl"))
	require.NoError(t, err)
	assert.Contains(t, string(history), "Fourth")
	assert.NotContains(t, string(history), "a draft")
}

func TestPastesArriveWholeAndTheHistoryOutlivesTheProgram(t *testing.T) {
	u := newUser(t)
	term := u.open(60, 20)
	long := strings.Repeat("all:\r\n\tgo build\r\n", 6000) + "end"
	term.press("a\\" + enter + "b\x0a" + pasted("c\r\nd") + enter)
	assert.Equal(t, "a\nb\nc\nd", u.heard())
	u.says("One.")
	term.idle("One.")
	term.press("See " + pasted(long))
	term.see("12001 lines]")
	term.press(enter)
	assert.Equal(t, "See "+strings.ReplaceAll(long, "\r", ""), u.heard())
	u.says("Two.")
	term.idle("Two.")
	term.press("/exit" + enter)
	require.Equal(t, 0, term.exitCode())

	term = u.open(60, 20)
	term.press("draft" + up)
	term.see("> a\n  b\n  c\n  d\n")
	term.press(down)
	term.see("\n> draft\n")
}

func TestCompletionOffersCommandsAndFilesThatAreNotIgnored(t *testing.T) {
	u := newUser(t)
	u.write(".gitignore", "target/\n")
	u.write("target/main.o", "")
	u.write("src/main file.go", "package main\n")
	term := u.open(80, 20)
	term.press("/und")
	term.see("▸ /undo  take back")
	term.press(ctrlC + "Read @MAIfl")
	assert.NotContains(t, term.see(`▸ @"src/main file.go"`), "main.o")
	term.press(tab + "now" + enter)
	assert.Contains(t, u.heard(), "src/main file.go\n1\tpackage main")
}

func TestContinueShowsWhereItStoodAndWhatOthersAdd(t *testing.T) {
	u := newUser(t)
	_, errOut, code := u.run("chat", "--continue", "Hello")
	assert.Equal(t, 1, code)
	assert.Contains(t, errOut, "there is no session in")

	u.says("Old answer.")
	_, errOut, code = u.run("chat", "--dir", ".", "Old question")
	require.Equal(t, 0, code, errOut)
	term := u.open(60, 20, "--continue")
	term.see("> Old question\n\nOld answer.")

	u.streams("From afar")
	other := u.command("chat", "--continue", "Another process")
	require.NoError(t, other.Start())
	term.see("> Another process\n\nFrom afar")
	term.press("Mine" + enter)
	term.see("waiting: Mine")
	u.says(", and done.")
	require.NoError(t, other.Wait())
	u.says("Yours.")
	assert.Contains(t, term.idle("Yours."), "\n\n> Another process\n\nFrom afar, and done.\n\n> Mine\n\nYours.\n\n>\n")
	assert.Len(t, u.sessions(), 1)
}

func TestWithoutAModelItSaysWhatToDoAndLeavesNoSession(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "BUTTERCUP_MODEL=absent")
	term := u.open(200, 60)
	assert.Contains(t, term.see("BUTTERCUP_MODEL"), "It has m, other.")
	term.press("/help" + enter)
	term.see("Ctrl+O")
	term.press("Hello" + enter)
	assert.Contains(t, term.see("Not sent"), "\n> Hello\n  Not sent")
	term.press(ctrlC + ctrlD)
	assert.Equal(t, 0, term.exitCode())
	assert.Empty(t, u.sessions())
	left, err := os.ReadDir(u.project)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestNoColourNoControlCharactersAndANewWidth(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "NO_COLOR=1")
	u.write("a.txt", "\x1b]0;title\x07\n")
	term := u.open(80, 20)
	term.idle("is ready")
	term.resize(30, 20)
	term.press("Go" + enter)
	u.calls("read", map[string]string{"path": "a.txt"})
	u.says("`code` &#27;]52;c;x\x07 and some words that need more than one line")
	assert.Contains(t, term.idle("one line"), "code �]52;c;x� and some words\nthat need more than one line")
	term.press(ctrlO)
	term.see("�]0;title�")
	ownTitles := regexp.MustCompile(`\x1b]2;(Working · |√ Done · )?ButterCup in \d+\x07`)
	assert.NotRegexp(t, "\x1b]|\x07|\x1b\\[(\\d+;)*[349][0-8](;\\d+)*m", ownTitles.ReplaceAllString(term.written(), ""))
}

func TestASignalStopsTheWorkAndGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUser(t)
			term := u.open(60, 20)
			term.press("Go" + enter)
			u.streams("Half")
			term.see("Half")
			require.NoError(t, term.cmd.Process.Signal(signal))
			assert.Equal(t, 130, term.exitCode())
			messages, err := u.sessions()[0].Conversation()
			require.NoError(t, err)
			assert.Equal(t, "Half", messages[1].Text())
		})
	}
}

func TestWideCharactersFitANarrowTerminal(t *testing.T) {
	u := newUser(t)
	term := u.open(21, 8)
	term.press("日本語のテキストを入力しますね\x7f" + enter)
	assert.Equal(t, "日本語のテキストを入力します", u.heard())
	u.says("端末の幅を超えても正しく折り返される 🍎 end")
	assert.Contains(t, term.idle("end"), "\n\n> 日本語のテキストを\n  入力します\n\n端末の幅を超えても正\nしく折り返される 🍎\nend\n\n>\n")
}

func TestWithoutATerminalAMessageIsNeeded(t *testing.T) {
	u := newUser(t)
	for _, line := range []string{"chat", "chat --continue", "chat --json", "chat --json --no-wait Hi", "chat --continue --session s Hi"} {
		out, errOut, code := u.run(strings.Fields(line)...)
		assert.Equal(t, []any{2, ""}, []any{code, out}, "%s: %s", line, errOut)
	}
	assert.Empty(t, u.sessions())
}

func TestJSONIsNumberedEventsThatEndWithDone(t *testing.T) {
	u := newUser(t)
	type event struct {
		Type, Text, Kind string
		Seq              int
		OK               bool
	}
	run := func(wantCode int, args ...string) (events []event) {
		out, errOut, code := u.run(append([]string{"chat", "--json"}, args...)...)
		require.Equal(t, wantCode, code, errOut)
		assert.NotContains(t, out, "\u009b")
		for line := range strings.Lines(out) {
			var e event
			require.NoError(t, json.Unmarshal([]byte(line), &e), line)
			require.Equal(t, len(events)+1, e.Seq)
			e.Seq = 0
			events = append(events, e)
		}
		return events
	}
	u.says("Hi\u009b.")
	events := run(0, "Hello")
	assert.Contains(t, events, event{Type: "item", Kind: "user", Text: "Hello"})
	assert.Equal(t, event{Type: "done", OK: true, Text: "Hi\u009b."}, events[len(events)-1])
	assert.Equal(t, []event{{Type: "done", OK: true, Text: "The queue is empty."}}, run(0, "--session", u.sessions()[0].ID, "/queue"))
	assert.Equal(t, []event{{Type: "done", Text: "the message is empty"}}, run(1, " "))
}

func TestAKeyThatWasNotGivenLeavesTheEditor(t *testing.T) {
	for name, keys := range map[string]string{"stopped": ctrlC, "declined": up + enter} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			term := u.open(80, 30)
			term.press("/mcp add s --env KEY=${input:key} -- true" + enter)
			term.see("needs key")
			term.see("NOT NOW")
			term.press(pasted("not-for-the-model"))
			term.see("•••")
			term.press(keys)
			term.idle("needs key")
			assert.NotContains(t, term.written(), "not-for-the-model")
			term.press(ctrlD) // which leaves only from an empty editor
			assert.Zero(t, term.exitCode())
		})
	}
}
