package workspace_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/store/storetest"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

func noise(seed, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return fmt.Sprintf("%x", data)
}

func TestAFailureAtEveryCallOfASave(t *testing.T) {
	for _, lasting := range []bool{false, true} {
		for at, reached := 1, true; reached; at++ {
			page := storetest.NewPage()
			require.NoError(t, open(t, page).ws.Apply(t.Context(), put("old", "1")))
			page.Local.Clear() // so that the save is followed by a collection and a refill
			ws, calls := open(t, page).ws, 0
			page.Fault = func(string, string) error {
				if calls++; calls == at || lasting && calls > at {
					return errors.New("out of order")
				}
				return nil
			}
			ws.Begin(workspace.Checkpoint{Label: "step"})
			want := map[string]string{"old": "1"}
			if ws.Apply(t.Context(), put("a/new", "2"), put("old", "3")) == nil {
				want = map[string]string{"a/new": "2", "old": "3"}
			}
			page.Fault, reached = nil, calls >= at
			require.Equal(t, want, files(t, ws), "call %d", at)
			require.Equal(t, want, files(t, open(t, page).ws), "call %d", at)
			require.NoError(t, ws.Apply(t.Context(), put("next", "")))
		}
	}
}

func TestMessagesWaitForASaveThatSucceeds(t *testing.T) {
	page, ctx := storetest.NewPage(), t.Context()
	ws := open(t, page).ws
	ws.Begin(workspace.Checkpoint{Label: "first"})
	require.NoError(t, ws.Append(ctx, say("a")))
	page.Fault = func(string, string) error { return errors.New("out of order") }
	require.ErrorContains(t, ws.Append(ctx, say("b")), "out of order")
	ws.Begin(workspace.Checkpoint{Label: "second"})
	require.Error(t, ws.Append(ctx, say("c")))
	require.Equal(t, []string{"a", "b", "c"}, texts(t, ws))

	page.Fault = nil
	require.NoError(t, ws.Apply(ctx, put("f", "")))
	ws = open(t, page).ws
	require.Equal(t, []string{"a", "b", "c"}, texts(t, ws))
	step, err := undo(t, ws)
	require.NoError(t, err)
	require.Equal(t, "second", step.Label)
	require.Equal(t, []string{"a", "b"}, texts(t, ws))
}

func TestDeletingWorksInAFullStore(t *testing.T) {
	page, ctx := storetest.NewPage(), t.Context()
	page.Local.Capacity, page.Database.Capacity = 30_000, 30_000
	o := open(t, page)
	o.ws.Begin(workspace.Checkpoint{Label: "fill"})
	require.NoError(t, o.ws.Apply(ctx, put("large", noise(0, 15_000))))
	var err error
	for i := 0; err == nil; i++ {
		err = o.ws.Apply(ctx, put(fmt.Sprint("small/", i), noise(i, 200)))
	}
	require.ErrorIs(t, err, store.ErrFull)
	require.ErrorIs(t, o.ws.Append(ctx, say(noise(1, 6000))), store.ErrFull)

	o.ws.Begin(workspace.Checkpoint{Label: "delete"})
	require.NoError(t, o.ws.Apply(ctx, vfs.Change{Path: "large", Remove: true}))
	require.ErrorIs(t, o.ws.Apply(ctx, put("more", noise(2, 3000))), store.ErrFull, "undo still holds the large file")
	require.NoError(t, o.ws.Forget(ctx))
	require.NoError(t, o.ws.Apply(ctx, put("more", noise(2, 3000))))
	require.Equal(t, []string{noise(1, 6000)}, texts(t, open(t, page).ws))
}

// Each object in turn is lost from both places: the rest opens, the loss is named, and work goes on.
func TestEveryLossIsNamed(t *testing.T) {
	whole, ctx := storetest.NewPage(), t.Context()
	o := open(t, whole)
	image := llm.Image{MediaType: "image/png", Data: []byte("pixels")}
	messages := append(numbered(17),
		llm.Message{Role: llm.User, Parts: []llm.Part{{Type: llm.ImagePart, Image: &image}}},
		llm.Answer(llm.Result{Images: []llm.Image{{MediaType: "image/png", Data: []byte("shot")}}}))
	o.ws.Begin(workspace.Checkpoint{Label: "step"})
	require.NoError(t, o.ws.Apply(ctx, put("a", "1"), put("src/b", "2"), put("src/c", "3")))
	require.NoError(t, o.ws.Append(ctx, messages...))
	require.NoError(t, o.store.Collect(ctx))
	intact, lost, err := open(t, whole).ws.Contents()
	require.NoError(t, err)
	require.Empty(t, lost)
	require.Equal(t, messages, intact.Chats[0].Messages)

	var named []string
	for id := range whole.Database.Objects {
		page := &storetest.Page{Database: &storetest.Place{Root: whole.Database.Root, Objects: maps.Clone(whole.Database.Objects)}}
		delete(page.Database.Objects, id)
		ws := open(t, page).ws
		left, lost, err := ws.Contents()
		require.NoError(t, err)
		require.Len(t, lost, 1)
		require.Len(t, left.Chats[0].Messages, len(messages))
		named = append(named, fmt.Sprintf("%d files; %.41s", len(left.Files), lost[0]))

		ws.Begin(workspace.Checkpoint{Label: "next"})
		require.NoError(t, ws.Append(ctx, say("on")))
		require.NoError(t, ws.Apply(ctx, intact.Files...))
		ws = open(t, page).ws
		require.Equal(t, "on", texts(t, ws)[len(messages)])
		require.Len(t, files(t, ws), 3, "importing the files again repairs them")
	}
	slices.Sort(named)
	require.Equal(t, []string{
		"0 files; the folder ./ cannot be listed in full: i",
		"1 files; the folder src/ cannot be listed in full:",
		"2 files; a cannot be read: its stored data is miss",
		"2 files; src/b cannot be read: its stored data is ",
		"2 files; src/c cannot be read: its stored data is ",
		"3 files; 1 of the conversation's 19 messages canno",
		"3 files; 16 of the conversation's 19 messages cann",
		"3 files; 19 of the conversation's 19 messages cann",
		"3 files; the undo history cannot be read",
	}, slices.Compact(named))
}

func TestWritingTheSameBytesRepairsAFile(t *testing.T) {
	page := storetest.NewPage()
	ws := open(t, page).ws
	require.NoError(t, ws.Apply(t.Context(), put("a", "1")))
	delete(page.Local.Objects, ws.Tree().Version("a"))
	delete(page.Database.Objects, ws.Tree().Version("a"))
	require.NoError(t, open(t, page).ws.Apply(t.Context(), put("a", "1")))
	require.Equal(t, map[string]string{"a": "1"}, files(t, open(t, page).ws))
}
