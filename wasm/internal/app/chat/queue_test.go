package chat_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
)

func texts(lines []protocol.Line) (all []string) {
	for _, l := range lines {
		all = append(all, l.Text)
	}
	return all
}

func waiting(tab *Tab) []string { return texts(Last[protocol.Queue](tab.Screen).Lines) }
func held(tab *Tab) []string    { return texts(Last[protocol.Queue](tab.Screen).Held) }

// busy starts a request whose reply has begun, and returns what lets it end.
func busy(tab *Tab, line string) (release func(), done func() protocol.Done) {
	slow, release := Slowly("Working", Says(" on it."))
	tab.Script(slow)
	done = tab.Start(line)
	tab.Wait(100 * time.Millisecond)
	return release, done
}

func asked(tab *Tab) (lines []string) {
	for _, a := range tab.Sent() {
		lines = append(lines, a.Last())
	}
	return lines
}

func TestLinesRunInOrderAndCanBeEditedRemovedAndSteered(t *testing.T) {
	Run(t, func(tab *Tab) {
		release, _ := busy(tab, "first")
		second, removed := tab.Start("secnod"), tab.Start("never mind")
		tab.Start("by the way")
		lines := Last[protocol.Queue](tab.Screen).Lines
		tab.Must(protocol.EditLine{ID: lines[0].ID, Text: "second"})
		tab.Must(protocol.EditLine{ID: lines[1].ID})
		tab.Must(protocol.SteerLine{ID: lines[2].ID})
		assert.Equal(t, "Removed from the queue.", removed().Text)
		release()
		assert.True(t, second().OK)
		assert.Equal(t, []string{"first", "by the way", "second"}, asked(tab))
		assert.Contains(t, tab.Refused(protocol.EditLine{ID: lines[0].ID, Text: "late"}), "no longer waiting")
		tab.Reopen(0)
		assert.Empty(t, held(tab))
	})
}

func TestStopHoldsTheQueueAndKeepsThePartialReply(t *testing.T) {
	Run(t, func(tab *Tab) {
		_, first := busy(tab, "first")
		second := tab.Start("second")
		tab.Must(protocol.Stop{})
		assert.Equal(t, protocol.Done{Text: "Stopped.", Kept: true}, first())
		assert.Equal(t, protocol.Done{Text: "Stopped before it started.", Kept: true}, second())
		assert.Empty(t, waiting(tab))

		tab.Send("a new line passes it")
		tab.Reopen(time.Hour)
		assert.Equal(t, []string{"second"}, held(tab))
		assert.Equal(t, []string{"first", "Working", "Stopped.", "a new line passes it", "Done."}, tab.Texts())
		assert.True(t, tab.Items()[1].Cut)
		assert.Equal(t, protocol.Stopped, tab.Items()[2].Ending)

		tab.Must(protocol.ResumeQueue{})
		assert.Equal(t, []string{"first", "a new line passes it", "second"}, asked(tab))
		assert.Empty(t, held(tab))
	})
}

func TestAReloadKeepsTheDraftTheQueueAndTheReplySoFar(t *testing.T) {
	Run(t, func(tab *Tab) {
		busy(tab, "first")
		tab.Start("second")
		tab.Start("/clear")
		tab.Must(protocol.SetDraft{Text: "half a thought"})
		tab.Wait(time.Second)
		tab.Reopen(time.Minute)

		assert.Equal(t, "half a thought", Last[protocol.Draft](tab.Screen).Text)
		assert.Equal(t, []string{"second", "/clear"}, held(tab))
		assert.Equal(t, []string{"first", "Working"}, tab.Said())
		assert.Equal(t, protocol.Interrupted, tab.Items()[2].Ending)
		assert.Equal(t, protocol.ChatFailed, Last[protocol.Workspaces](tab.Screen).List[0].State)
		assert.Len(t, tab.Sent(), 1, "nothing runs by itself")

		tab.Reopen(0)
		assert.Len(t, tab.Items(), 3, "it is taken up once")
	})
}

func TestAnEditFindsItsLineInARestartedCore(t *testing.T) {
	Run(t, func(tab *Tab) {
		busy(tab, "first")
		tab.Start("second")
		tab.Start("third")
		edit := protocol.EditLine{ID: Last[protocol.Queue](tab.Screen).Lines[0].ID, Was: "second", Text: "changed"}
		tab.Reopen(0, edit)
		assert.Equal(t, []string{"changed", "third"}, held(tab))

		tab.Must(edit)
		assert.Equal(t, []string{"changed", "third"}, held(tab), "sent twice, it acts once")
		assert.Contains(t, tab.Refused(protocol.EditLine{ID: edit.ID, Was: "first", Text: "late"}), "no longer waiting")
	})
}

func TestAClientsLongerCopyOfACutReplyWins(t *testing.T) {
	for text, want := range map[string]string{"Working hard": "Working hard", "Wor": "Working"} {
		Run(t, func(tab *Tab) {
			busy(tab, "first")
			tab.Wait(time.Second)
			tab.Reopen(0, protocol.RecoverReply{Item: tab.Items()[1].ID, Text: text})
			assert.Equal(t, []string{"first", want}, tab.Said())
		})
	}
	Run(t, func(tab *Tab) {
		tab.Send("first")
		tab.Reopen(0, protocol.RecoverReply{Item: "m2.assistant", Text: "of no request"})
		assert.Equal(t, []string{"first", "Done."}, tab.Texts())
	})
}

func TestAFailureHoldsTheQueueUntilContinueWhichActsOnce(t *testing.T) {
	Run(t, func(tab *Tab) {
		slow, release := Slowly("", Answers(wiretest.Events(`{"error":{"message":"bad model","type":"invalid_request_error","code":400}}`)))
		tab.Script(slow)
		first, second := tab.Start("first"), tab.Start("second")
		release()
		assert.False(t, first().OK)
		assert.True(t, second().Kept)
		assert.Equal(t, []string{"second"}, held(tab))
		assert.Len(t, tab.Sent(), 1)

		ending := tab.Items(protocol.ErrorItem)[0]
		button := ending.Actions[0].Args.(protocol.Continue)
		once, twice := tab.Begin(button), tab.Begin(button)
		assert.Equal(t, []bool{true, false}, []bool{once().OK, twice().OK})
		assert.Equal(t, []string{"first\n\nContinue.", "second"}, asked(tab))
		assert.Empty(t, tab.Items(protocol.ErrorItem)[0].Actions)
		tab.Reopen(0)
		assert.Equal(t, ending.Text, tab.Items(protocol.ErrorItem)[0].Text)
		assert.Empty(t, tab.Items(protocol.ErrorItem)[0].Actions)
	})
}

func TestContinueSendsTheLineThatFoundTheServerDown(t *testing.T) {
	for _, reload := range []bool{false, true} {
		Run(t, func(tab *Tab) {
			tab.SetDown(true)
			tab.Reopen(0)
			done := Do(t, tab, protocol.Send{Line: "my real question"})
			assert.Equal(t, []any{false, true, string(llm.Unreachable)}, []any{done.OK, done.Kept, done.Fault})
			if tab.SetDown(false); reload {
				tab.Reopen(0)
			}
			tab.Must(tab.Items(protocol.ErrorItem)[0].Actions[0].Args.(protocol.Continue))
			assert.Equal(t, []string{"my real question"}, asked(tab))
			assert.Empty(t, held(tab))
		})
	}
}

func TestAnOldContinueIsDeadOnceAnotherRequestHasBegun(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Refusal("first", Refuses("no"))
		button := tab.Items(protocol.ErrorItem)[0].Actions[0].Args.(protocol.Continue)
		tab.Send("second")
		assert.Empty(t, tab.Items(protocol.ErrorItem)[0].Actions)
		assert.False(t, Do(t, tab, button).OK)
		assert.Len(t, tab.Sent(), 2)
	})
}

func TestALineWithAPictureKeepsItsPlace(t *testing.T) {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	Run(t, func(tab *Tab) {
		resume := tab.PauseToolchain()
		tab.Begin(protocol.Send{Line: "look", Blobs: protocol.Blobs{Data: [][]byte{picture.Bytes()}}})
		tab.Start("and then")
		assert.Empty(t, tab.Said())
		resume()
		assert.Equal(t, []string{"look", "and then"}, tab.Texts(protocol.UserItem))

		resume = tab.PauseToolchain()
		bad := tab.Begin(protocol.Send{Line: "bad", Blobs: protocol.Blobs{Data: [][]byte{[]byte("no picture")}}})
		next := tab.Start("next")
		resume()
		assert.Equal(t, []bool{false, true}, []bool{bad().OK, next().OK})
	})
}

func TestAPanicEndsTheRequestAndNotTheCore(t *testing.T) {
	Run(t, func(tab *Tab) {
		answer := tab.Refusal("first", Writes("a.txt", "a"), func(context.Context, Asked) (*fetch.Response, error) { panic("out of range") })
		assert.Contains(t, answer, "a fault in ButterCup itself (out of range)")
		assert.Equal(t, protocol.Idle, Last[protocol.Status](tab.Screen).Phase)
		assert.Equal(t, "Done.", tab.Send("second"))
		assert.Equal(t, "a", tab.File("a.txt"))
	})
}

func TestAMessageLongerThanTheWindowIsOfferedAsAFileAndBlocksNothing(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"contextWindow": 8192})
		paste := strings.TrimSpace(strings.Repeat("a long paste of text ", 2000))
		assert.Contains(t, tab.Refusal(paste), "context window holds 8192")
		tab.Must(tab.Items(protocol.ErrorItem)[0].Actions[0].Args.(protocol.SaveFile))
		assert.Equal(t, paste, tab.File("pasted.txt"))
		tab.Send("And a short one.")
		assert.Less(t, len(tab.Sent()[0].All()), 200)
	})
}

func TestContinueNeverSendsALineThatAnEarlierFailureLeftBehind(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.SetDown(true)
		tab.Reopen(0)
		tab.Refusal("old wording")
		tab.SetDown(false)
		tab.Refusal("new wording", Refuses("no"))
		failures := tab.Items(protocol.ErrorItem)
		tab.Must(failures[len(failures)-1].Actions[0].Args.(protocol.Continue))
		assert.Equal(t, []string{"new wording", "Continue."}, tab.Texts(protocol.UserItem))
		assert.Equal(t, []string{"old wording"}, held(tab))
	})
}

func TestAHeldUndoNeverTakesBackLaterWork(t *testing.T) {
	Run(t, func(tab *Tab) {
		busy(tab, "first")
		tab.Start("/undo")
		tab.Must(protocol.Stop{})
		tab.Send("later", Writes("a.txt", "a"))
		tab.Must(protocol.ResumeQueue{})
		assert.Contains(t, tab.Shown(), "Nothing was undone")
		assert.Equal(t, []string{"a.txt"}, tab.Paths())
	})
}

func TestAResumedLineThatIsRefusedBeforeItIsSentStaysInTheQueue(t *testing.T) {
	Run(t, func(tab *Tab) {
		busy(tab, "first")
		tab.Start("second")
		tab.Must(protocol.Stop{})
		tab.Drop(".buttercup/config.yaml", "fallback_model: other")
		tab.Must(protocol.ResumeQueue{})
		tab.Must(protocol.Stop{}) // while it asks for consent to that model
		assert.Equal(t, []string{"first"}, tab.Texts(protocol.UserItem))
		assert.Equal(t, []string{"second"}, held(tab))
	})
}
