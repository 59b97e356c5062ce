package vfs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/vfs"
)

func TestAChangeIsRefusedOnceItsPathHasMovedOn(t *testing.T) {
	files := vfs.Memory(map[string]string{"a": "1", "gone": "1", "same": "1", "d/b": "1"})
	then := files.Tree()
	require.NoError(t, files.Apply(t.Context(),
		vfs.Change{Path: "a", Data: []byte("2")}, vfs.Change{Path: "gone", Remove: true}, vfs.Change{Path: "new"}, vfs.Change{Path: "d/c"}))
	now := files.Tree().ID()
	for want, change := range map[vfs.ConflictError]vfs.Change{
		{Path: "a", Existed: true}:    vfs.Change{Path: "./a"}.BasedOn(then),
		{Path: "gone", Existed: true}: vfs.Change{Path: "gone"}.IfVersion(then.Version("gone")),
		{Path: "d", Existed: true}:    vfs.Change{Path: "d/", Remove: true}.BasedOn(then),
		{Path: "new"}:                 vfs.Change{Path: "new"}.BasedOn(then),
		{Path: "same"}:                vfs.Change{Path: "same"}.IfVersion(""),
	} {
		var got *vfs.ConflictError
		require.ErrorAs(t, files.Apply(t.Context(), vfs.Change{Path: "other"}, change), &got)
		assert.Equal(t, want, *got)
		assert.Equal(t, now, files.Tree().ID())
	}
	require.NoError(t, files.Apply(t.Context(),
		vfs.Change{Path: "same", Remove: true}.BasedOn(then), vfs.Change{Path: "same"}.BasedOn(then), vfs.Change{Path: "a"}.BasedOn(then).Unconditional()))
}
