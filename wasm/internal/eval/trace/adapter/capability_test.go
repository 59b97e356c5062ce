package adapter_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/eval/flow/external"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/eval/trace/adapter"
)

// Each adapter has a sample in testdata, named by its id. All tell one story in five steps: asked
// to note that milk is needed, the agent makes a plan, calls price twice in vain, writes notes.txt
// and says "Noted.". Each also holds what is easy to misread in its format, such as token counts that are repeated.
func samplePath(t testing.TB, id string) string {
	paths, _ := filepath.Glob(filepath.Join("testdata", id+".json*"))
	require.Len(t, paths, 1, "%s needs one sample in testdata", id)
	return paths[0]
}

func sample(t testing.TB, id string) []byte {
	data, err := os.ReadFile(samplePath(t, id))
	require.NoError(t, err)
	return data
}

func ingest(t testing.TB, text string) *trace.Trace {
	t.Helper()
	run, err := adapter.BuiltIn().IngestText(text, adapter.Options{})
	require.NoError(t, err)
	return run
}

func texts(run *trace.Trace, kind trace.Type) (all []string) {
	for _, e := range run.Of(kind) {
		all = append(all, e.Text)
	}
	return all
}

// capabilityOf counts the levels that an adapter reaches on its sample.
func capabilityOf(t *testing.T, registry adapter.Registry, id string, data []byte, executes func() bool) int {
	run, err := registry.Ingest(data, adapter.Options{})
	levels := []func() bool{
		func() bool {
			return err == nil && run.Summary().AdapterID == id && slices.Equal(texts(run, trace.FinalResponse), []string{"Noted."})
		},
		executes,
		func() bool {
			file := run.Files()["notes.txt"]
			return file != nil && file.Artifact.Content != nil && *file.Artifact.Content == "milk\n" &&
				slices.Contains(texts(run, trace.StateChanged), "[active] Write it down")
		},
		func() bool {
			steps := run.Of(trace.ModelCalled)
			before, last := steps[len(steps)-2].Fingerprint, steps[len(steps)-1].Fingerprint
			return len(steps) == 5 && last.SharedBytes > before.SharedBytes && len(last.Added) == 2 && !last.Broken
		},
		func() bool {
			hints := run.Hints()
			return len(hints) == 1 && hints[0].Rule == "repeated_call" && run.Event(hints[0].Events[1]).ToolName == "price"
		},
	}
	require.Len(t, levels, len(adapter.Capabilities()))
	for i, reached := range levels {
		if !reached() {
			return i
		}
	}
	return len(levels)
}

func TestDeclaredCapabilitiesAreImplemented(t *testing.T) {
	for _, a := range adapter.BuiltIn() {
		t.Run(a.ID, func(t *testing.T) {
			assert.True(t, a.Available())
			assert.NotContains(t, []string{a.Name, a.Description, a.Docs}, "")
			assert.Equal(t, a.Capability, capabilityOf(t, adapter.BuiltIn(), a.ID, sample(t, a.ID), func() bool {
				f, err := flow.Parse([]byte("name: n\nadapter: " + a.ID + "\ncommand: cat \"$FLOW_DIR\"/" + samplePath(t, a.ID) + "\nexpect: [{called: price, times: 2}]"))
				require.NoError(t, err)
				report, err := external.Run(t.Context(), f, ".")
				return err == nil && report.Passed() && report.Trace.Status() == trace.Completed
			}))
		})
	}
}

func TestAnAdapterThatDoesLessReachesLess(t *testing.T) {
	const entry = "[[adapter]]\nid = 'words'\ncapability = 5\nsignals = ['role']"
	onlyWords := func(r *trace.Recorder, records adapter.Records) {
		for _, m := range records {
			r.Say(trace.Message{Role: m.Get("role").String(), Text: m.Get("content").Text()})
		}
	}
	for want, readers := range map[int]map[string]adapter.Reader{0: nil, 2: {"words": onlyWords}} {
		registry, err := adapter.Load(entry, readers)
		require.NoError(t, err)
		assert.Equal(t, want, capabilityOf(t, registry, "words", sample(t, "openai-chat"), func() bool { return true }))
	}
	_, err := adapter.Load(entry+"\nsignal = ['x']", nil)
	assert.ErrorContains(t, err, "unknown key adapter.signal")
}

func TestSamplesGiveOneStory(t *testing.T) {
	for _, a := range adapter.BuiltIn() {
		t.Run(a.ID, func(t *testing.T) {
			run, err := adapter.BuiltIn().IngestPath(samplePath(t, a.ID), adapter.Options{})
			require.NoError(t, err)
			s := run.Summary()
			assert.Equal(t, []string{"Note that we need milk."}, texts(run, trace.UserMessage))
			assert.Len(t, s.ToolCalls, 4)
			assert.Equal(t, trace.Args{"item": "milk"}, run.Of(trace.ToolCalled)[1].Args)
			assert.Equal(t, []string{"notes.txt"}, run.Of(trace.ToolCalled)[3].Paths)
			if a.ID == "openai-chat" {
				assert.Nil(t, s.InputTokens)
			} else {
				assert.Equal(t, []int{6000, 4600, 50}, []int{*s.InputTokens, *s.CachedTokens, *s.OutputTokens})
			}
			if flagless := a.ID == "openai-chat" || a.ID == "atif"; flagless {
				assert.Zero(t, s.ToolErrors)
			} else {
				assert.Equal(t, 2, s.ToolErrors)
			}
			for _, e := range run.Events {
				assert.Equal(t, []string{s.RunID, a.ID}, []string{e.RunID, e.AdapterID})
			}
			assert.Equal(t, totalsOf(run), totalsOf(exported(t, run)))
		})
	}
}
