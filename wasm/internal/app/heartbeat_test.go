package app

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/protocol"
)

const hourly = `{"name":"tidy","description":"Tidy up.","interval":3600}`

// withCard has an assistant in the workspace "home" make a card.
func withCard(t *testing.T, card string, test func(*desk)) {
	atDesk(t, func(d *desk) {
		d.send("/workspace new home --agent assistant")
		d.send("Plan.", calls("task_create", card))
		d.sent()
		test(d)
	})
}

func TestARecurringCardFirstRunsAfterOneInterval(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.wait(time.Hour - time.Second)
		assert.Empty(t, d.sent())
		d.wait(time.Second)
		sent := d.sent()
		require.Len(t, sent, 1)
		assert.Contains(t, sent[0].last(), "This task is due.")
		assert.Contains(t, sent[0].last(), "Tidy up.")
		assert.Contains(t, d.file(".buttercup/tasks/tidy.json"), `"status": "pending"`)
		d.wait(3 * time.Hour)
		assert.Len(t, d.sent(), 3)
	})
}

func TestMissedRunsCollapseIntoOne(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.reopen(100 * time.Hour)
		assert.Len(t, d.sent(), 1)
		d.reopen(time.Minute)
		assert.Empty(t, d.sent())
	})
}

func TestUndoNeverFiresACardAgain(t *testing.T) {
	withCard(t, `{"name":"once","description":"Say hello."}`, func(d *desk) {
		assert.Contains(t, d.file(".buttercup/tasks/once.json"), `"status": "finished"`)
		assert.Contains(t, d.send("/undo"), "the scheduled work")
		assert.Contains(t, d.file(".buttercup/tasks/once.json"), `"status": "pending"`)
		d.wait(time.Hour)
		assert.Empty(t, d.sent())
		d.send("/tasks resume once")
		assert.Len(t, d.sent(), 1)
	})
	withCard(t, hourly, func(d *desk) {
		d.send("Enough.", calls("task_finish", `{"name":"tidy"}`))
		d.send("/undo")
		d.sent()
		d.wait(5 * time.Hour)
		assert.Empty(t, d.sent())
		assert.Contains(t, d.send("/tasks"), "waits to be armed")
	})
}

func TestConsecutiveHeartbeatsShareOneUndoStep(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.wait(30 * time.Hour)
		assert.Contains(t, d.send("/undo"), "removed 60 messages")
		assert.Contains(t, d.active().ws.UndoLabel(), "Plan.")
	})
}

func TestACardRunsOffScreenWithoutDisturbing(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.send("/workspace new away")
		before := d.shown()
		d.script(calls("set_mode", `{"mode":"slides"}`), calls("write", `{"path":"a.txt","content":"a"}`))
		d.wait(time.Hour)
		sent := d.sent()
		require.Len(t, sent, 3)
		assert.NotEqual(t, sent[0].system(), sent[1].system())
		assert.Equal(t, before, d.shown())
		assert.Equal(t, "general", d.config.current().Mode)
		d.send("/workspace switch home")
		assert.Equal(t, "a", d.file("a.txt"))
	})
}

func TestFailuresBackOff(t *testing.T) {
	withCard(t, `{"name":"often","interval":60}`, func(d *desk) {
		refused := wiretest.Refusal("no")
		d.script(refused, refused, refused, refused, refused, refused, refused, refused, refused, refused, refused, refused)
		var runs []int
		for minute := 1; minute <= 16; minute++ {
			if d.wait(time.Minute); len(d.sent()) > 0 {
				runs = append(runs, minute)
			}
		}
		assert.Equal(t, []int{1, 3, 7, 15}, runs)
		assert.Contains(t, d.Tasks().Sessions[1].Cards[0].Note, "Failed 4 times in a row")
	})
}

func TestUnattendedWorkStopsAtTheDailyBudget(t *testing.T) {
	withCard(t, `{"name":"often","interval":60}`, func(d *desk) {
		d.configure(Patch{"dailyTokens": 250})
		d.wait(10 * time.Minute)
		assert.Len(t, d.sent(), 3)
		assert.Contains(t, d.send("/tasks"), "budget")
		d.send("The user's own requests are not counted.")
		assert.Equal(t, 300, d.Tasks().Spent)
		d.sent()
		d.reopen(time.Minute)
		assert.Empty(t, d.sent())
		d.wait(24 * time.Hour)
		assert.Len(t, d.sent(), 3)
	})
}

func TestASleepingSessionRunsNothing(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.send("/stop")
		d.reopen(5 * time.Hour)
		assert.Empty(t, d.sent())
		assert.Contains(t, d.send("/sessions"), "home: assistant, asleep")
		d.send("/start")
		assert.Len(t, d.sent(), 1)
	})
}

func TestAnImportedCardOrDutyWaitsForTheUser(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("/workspace new home --agent assistant")
		assert.Contains(t, d.drop(".buttercup/tasks/tidy.json", hourly), "do not run until you arm them (/tasks arm NAME): tidy")
		d.send("Try to arm them.", calls("task_resume", `{"name":"tidy"}`), calls("task_update", `{"name":"tidy","interval":1800}`),
			calls("write", `{"path":".buttercup/config.yaml","content":"duty: {interval: 3600, description: Watch.}"}`))
		d.sent()
		d.wait(5 * time.Hour)
		assert.Empty(t, d.sent())
		d.send("/tasks arm TIDY")
		d.send("/tasks arm duty")
		d.wait(time.Hour)
		assert.Len(t, d.sent(), 3)
	})
}

func TestASessionThatWaitsForApprovalBlocksNoOther(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.send("/workspace new second --agent assistant")
		d.send("Plan.", calls("task_create", `{"name":"later","interval":7200}`))
		d.configure(Patch{"autoApprove": false})
		d.script(calls("write", `{"path":"a.txt","content":"a"}`))
		d.sent()
		d.wait(2 * time.Hour)
		assert.Len(t, d.sent(), 2)
		assert.Equal(t, "home: write a.txt", heard[protocol.Question](d)[0].Title)
		assert.Equal(t, "waiting", d.Tasks().Sessions[1].State)
		assert.Equal(t, "Done.", d.send("And the user goes on."))
	})
}

// waiting has the card's run ask for approval, on screen.
func (d *desk) waiting() {
	d.configure(Patch{"autoApprove": false})
	d.script(calls("write", `{"path":"a.txt","content":"a"}`))
	d.wait(time.Hour)
	require.Len(d.t, d.sent(), 1)
}

func TestTheUserCanLeaveOrStopACardThatWaits(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.waiting()
		assert.Contains(t, d.send("/workspace switch main"), "Switched")
	})
	withCard(t, `{"name":"once","start_at":"2000-01-01T00:30:00Z"}`, func(d *desk) {
		d.waiting()
		d.Stop()
		d.wait(time.Hour)
		assert.Empty(t, d.sent())
	})
}

func TestAnImportedCardIsNotArmedByARequestOrAMove(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.waiting()
		d.drop(".buttercup/tasks/x.json", `{"description":"Imported."}`)
		require.NoError(t, d.answer(t.Context(), struct{ ID, Choice string }{heard[protocol.Question](d)[0].ID, "ALLOW"}))
		d.wait(time.Second)
		d.choice = "ALLOW"
		d.send("Move it.", calls("move", `{"from":".buttercup/tasks/x.json","to":".buttercup/tasks/y.json"}`))
		d.wait(time.Minute)
		assert.NotContains(t, d.shown(), "Imported.")
		assert.Contains(t, d.send("/tasks"), "y (once, pending): Imported.; will not run: waits to be armed")
	})
}

func TestCardsLeaveTimeToRedo(t *testing.T) {
	withCard(t, `{"name":"often","interval":60}`, func(d *desk) {
		d.send("Write.", calls("write", `{"path":"a.txt","content":"a"}`))
		d.send("/undo")
		d.wait(5 * time.Minute)
		assert.Contains(t, d.send("/redo"), "added a.txt")
	})
}

func TestACardNeverGoesToAVendorInPlaceOfItsOwnModel(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.drop(".buttercup/config.yaml", "provider: vllm")
		d.configure(Patch{"provider": "xai", "baseUrl": "https://vendor.test", "apiKey": "k", "model": "m"})
		d.wait(time.Hour)
		assert.Empty(t, d.sent())
		assert.Contains(t, d.send("/tasks"), "you have not allowed it")
	})
}

func TestTheDutyCanPauseItself(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("/workspace new home --agent assistant")
		require.NoError(t, d.SetDuty(t.Context(), 60))
		d.script(calls("task_pause", `{"name":"duty"}`))
		d.wait(time.Hour)
		assert.Len(t, d.sent(), 2)
	})
}

func TestTheUserCanResumeACardWhileAnotherRuns(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.send("Plan.", calls("task_create", `{"name":"once","description":"Say hello."}`))
		d.sent()
		d.waiting()
		answer, err := d.active().controlCard(t.Context(), "resume", "once")
		require.NoError(t, err)
		assert.NotContains(t, answer, "has run")
	})
}
