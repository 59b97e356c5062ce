package workspace_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/store/storetest"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// These count what crosses to storage, which is the same on every machine.

func traffic(page *storetest.Page, work func()) storetest.Traffic {
	page.Traffic = storetest.Traffic{}
	work()
	return page.Traffic
}

func TestOpeningReadsNoObject(t *testing.T) {
	page := storetest.NewPage()
	ws := open(t, page).ws
	require.NoError(t, ws.Apply(t.Context(), put("a", "1")))
	require.NoError(t, ws.Append(t.Context(), numbered(50)...))
	require.Equal(t, storetest.Traffic{Calls: 2}, traffic(page, func() { open(t, page) }))
}

func TestAnEditAndItsUndoCostLittleMoreAmongManyFiles(t *testing.T) {
	cost := func(n int) storetest.Traffic {
		page := storetest.NewPage()
		o := open(t, page)
		var all []vfs.Change
		for i := range n {
			all = append(all, put(fmt.Sprintf("src/file%d.js", i), fmt.Sprint(i)))
		}
		require.NoError(t, o.ws.Apply(t.Context(), all...))
		return traffic(page, func() {
			o.ws.Begin(workspace.Checkpoint{Label: "edit"})
			require.NoError(t, o.ws.Apply(t.Context(), put("src/file7.js", noise(0, 200))))
			_, err := undo(t, o.ws)
			require.NoError(t, err)
		})
	}
	few, many := cost(50), cost(5000)
	require.Equal(t, few.Calls, many.Calls)
	require.Less(t, many.BytesWritten, 2*few.BytesWritten)
}

func TestTheFilesOfADiffAreReadInOneTrip(t *testing.T) {
	page := storetest.NewPage()
	require.NoError(t, open(t, page).ws.Apply(t.Context(), put("a", "1"), put("b/c", "2"), put("large", "333")))
	tree := open(t, page).ws.Tree()
	diff, err := vfs.Diff(vfs.Tree{}, tree)
	require.NoError(t, err)
	require.Equal(t, storetest.Traffic{Calls: 1, ObjectsRead: 2}, traffic(page, func() {
		tree.Preload(diff, 2)
		_, err = tree.Open("b/c")
	}))
	require.NoError(t, err)
}

func TestLateStepsCostLikeEarlyOnes(t *testing.T) {
	page := storetest.NewPage()
	ws := open(t, page).ws
	var written []int
	for round := range 10 {
		written = append(written, traffic(page, func() {
			for step := range 20 {
				require.NoError(t, ws.Append(t.Context(), say(noise(round*20+step, 100))))
				require.NoError(t, ws.Apply(t.Context(), put("a.txt", fmt.Sprint(round, step))))
			}
		}).BytesWritten)
	}
	require.Less(t, written[9], written[0]*3/2)
}

func TestTheEndOfALongLogOpensLikeAShortOne(t *testing.T) {
	cost := func(n int) storetest.Traffic {
		page := storetest.NewPage()
		require.NoError(t, open(t, page).ws.Append(t.Context(), numbered(n)...))
		ws := open(t, page).ws
		return traffic(page, func() {
			_, err := ws.Messages(n-100, n)
			require.NoError(t, err)
		})
	}
	short, long := cost(200), cost(2000)
	require.LessOrEqual(t, long.Calls, short.Calls+1)
	require.LessOrEqual(t, long.ObjectsRead, short.ObjectsRead+3)
}
