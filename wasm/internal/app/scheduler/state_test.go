package scheduler_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

const (
	daily = `{"name":"digest","description":"Sum up.","interval":86400,"start_at":"2000-01-01T09:00:00Z"}`
	later = `{"name":"later","description":"Say hello.","start_at":"2000-01-01T01:00:00Z"}`
)

// shownCard is a card of "home" as TASKS was last sent it.
func shownCard(tab *Tab, index int) protocol.Task {
	tab.Wait(0)
	return Last[protocol.Tasks](tab.Screen).Sessions[1].Cards[index]
}

func TestEachStateOfACard(t *testing.T) {
	send := func(line string) func(*Tab) { return func(tab *Tab) { tab.Send(line) } }
	interrupt := func(tab *Tab) { waitForApproval(tab); tab.Reopen(0) }
	for _, c := range []struct {
		card    string
		bring   func(*Tab)
		state   protocol.TaskState
		hasNext bool
		note    string
	}{
		{hourly, func(*Tab) {}, protocol.TaskPending, true, "^$"},
		{hourly, waitForApproval, protocol.TaskWaiting, false, "^$"},
		{hourly, func(tab *Tab) { slow, _ := Slowly("", Says("")); tab.Script(slow); tab.Wait(time.Hour) }, protocol.TaskWorking, false, "^$"},
		{hourly, func(tab *Tab) {
			tab.Configure(settings.Patch{"autoApprove": false})
			tab.Script(Writes("a.txt", "a"))
			tab.Start("Mine.")
			tab.Wait(time.Hour)
		}, protocol.TaskDue, true, "^$"},
		{hourly, func(tab *Tab) { tab.Script(Refuses("no")); tab.Wait(time.Hour) }, protocol.TaskRetrying, true, "^Failed 1 time in a row"},
		{hourly, send("/tasks pause tidy"), protocol.TaskPaused, false, "^$"},
		{later, func(tab *Tab) { tab.Wait(time.Hour) }, protocol.TaskFinished, false, "^$"},
		{hourly, func(tab *Tab) { tab.Drop(".buttercup/tasks/tidy.json", `{"description":"Else.","owner":7}`) }, protocol.TaskNotArmed, false, "armed.*owner"},
		{hourly, send("/stop"), protocol.TaskAsleep, false, "^$"},
		{hourly, func(tab *Tab) {
			tab.SetDown(true)
			tab.App.Workspaces.Connections.Configure(tab.T.Context(), settings.Patch{"baseUrl": "http://localhost:9/v1"})
		}, protocol.TaskNoModel, false, "waits for a model"},
		{hourly, func(tab *Tab) { tab.Configure(settings.Patch{"dailyTokens": 50}); tab.Wait(time.Hour) }, protocol.TaskOverBudget, false, "midnight"},
		{later, interrupt, protocol.TaskInterrupted, false, "^It was interrupted"},
		{hourly, interrupt, protocol.TaskPending, true, "^Its last run was interrupted"},
		{later, func(tab *Tab) { waitForApproval(tab); tab.Must(protocol.Stop{}) }, protocol.TaskHasRun, false, "^It has run"},
		{`{"name":"a","interval":3600,"end_at":"2000-01-01T00:30:00Z"}`, func(*Tab) {}, protocol.TaskEnded, false, "past its end"},
	} {
		t.Run(string(c.state), func(t *testing.T) {
			withCard(t, c.card, func(tab *Tab) {
				c.bring(tab)
				got := shownCard(tab, 0)
				assert.Equal(t, []any{c.state, c.hasNext}, []any{got.State, got.Next != 0})
				assert.Equal(t, c.state == protocol.TaskWorking || c.state == protocol.TaskWaiting, got.Status == "working")
				assert.Equal(t, c.state == protocol.TaskInterrupted || c.state == protocol.TaskHasRun, got.Stalled)
				assert.Regexp(t, c.note, got.Note)
			})
		})
	}
}

func TestAnInterruptedCardIsNotShownAsWorkingWhileAnotherRuns(t *testing.T) {
	withCard(t, later, func(tab *Tab) {
		tab.Send("Plan.", Calls("task_create", `{"name":"tidy","interval":7200}`))
		tab.Sent()
		waitForApproval(tab)
		tab.Reopen(0)
		waitForApproval(tab)
		assert.Equal(t, []protocol.TaskState{protocol.TaskInterrupted, protocol.TaskWaiting}, []protocol.TaskState{shownCard(tab, 0).State, shownCard(tab, 1).State})
	})
}

func TestADailyCardWhoseServerIsLateKeepsItsDay(t *testing.T) {
	withCard(t, daily, func(tab *Tab) {
		tab.SetDown(true)
		tab.Reopen(9 * time.Hour)
		tab.Wait(10 * time.Minute)
		require.Equal(t, protocol.TaskRetrying, shownCard(tab, 0).State)
		tab.SetDown(false)
		tab.Sent()
		tab.Wait(10 * time.Minute)
		assert.Len(t, tab.Sent(), 1)
		card := shownCard(tab, 0)
		assert.Equal(t, []any{protocol.TaskPending, "2000-01-02 09:00:00"}, []any{card.State, time.UnixMilli(card.Next).UTC().Format(time.DateTime)})
	})
}

func TestADailyCardThatUsesUpItsStepsWaitsForItsNextTurn(t *testing.T) {
	withCard(t, daily, func(tab *Tab) {
		tab.Configure(settings.Patch{"maxSteps": 1})
		tab.Always(Calls("list", "{}"))
		tab.Wait(12 * time.Hour)
		assert.Len(t, tab.Sent(), 1)
	})
}

func TestRunNowRunsACardOnceAndLeavesItsSchedule(t *testing.T) {
	withCard(t, daily, func(tab *Tab) {
		next := shownCard(tab, 0).Next
		tab.Must(protocol.ControlTask{Name: "digest", Verb: protocol.RunTask})
		assert.Len(t, tab.Sent(), 1)
		assert.Equal(t, next, shownCard(tab, 0).Next)

		tab.Send("/tasks pause digest")
		tab.Send("/stop")
		tab.Drop(".buttercup/tasks/other.json", `{"description":"Imported.","interval":60}`)
		for _, name := range []string{"digest", "other"} {
			tab.Send("/tasks run " + name)
			assert.Len(t, tab.Sent(), 1)
		}
		tab.Send("/start")
		tab.Wait(10 * time.Hour)
		assert.Empty(t, tab.Sent())
		assert.Equal(t, []protocol.TaskState{protocol.TaskPaused, protocol.TaskNotArmed}, []protocol.TaskState{shownCard(tab, 0).State, shownCard(tab, 1).State})

		tab.Configure(settings.Patch{"dailyTokens": Last[protocol.Tasks](tab.Screen).Spent + 50, "autoApprove": false})
		tab.Script(Writes("a.txt", "a"))
		tab.Send("/tasks run digest")
		assert.Contains(t, tab.Send("/tasks run digest"), "running already")
		tab.Answer("DENY")
		assert.Contains(t, tab.Refusal("/tasks run digest"), "dailyTokens")
	})
}

func TestTheLastRunOfACardCanBeFound(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Edit("mine.txt", "The model is told of this before the card's opening.")
		tab.Script(Says("All tidy."))
		tab.Wait(time.Hour)
		card := shownCard(tab, 0)
		var opening string
		for _, item := range tab.Items() {
			if item.ID == card.Item {
				opening = item.Text
			}
		}
		assert.Equal(t, tab.Where().Chat, card.Chat)
		assert.Contains(t, opening, "Tidy up.")

		tab.Send("/new Elsewhere")
		assert.Regexp(t, `last run 2000-\S+, in the chat “Plan.” \(/log tidy\)`, tab.Send("/tasks"))
		assert.Regexp(t, `^\S+ \S+  task: tidy\nagent, after 0 tool calls: All tidy.$`, tab.Send("/log TIDY"))

		tab.Send("/resume Plan.")
		tab.Send("/clear")
		for line := range strings.SplitSeq("a b c d e", " ") {
			tab.Send(line)
		}
		assert.Empty(t, shownCard(tab, 0).Item)
	})
}
