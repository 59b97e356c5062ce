package adapter_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/trace/adapter"
)

// allocated is how many bytes a function allocates.
func allocated(fn func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func packed(t *testing.T, data []byte) []byte {
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	return encoder.EncodeAll(data, nil)
}

func TestAPackedRolloutReadsAsThePlainOne(t *testing.T) {
	plain := sample(t, "codex")
	data := append(packed(t, plain[:100]), packed(t, plain[100:])...)
	run, err := adapter.BuiltIn().IngestReader(bytes.NewReader(data), adapter.Options{})
	require.NoError(t, err)
	assert.Equal(t, outline(ingest(t, string(plain))), outline(run))

	_, err = adapter.BuiltIn().Ingest(data[:len(data)-9], adapter.Options{})
	assert.ErrorContains(t, err, "it is a Zstandard file that cannot be unpacked")
}

func TestATraceOverTheLimitIsRefusedWithoutBeingHeld(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.jsonl")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, adapter.MaxBytes+1))
	small := bytes.Repeat(packed(t, make([]byte, 1<<20)), 257)

	var errFile, errPacked error
	assert.Less(t, allocated(func() {
		_, errFile = adapter.BuiltIn().IngestPath(path, adapter.Options{})
		_, errPacked = adapter.BuiltIn().Ingest(small, adapter.Options{})
	}), uint64(16<<20))
	assert.ErrorIs(t, errFile, adapter.ErrTooLarge)
	assert.EqualError(t, errPacked, "unpacked, it is larger than 256 MB, which is the limit for a trace")
}

func TestALongTraceFromAPipeIsReadWhole(t *testing.T) {
	line := `{"role":"user","content":"` + strings.Repeat("x", 1000) + "\"}\n"
	run, err := adapter.BuiltIn().IngestReader(strings.NewReader(strings.Repeat(line, 2500)), adapter.Options{})
	require.NoError(t, err)
	assert.Empty(t, run.Problems)
	assert.Len(t, run.Events, 2502)
}
