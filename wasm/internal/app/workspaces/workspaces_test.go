package workspaces_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
)

func summary(tab *Tab) []protocol.Workspace { return Last[protocol.Workspaces](tab.Screen).List }

func titles(tab *Tab) (all []string) {
	for _, c := range summary(tab)[0].Chats {
		all = append(all, c.Title)
	}
	return all
}

func TestChatsAreTitledRenamedResumedAndDeleted(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Fix the login\nIt fails on Safari.", Writes("a.txt", "a"))
		tab.Must(protocol.SetDraft{Text: "for the first"})
		tab.Send("/new")
		assert.Empty(t, tab.Said())
		assert.Empty(t, Last[protocol.Draft](tab.Screen).Text)
		tab.Send("Second.")
		assert.Equal(t, "Second.\n", tab.Sent()[2].All())
		tab.Send("/chats rename Léa's   notes")
		tab.Reopen(0)
		assert.Equal(t, []string{"Fix the login", "Léa's notes"}, titles(tab))
		assert.Equal(t, []string{"Second.", "Done."}, tab.Said())

		for _, ref := range []string{"FIX THE LOGIN", "w1c1", "1", `"Fix the login"`} {
			tab.Send("/resume le\u0301a's notes")
			tab.Send("/resume " + ref)
			assert.Equal(t, "for the first", Last[protocol.Draft](tab.Screen).Text, ref)
		}
		assert.Contains(t, tab.Refusal("/resume 3"), "2. Léa's notes (w1c2)")

		tab.Choice.Store("CANCEL")
		assert.Equal(t, "Nothing was deleted.", tab.Send("/chats delete 1"))
		tab.Choice.Store("DELETE")
		tab.Send("/chats delete 1")
		assert.Equal(t, []string{"Second.", "Done."}, tab.Said())
		tab.Send("/chats delete 1")
		assert.Equal(t, []string{"New chat"}, titles(tab))
		assert.Equal(t, []string{"a.txt"}, tab.Paths())
		assert.Contains(t, tab.Send("/undo"), "removed a.txt", "what a deleted chat did to the files can be undone")
	})
}

func TestATitleThatSeveralChatsHaveIsRefused(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/new same")
		tab.Send("/new Same")
		assert.Contains(t, tab.Refusal("/chats delete same"), "Several chats")
		assert.Len(t, titles(tab), 3)
	})
}

func TestAWorkspacesNameWinsOverAnothersIDButNotOverWhatIsOnScreen(t *testing.T) {
	Run(t, func(tab *Tab) {
		main := tab.Where()
		tab.Send("/workspace new w1")
		tab.Edit("second.txt", "")
		tab.Send("/workspace switch main")
		assert.Equal(t, []string{"second.txt"}, Do(t, tab, protocol.ListFiles{Where: protocol.Where{Workspace: "w1"}}))
		assert.Empty(t, Do(t, tab, protocol.ListFiles{Where: main}))
		assert.Empty(t, Do(t, tab, protocol.ListFiles{}))
		assert.Empty(t, Do(t, tab, protocol.ListFiles{Where: protocol.Where{Workspace: "w1", ByID: true}}))
		tab.Send("/workspace switch w1")
		assert.Equal(t, "w2", tab.Where().Workspace)
	})
}

func TestWorkGoesOnOffScreenAndActionsHitWhatIsOnScreen(t *testing.T) {
	Run(t, func(tab *Tab) {
		a := tab.Where()
		tab.Configure(settings.Patch{"autoApprove": false})
		slow, release := Slowly("Thinking", Writes("from-a.txt", "a"))
		tab.Script(slow)
		done := tab.Start("Slowly.")
		tab.Send("/workspace new B")
		assert.Equal(t, protocol.ChatRunning, summary(tab)[0].State)
		assert.Equal(t, protocol.LampReady, Last[protocol.Lamp](tab.Screen).State)

		tab.Edit("new.txt", "")
		tab.Drop("imported.txt", "")
		tab.Send("A follow-up.")
		tab.Must(protocol.Stop{})
		release()
		assert.Equal(t, protocol.ChatWaiting, summary(tab)[0].State)
		assert.Equal(t, "main", Last[protocol.Question](tab.Screen).Place)
		tab.Script(Refuses("no"))
		tab.Answer("ALLOW")
		assert.False(t, done().OK)
		assert.Equal(t, protocol.ChatFailed, summary(tab)[0].State)
		assert.Equal(t, []any{[]string{"imported.txt", "new.txt"}, []string{"A follow-up.", "Done."}}, []any{tab.Paths(), tab.Said()})

		tab.Must(protocol.Subscribe{Where: a})
		assert.Equal(t, []any{[]string{"from-a.txt"}, []string{"Slowly.", "Thinking"}}, []any{tab.Paths(), tab.Said()})
		assert.Len(t, tab.Items(protocol.ErrorItem), 1)
	})
}

func TestASecondChatWaitsVisiblyAndCanBeStoppedAlone(t *testing.T) {
	Run(t, func(tab *Tab) {
		slow, release := Slowly("", Says("First done."))
		tab.Script(slow)
		first := tab.Start("First.")
		tab.Send("/new")
		stopped := tab.Start("Never.")
		status := Last[protocol.Status](tab.Screen)
		assert.Equal(t, []any{protocol.Queued, "waiting for the chat “First.”"}, []any{status.Phase, status.Detail})
		assert.Equal(t, protocol.ChatQueued, summary(tab)[0].Chats[1].State)
		tab.Must(protocol.Stop{})
		assert.False(t, stopped().OK)
		assert.Equal(t, protocol.Idle, Last[protocol.Status](tab.Screen).Phase)

		second := tab.Start("Second.")
		assert.Len(t, tab.Sent(), 1)
		release()
		assert.Equal(t, []string{"First done.", "Done."}, []string{first().Text, second().Text})
	})
}

func TestDeletingAWorkspaceEndsItsWorkAndTurnsEveryClientAway(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new doomed")
		other := tab.Second()
		slow, _ := Slowly("", Says("never"))
		tab.Script(slow)
		running, queued := tab.Start("Slowly."), tab.Start("Queued.")
		tab.Choice.Store("DELETE")
		assert.Equal(t, "Deleted the workspace doomed.", Do(t, tab, protocol.DeleteWorkspace{}).Text)
		assert.Contains(t, Heard[protocol.Done](tab.Screen), protocol.Done{OK: true, Text: "Deleted the workspace doomed."})
		assert.Equal(t, []bool{false, false}, []bool{running().OK, queued().OK})
		assert.Equal(t, []string{"w1", "w1"}, []string{tab.Where().Workspace, other.Where().Workspace})
		assert.Equal(t, []string{"Deleted the workspace doomed."}, tab.Texts())
	})
}

func TestAClientThatComesLateGetsTheReplySoFarAndTheOpenQuestion(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"autoApprove": false})
		slow, release := Slowly("So far", Writes("a.txt", "a"))
		tab.Script(slow)
		tab.Start("Go.")
		tab.Wait(time.Second)
		late := tab.Second()
		assert.Equal(t, []string{"Go.", "So far"}, late.Said())
		release()
		later := tab.Second()
		Do(t, later, protocol.Answer{ID: Last[protocol.Question](later).ID, Choice: "ALLOW"})
		tab.Wait(time.Second)
		for _, screen := range []*Screen{late, later} {
			assert.Equal(t, tab.Items(), screen.Items())
		}
	})
}

// Each workspace's model writes its own name, so that anything in the wrong place shows.
func TestThreeWorkspacesRunWhileTheClientSwitches200Times(t *testing.T) {
	const steps = 12
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"autoApprove": false})
		tab.Always(func(ctx context.Context, a Asked) (*fetch.Response, error) {
			time.Sleep(7 * time.Millisecond)
			name, step := a.Messages[1].Content, len(a.Messages)/2
			if step > steps {
				return Says(name)(ctx, a)
			}
			return Writes(fmt.Sprint(name, "/", step), name)(ctx, a)
		})
		names, places := []string{"red", "green", "blue"}, map[string]protocol.Where{}
		var running []func() protocol.Done
		for _, name := range names {
			tab.Send("/workspace new " + name)
			places[name], running = tab.Where(), append(running, tab.Start(name))
		}
		random, answered := rand.New(rand.NewPCG(1, 0)), 0
		for range 200 {
			name := names[random.IntN(len(names))]
			assert.Equal(t, places[name], Do(t, tab, protocol.Subscribe{Where: protocol.Where{Workspace: name}}))
			for _, q := range Heard[protocol.Question](tab.Screen)[answered:] {
				assert.Contains(t, q.Title, "write "+q.Place+"/")
				Do(t, tab, protocol.Answer{ID: q.ID, Choice: "ALLOW"})
				answered++
			}
			time.Sleep(time.Millisecond)
			for _, text := range append(tab.Said(), tab.Paths()...) {
				assert.Regexp(t, "^"+name+`(/\d+)?$`, text)
			}
		}
		for i, name := range names {
			assert.Equal(t, protocol.Done{OK: true, Text: name}, running[i]())
			assert.Len(t, Do(t, tab, protocol.ListFiles{Where: places[name]}), steps)
		}
	})
}
