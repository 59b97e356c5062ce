package workspace_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/store/storetest"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

type opened struct {
	store   *store.Store
	library *workspace.Library
	ws      *workspace.Chat
}

func open(t *testing.T, page *storetest.Page) opened {
	t.Helper()
	s, err := store.OpenPage(t.Context(), page)
	require.NoError(t, err)
	library, err := workspace.Open(t.Context(), s)
	require.NoError(t, err)
	return opened{s, library, library.LastShown().LastShown()}
}

func put(path, text string) vfs.Change { return vfs.Change{Path: path, Data: []byte(text)} }

func say(text string) llm.Message { return llm.Say(llm.User, text) }

func numbered(n int) (messages []llm.Message) {
	for i := range n {
		messages = append(messages, say(fmt.Sprint(i)))
	}
	return messages
}

func files(t *testing.T, ws *workspace.Chat) map[string]string {
	t.Helper()
	all, lost := ws.Tree().All()
	require.Empty(t, lost)
	found := map[string]string{}
	for _, f := range all {
		found[f.Path] = string(f.Data)
	}
	return found
}

func texts(t *testing.T, ws *workspace.Chat) (found []string) {
	t.Helper()
	messages, err := ws.Messages(0, ws.Len())
	require.NoError(t, err)
	for _, m := range messages {
		found = append(found, m.Text())
	}
	return found
}

func undo(t *testing.T, ws *workspace.Chat) (workspace.Step, error) {
	last, _ := ws.Next()
	return ws.Undo(t.Context(), last.ID)
}

func labels(ws *workspace.Chat) [2]string {
	undo, redo := ws.Next()
	return [2]string{undo.Label, redo.Label}
}

func names(library *workspace.Library) (found []string) {
	for _, ws := range library.List() {
		found = append(found, ws.ID()+" "+ws.Name())
	}
	return found
}

func TestWorkspacesAreMadeSwitchedAndDeleted(t *testing.T) {
	page, ctx := storetest.NewPage(), t.Context()
	o := open(t, page)
	require.Zero(t, page.Traffic.BytesWritten)
	second, err := o.library.Add(ctx, "  My\tgame ", put("a", "1"))
	require.NoError(t, err)
	err = second.LastShown().Append(ctx, numbered(2)...)
	require.NoError(t, err)
	require.Same(t, o.ws.Workspace, o.library.LastShown())
	require.Empty(t, second.Steps())
	for name, want := range map[string]string{"my GAME": "already", " ": "needs a name", strings.Repeat("é", 81): "80 characters"} {
		_, err := o.library.Add(ctx, name)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, o.library.Rename(ctx, "w1", name), want)
	}
	require.NoError(t, o.library.Rename(ctx, "w2", "my game"))
	second.LastShown().Show()
	require.NoError(t, second.SaveShown(ctx))

	o = open(t, page)
	require.Equal(t, []string{"w1 main", "w2 my game"}, names(o.library))
	require.Equal(t, map[string]string{"a": "1"}, files(t, o.ws))
	require.Equal(t, []string{"0", "1"}, texts(t, o.ws))
	require.NoError(t, o.library.Delete(ctx, "w2"))
	require.ErrorContains(t, o.ws.Apply(ctx, put("late", "")), "deleted")
	require.NoError(t, o.library.Delete(ctx, "w1"))
	require.Equal(t, []string{"w3 main"}, names(open(t, page).library))
}

func TestRestoreReplacesOnlyAnUntouchedStart(t *testing.T) {
	o := open(t, storetest.NewPage())
	backup := []workspace.Contents{{Name: "main", Chats: []workspace.ChatContents{{Messages: numbered(1)}}}, {Name: ""}}
	for range 2 {
		_, err := o.library.Restore(t.Context(), backup...)
		require.NoError(t, err)
	}
	want := []string{"w2 main", "w3 workspace 2", "w4 main 2", "w5 workspace 3"}
	require.Equal(t, want, names(o.library))
	_, err := o.library.Restore(t.Context(), backup[0], workspace.Contents{Name: "bad", Files: []vfs.Change{put("a", ""), put("A", "")}})
	require.ErrorContains(t, err, "differ only in case")
	require.Equal(t, want, names(o.library))
}

func TestRecordsAreOutsideUndo(t *testing.T) {
	page, ctx := storetest.NewPage(), t.Context()
	o := open(t, page)
	o.ws.Begin(workspace.Checkpoint{Label: "step"})
	require.NoError(t, o.ws.Append(ctx, say("a")))
	require.NoError(t, o.ws.SetRecord(ctx, "spent", 7))
	require.NoError(t, o.library.SetRecord(ctx, "theme", "dark"))
	require.NoError(t, o.library.SetRecord(ctx, "gone", 1))
	require.NoError(t, o.library.SetRecord(ctx, "gone", nil))
	_, err := undo(t, o.ws)
	require.NoError(t, err)

	o = open(t, page)
	var spent int
	var theme string
	_, _ = o.ws.Record("spent", &spent)
	_, _ = o.library.Record("theme", &theme)
	found, _ := o.library.Record("gone", new(int))
	require.Equal(t, []any{7, "dark", false, "step"}, []any{spent, theme, found, labels(o.ws)[1]})
}

func TestMergingStepsAndWatchers(t *testing.T) {
	ws, ctx := open(t, storetest.NewPage()).ws, t.Context()
	var seen []vfs.Difference
	ws.Watch(func(before, after vfs.Tree) {
		diff, _ := vfs.Diff(before, after)
		seen = append(seen, diff...)
		assert.NoError(t, ws.SetRecord(ctx, "seen", len(seen)))
	})
	for i, label := range []string{"beat", "beat", "user", "beat", "beat"} {
		ws.Begin(workspace.Checkpoint{Label: label, Merge: true})
		require.NoError(t, ws.Append(ctx, say(label)))
		require.NoError(t, ws.Apply(ctx, put(fmt.Sprint(i), "")))
	}
	var steps []string
	for _, step := range ws.Steps() {
		steps = append(steps, fmt.Sprint(step.Label, step.From, step.To))
	}
	require.Equal(t, []string{"beat0 2", "user2 3", "beat3 5"}, steps)
	_, err := undo(t, ws)
	require.NoError(t, err)
	require.Equal(t, []vfs.Difference{{Path: "3", Kind: vfs.Removed}, {Path: "4", Kind: vfs.Removed}}, seen[5:])
}

func TestEveryRangeOfALongLog(t *testing.T) {
	ws, all := open(t, storetest.NewPage()).ws, numbered(4096+256+17)
	require.NoError(t, ws.Append(t.Context(), all...))
	edges := []int{0, 1, 15, 16, 17, 255, 256, 4095, 4096, 4097, 4352, len(all) - 1, len(all)}
	for i, from := range edges {
		for _, to := range edges[i+1:] {
			got, err := ws.Messages(from, to)
			require.NoError(t, err)
			require.Len(t, got, to-from)
			require.Equal(t, []llm.Message{all[from], all[to-1]}, []llm.Message{got[0], got[len(got)-1]})
		}
	}
	_, err := ws.Messages(0, len(all)+1)
	require.Error(t, err)
}

func TestWorkspacesAreWrittenAtOnce(t *testing.T) {
	page := storetest.NewPage()
	o := open(t, page)
	var wg sync.WaitGroup
	for i := range 4 {
		made, err := o.library.Add(t.Context(), fmt.Sprint(i))
		require.NoError(t, err)
		ws := made.LastShown()
		for writer := range 2 {
			wg.Go(func() {
				for n := range 20 {
					ws.Begin(workspace.Checkpoint{Label: "step"})
					assert.NoError(t, ws.Append(t.Context(), say("m")))
					assert.NoError(t, ws.Apply(t.Context(), put(fmt.Sprint(writer, "/", n), "")))
					assert.NoError(t, ws.SetRecord(t.Context(), "n", n))
				}
				assert.NoError(t, o.store.Collect(t.Context()))
			})
		}
	}
	wg.Wait()
	for _, ws := range open(t, page).library.List()[1:] {
		require.Len(t, files(t, ws.LastShown()), 40)
		require.Len(t, texts(t, ws.LastShown()), 40)
	}
}
