package toolchain

import (
	"context"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/vfs"
)

func TestAnInstanceReadsTheJobsFilesAndNothingElse(t *testing.T) {
	job := Job{Files: vfs.Memory(map[string]string{"a.txt": "a", "d/empty": "", "d/e/b.bin": "\x00\xff"})}
	host := NewHost(t.Context(), Client{}.host(t.Context(), job).Handle)
	require.NoError(t, fstest.TestFS(host, "a.txt", "d/empty", "d/e/b.bin"))
	_, err := host.Open("gone")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = host.Download("https://a.test/")
	assert.Error(t, err, "the job is not online")
}

func TestAReplyCrossesWholeOrNotAtAll(t *testing.T) {
	reply := Reply[string]{Value: "v", Blobs: [][]byte{{0, 1}}, Changes: []vfs.Change{{Path: "a", Data: []byte("x")}}}
	body, err := reply.Encode()
	require.NoError(t, err)
	got, err := decodeReply[string](body)
	require.NoError(t, err)
	assert.Equal(t, reply, got)
	for cut := range len(body) {
		_, err := decodeReply[string](body[:cut])
		assert.ErrorIs(t, err, errCutOff, "cut at %d", cut)
	}
}

func TestChangesAreRefusedOnlyOnAConflict(t *testing.T) {
	ctx := context.Background()
	files := vfs.Memory(map[string]string{"a": "1", "d/b": "1"})
	pinned := files.Tree()
	require.NoError(t, files.Apply(ctx, vfs.Change{Path: "d/new", Data: []byte("the user's")}))

	err := Commit(ctx, files, pinned, []vfs.Change{{Path: "a", Data: []byte("2")}, {Path: "d", Remove: true}})
	require.EqualError(t, err, "d was changed meanwhile, so nothing was saved")
	require.NoError(t, Commit(ctx, files, pinned, []vfs.Change{{Path: "a", Data: []byte("3")}}))
	data, _ := fs.ReadFile(files, "a")
	assert.Equal(t, "3", string(data))
}
