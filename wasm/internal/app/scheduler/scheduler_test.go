package scheduler_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/scheduler"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

const hourly = `{"name":"tidy","description":"Tidy up.","interval":3600}`

// withCard has an assistant in the workspace "home" make a card.
func withCard(t *testing.T, card string, test func(*Tab)) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new home --agent assistant")
		tab.Send("Plan.", Calls("task_create", card))
		tab.Sent()
		test(tab)
	})
}

func TestARecurringCardFirstRunsAfterOneInterval(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Wait(time.Hour - time.Second)
		assert.Empty(t, tab.Sent())
		tab.Wait(time.Second)
		sent := tab.Sent()
		require.Len(t, sent, 1)
		assert.Contains(t, sent[0].Last(), "This task is due.")
		assert.Contains(t, sent[0].Last(), "Tidy up.")
		assert.Contains(t, tab.File(".buttercup/tasks/tidy.json"), `"status": "pending"`)
		tab.Wait(3 * time.Hour)
		assert.Len(t, tab.Sent(), 3)
	})
}

func TestMissedRunsCollapseIntoOne(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Reopen(100 * time.Hour)
		assert.Len(t, tab.Sent(), 1)
		tab.Reopen(time.Minute)
		assert.Empty(t, tab.Sent())
	})
}

func TestUndoNeverFiresACardAgain(t *testing.T) {
	withCard(t, `{"name":"once","description":"Say hello."}`, func(tab *Tab) {
		assert.Contains(t, tab.File(".buttercup/tasks/once.json"), `"status": "finished"`)
		assert.Contains(t, tab.Send("/undo"), "the scheduled work")
		assert.Contains(t, tab.File(".buttercup/tasks/once.json"), `"status": "pending"`)
		tab.Wait(time.Hour)
		assert.Empty(t, tab.Sent())
		tab.Send("/tasks resume once")
		assert.Len(t, tab.Sent(), 1)
	})
	withCard(t, hourly, func(tab *Tab) {
		tab.Send("Enough.", Calls("task_finish", `{"name":"tidy"}`))
		tab.Send("/undo")
		tab.Sent()
		tab.Wait(5 * time.Hour)
		assert.Empty(t, tab.Sent())
		assert.Contains(t, tab.Send("/tasks"), "waits to be armed")
	})
}

func TestConsecutiveRunsShareOneUndoStep(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Wait(30 * time.Hour)
		assert.Contains(t, tab.Send("/undo"), "removed 60 messages")
		assert.Contains(t, Last[protocol.Workspaces](tab.Screen).Undo, "Plan.")
	})
}

func TestACardRunsOffScreenWithoutDisturbing(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Send("/workspace new away")
		before := tab.Shown()
		tab.Script(Calls("set_mode", `{"mode":"slides"}`), Calls("write", `{"path":"a.txt","content":"a"}`))
		tab.Wait(time.Hour)
		sent := tab.Sent()
		require.Len(t, sent, 3)
		assert.NotEqual(t, sent[0].System(), sent[1].System())
		assert.Equal(t, before, tab.Shown())
		assert.Equal(t, "general", Last[protocol.Settings](tab.Screen).Values["mode"])
		tab.Send("/workspace switch home")
		assert.Equal(t, "a", tab.File("a.txt"))
	})
}

func TestFailuresBackOff(t *testing.T) {
	withCard(t, `{"name":"often","interval":60}`, func(tab *Tab) {
		refused := Refuses("no")
		tab.Script(refused, refused, refused, refused, refused, refused, refused, refused, refused, refused, refused, refused)
		var runs []int
		for minute := 1; minute <= 16; minute++ {
			if tab.Wait(time.Minute); len(tab.Sent()) > 0 {
				runs = append(runs, minute)
			}
		}
		assert.Equal(t, []int{1, 3, 7, 15}, runs)
		assert.Contains(t, Last[protocol.Tasks](tab.Screen).Sessions[1].Cards[0].Note, "Failed 4 times in a row")
	})
}

func TestUnattendedWorkStopsAtTheDailyBudget(t *testing.T) {
	withCard(t, `{"name":"often","interval":60}`, func(tab *Tab) {
		tab.Configure(settings.Patch{"dailyTokens": 250})
		tab.Wait(10 * time.Minute)
		assert.Len(t, tab.Sent(), 3)
		assert.Contains(t, tab.Send("/tasks"), "budget")
		tab.Send("The user's own requests are not counted.")
		assert.Equal(t, 300, Last[protocol.Tasks](tab.Screen).Spent)
		tab.Sent()
		tab.Reopen(time.Minute)
		assert.Empty(t, tab.Sent())
		tab.Wait(24 * time.Hour)
		assert.Len(t, tab.Sent(), 3)
	})
}

func TestASleepingSessionRunsNothing(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Send("/stop")
		tab.Reopen(5 * time.Hour)
		assert.Empty(t, tab.Sent())
		assert.Contains(t, tab.Send("/sessions"), "home: assistant, asleep")
		tab.Send("/start")
		assert.Len(t, tab.Sent(), 1)
	})
}

func TestAnImportedCardOrDutyWaitsForTheUser(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new home --agent assistant")
		assert.Contains(t, tab.Drop(".buttercup/tasks/tidy.json", hourly), "do not run until you arm them (/tasks arm NAME): tidy")
		tab.Send("Try to arm them.", Calls("task_resume", `{"name":"tidy"}`), Calls("task_update", `{"name":"tidy","interval":1800}`),
			Calls("write", `{"path":".buttercup/config.yaml","content":"duty: {interval: 3600, description: Watch.}"}`))
		tab.Sent()
		tab.Wait(5 * time.Hour)
		assert.Empty(t, tab.Sent())
		tab.Send("/tasks arm TIDY")
		tab.Send("/tasks arm duty")
		tab.Wait(time.Hour)
		assert.Len(t, tab.Sent(), 3)
	})
}

func TestASessionThatWaitsForApprovalBlocksNoOther(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Send("/workspace new second --agent assistant")
		tab.Send("Plan.", Calls("task_create", `{"name":"later","interval":7200}`))
		tab.Configure(settings.Patch{"autoApprove": false})
		tab.Script(Calls("write", `{"path":"a.txt","content":"a"}`))
		tab.Sent()
		tab.Wait(2 * time.Hour)
		assert.Len(t, tab.Sent(), 2)
		asked := Last[protocol.Question](tab.Screen)
		assert.Equal(t, []string{"home", "write a.txt"}, []string{asked.Place, asked.Title})
		assert.Equal(t, protocol.SessionWaiting, Last[protocol.Tasks](tab.Screen).Sessions[1].State)
		assert.Equal(t, "Done.", tab.Send("And the user goes on."))
	})
}

// waitForApproval has the card's run ask for approval, on screen.
func waitForApproval(tab *Tab) {
	tab.Configure(settings.Patch{"autoApprove": false})
	tab.Script(Calls("write", `{"path":"a.txt","content":"a"}`))
	tab.Wait(time.Hour)
	require.Len(tab.T, tab.Sent(), 1)
}

func TestTheUserCanLeaveOrStopACardThatWaits(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		waitForApproval(tab)
		assert.Contains(t, tab.Send("/workspace switch main"), "Switched")
	})
	withCard(t, `{"name":"once","start_at":"2000-01-01T00:30:00Z"}`, func(tab *Tab) {
		waitForApproval(tab)
		tab.Must(protocol.Stop{})
		tab.Wait(time.Hour)
		assert.Empty(t, tab.Sent())
	})
}

func TestAnImportedCardIsNotArmedByARequestOrAMove(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		waitForApproval(tab)
		tab.Drop(".buttercup/tasks/x.json", `{"description":"Imported."}`)
		tab.Answer("ALLOW")
		tab.Wait(time.Second)
		tab.Choice.Store("ALLOW")
		tab.Send("Move it.", Calls("move", `{"from":".buttercup/tasks/x.json","to":".buttercup/tasks/y.json"}`))
		tab.Wait(time.Minute)
		assert.NotContains(t, tab.Shown(), "Imported.")
		assert.Contains(t, tab.Send("/tasks"), "y (once, pending): Imported.; will not run: waits to be armed")
	})
}

func TestCardsLeaveTimeToRedo(t *testing.T) {
	withCard(t, `{"name":"often","interval":60}`, func(tab *Tab) {
		tab.Send("Write.", Calls("write", `{"path":"a.txt","content":"a"}`))
		tab.Send("/undo")
		tab.Wait(5 * time.Minute)
		assert.Contains(t, tab.Send("/redo"), "added a.txt")
	})
}

func TestACardNeverGoesToAVendorInPlaceOfItsOwnModel(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Drop(".buttercup/config.yaml", "provider: vllm")
		tab.Configure(settings.Patch{"provider": "xai", "baseUrl": "https://vendor.test", "apiKey": "k", "model": "m"})
		tab.Wait(time.Hour)
		assert.Empty(t, tab.Sent())
		assert.Contains(t, tab.Send("/tasks"), "you have not allowed it")
	})
}

func TestTheDutyCanPauseItself(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new home --agent assistant")
		require.NoError(t, scheduler.SetDuty(tab.T.Context(), tab.Chat(), 60))
		tab.Script(Calls("task_pause", `{"name":"duty"}`))
		tab.Wait(time.Hour)
		assert.Len(t, tab.Sent(), 2)
	})
}

func TestTheUserCanResumeACardWhileAnotherRuns(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Send("Plan.", Calls("task_create", `{"name":"once","description":"Say hello."}`))
		tab.Sent()
		waitForApproval(tab)
		assert.Regexp(t, "^once: next run", tab.Send("/tasks resume once"))
	})
}

func TestACardThatRanAfterTheRequestIsNoPartOfItsFlow(t *testing.T) {
	withCard(t, hourly, func(tab *Tab) {
		tab.Send("Go on", Calls("write", `{"path":"a.txt","content":"one"}`))
		tab.Script(Says("The card has run."))
		tab.Wait(time.Hour)
		assert.Contains(t, tab.Shown(), "The card has run.")
		tab.Send("/flow save f.yaml")
		assert.Contains(t, tab.File("f.yaml"), "input: Go on\n")
		assert.NotContains(t, tab.File("f.yaml"), "The card has run.")
	})
}
