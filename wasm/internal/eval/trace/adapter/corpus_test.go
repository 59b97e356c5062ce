package adapter_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/eval/trace/adapter"
)

// totals is the part of a summary that the corpus has expected values for.
type totals struct {
	ToolCalls    []string `json:"tool_calls"`
	ToolErrors   int      `json:"tool_errors"`
	InputTokens  *int     `json:"input_tokens"`
	OutputTokens *int     `json:"output_tokens"`
}

func totalsOf(t *trace.Trace) totals {
	s := t.Summary()
	return totals{s.ToolCalls, s.ToolErrors, s.InputTokens, s.OutputTokens}
}

func TestRealTracesGiveTheirExpectedTotals(t *testing.T) {
	corpus := os.Getenv("BUTTERCUP_CORPUS")
	if corpus == "" {
		t.Skip("BUTTERCUP_CORPUS is not set")
	}
	answers, err := filepath.Glob(filepath.Join(corpus, "traces", "*", "*.expected.json"))
	require.NoError(t, err)
	require.NotEmpty(t, answers)
	for _, answer := range answers {
		format := filepath.Base(filepath.Dir(answer))
		t.Run(format+"/"+filepath.Base(answer), func(t *testing.T) {
			var want totals
			data, err := os.ReadFile(answer)
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(data, &want))
			samples, _ := filepath.Glob(strings.TrimSuffix(answer, "expected.json") + "json*")
			require.Len(t, samples, 1)

			got, err := adapter.BuiltIn().IngestPath(samples[0], adapter.Options{})
			require.NoError(t, err)
			assert.Equal(t, format, got.Summary().AdapterID)
			assert.Empty(t, got.Problems)
			assert.Equal(t, want, totalsOf(got))
			assert.Equal(t, want, totalsOf(exported(t, got)), "after export as ATIF")
		})
	}
}

func exported(t *testing.T, run *trace.Trace) *trace.Trace {
	t.Helper()
	data, err := run.ATIF()
	require.NoError(t, err)
	again, err := adapter.BuiltIn().Ingest(data, adapter.Options{Adapter: "atif"})
	require.NoError(t, err)
	return again
}
