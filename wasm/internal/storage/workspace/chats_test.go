package workspace_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/store/storetest"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// chats is the model of model_test.go for several chats: a step of undo is a copy of the files and of every chat.
type chats struct {
	files    map[string]string
	messages map[string][]string
}

func (c chats) clone() chats { return chats{maps.Clone(c.files), maps.Clone(c.messages)} }

func TestAnySequenceInSeveralChatsUndoesAndRedoesStepByStep(t *testing.T) {
	for seed := range uint64(3) {
		page, ctx, random := storetest.NewPage(), t.Context(), rand.New(rand.NewPCG(seed, 0))
		o := open(t, page)
		now := chats{map[string]string{}, map[string][]string{}}
		var past, future []chats
		step := func() { past, future = append(past, now.clone())[max(len(past)+1-workspace.Depth, 0):], nil }
		for i := range 150 {
			all, text := o.ws.Chats(), fmt.Sprint(i)
			c, path := all[random.IntN(len(all))], fmt.Sprint("f", random.IntN(5))
			last, next := c.Next()
			switch n := random.IntN(100); {
			case n < 5:
				_, err := c.NewChat(ctx, "", nil)
				require.NoError(t, err)
			case n < 35:
				step()
				c.Begin(workspace.Checkpoint{Label: text})
				c.Add(say(text))
				require.NoError(t, c.Apply(ctx, put(path, text)))
				c.End()
				now.files[path], now.messages[c.ID()] = text, append(slices.Clip(now.messages[c.ID()]), text)
			case n < 50:
				step()
				_, _, err := c.Edit(ctx, workspace.Checkpoint{Label: text}, put(path, text))
				require.NoError(t, err)
				now.files[path] = text
				require.NotEqual(t, c.Tree().Version(path), c.Seen().Version(path), "it is news to the model")
			case n < 75 && len(past) > 0:
				_, err := c.Undo(ctx, last.ID)
				require.NoError(t, err)
				future, now, past = append(future, now), past[len(past)-1], past[:len(past)-1]
			case n < 90 && len(future) > 0:
				_, err := c.Redo(ctx, next.ID)
				require.NoError(t, err)
				past, now, future = append(past, now), future[len(future)-1], future[:len(future)-1]
			default:
				o = open(t, page)
				require.NoError(t, o.store.Collect(ctx))
				o = open(t, page)
			}
			require.Equal(t, now.files, files(t, o.ws))
			for _, c := range o.ws.Chats() {
				require.Equal(t, now.messages[c.ID()], texts(t, c), "seed %d, action %d", seed, i)
				_, lost := c.Seen().All()
				require.Empty(t, lost)
			}
		}
	}
}

func TestOfTwoWritesBasedOnOneVersionExactlyOneIsApplied(t *testing.T) {
	ws, ctx := open(t, storetest.NewPage()).ws, t.Context()
	for round := range 20 {
		base := ws.Tree()
		var failures [2]error
		var wg sync.WaitGroup
		wg.Go(func() { failures[0] = ws.Apply(ctx, put("a", fmt.Sprint(round, 0)).BasedOn(base)) })
		wg.Go(func() {
			_, _, failures[1] = ws.Edit(ctx, workspace.Checkpoint{}, put("a", fmt.Sprint(round, 1)).BasedOn(base))
		})
		wg.Wait()
		winner := slices.Index(failures[:], nil)
		require.Equal(t, fmt.Sprint(round, winner), files(t, ws)["a"])
		require.ErrorAs(t, failures[1-winner], new(*vfs.ConflictError))
	}
}

func TestSlotsAndBuffersLieOutsideUndoAndLeaveTheChanceToRedo(t *testing.T) {
	page, ctx := storetest.NewPage(), t.Context()
	o := open(t, page)
	_, _, err := o.ws.Edit(ctx, workspace.Checkpoint{Label: "step"}, put("a", "1"))
	require.NoError(t, err)
	_, err = undo(t, o.ws)
	require.NoError(t, err)
	o.ws.Fill(workspace.Draft, say("typed"))
	require.NoError(t, o.ws.AddEnding(ctx, workspace.Ending{Text: "down", Failed: true}))
	require.NoError(t, o.ws.KeepBuffer(ctx, workspace.Buffer{Path: "a", Text: "unsaved"}))
	require.NoError(t, open(t, page).store.Collect(ctx))

	ws := open(t, page).ws
	draft, _ := ws.Held(workspace.Draft)
	buffers, _ := ws.Buffers()
	require.Equal(t, []any{"typed", "unsaved", "down", "step"}, []any{draft[0].Text(), buffers[0].Text, ws.Endings()[0].Text, labels(ws)[1]})
}
