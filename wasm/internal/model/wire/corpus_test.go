package wire_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
)

// recording is a stream from a real vendor, and what it should decode to.
type recording struct {
	format format
	body   []byte

	Text, Reasoning, Refusal, Stop, Error string
	Calls                                 []struct {
		Name  string
		Input json.RawMessage
		Raw   string `json:"raw_arguments"`
	} `json:"tool_calls"`
}

func recordings(t *testing.T) map[string]recording {
	corpus := os.Getenv("BUTTERCUP_CORPUS")
	if corpus == "" {
		t.Skip("BUTTERCUP_CORPUS is not set, so no recorded vendor stream was decoded")
	}
	paths, _ := filepath.Glob(filepath.Join(corpus, "wire", "*", "*.sse"))
	require.GreaterOrEqual(t, len(paths), 86)
	all := map[string]recording{}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".sse")
		r := recording{format: format(filepath.Base(filepath.Dir(path)))}
		expected, err := os.ReadFile(stem + ".json")
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(expected, &r))
		r.body, err = os.ReadFile(path)
		require.NoError(t, err)
		all[string(r.format)+"/"+filepath.Base(stem)] = r
	}
	return all
}

func (r recording) wantedStop() llm.Stop {
	switch stop := strings.ToLower(r.Stop); {
	case r.Error != "":
		return llm.StopAborted
	case r.Refusal != "":
		return llm.StopRefusal
	case stop == "length", stop == "max_tokens", stop == "incomplete":
		return llm.StopLength
	}
	return llm.StopEnd
}

func (r recording) check(t *testing.T, got decoded) {
	if r.Error == "" {
		require.NoError(t, got.err)
	} else {
		require.ErrorContains(t, got.err, r.Error)
	}
	assert.Equal(t, r.wantedStop(), got.Stop)
	assert.Equal(t, r.Text+r.Refusal, got.Text())
	assert.Equal(t, r.Reasoning, got.Reasoning())
	assert.Equal(t, got.Text(), got.streamed[llm.TextDelta])
	assert.Equal(t, got.Reasoning(), got.streamed[llm.ReasoningDelta])
	require.Len(t, got.Calls(), len(r.Calls))
	for i, call := range got.Calls() {
		assert.Equal(t, r.Calls[i].Name, call.Name)
		assert.Equal(t, r.Calls[i].Raw, call.Broken)
		if call.Broken == "" {
			assert.JSONEq(t, string(r.Calls[i].Input), string(call.Args))
		}
	}
}

func inPieces(body []byte, random *rand.Rand) io.Reader {
	var pieces []io.Reader
	for len(body) > 0 {
		size := min(len(body), 1+random.IntN(300))
		pieces, body = append(pieces, bytes.NewReader(body[:size])), body[size:]
	}
	return io.MultiReader(pieces...)
}

func TestRecordingsDecodeHoweverTheyAreSplit(t *testing.T) {
	for name, r := range recordings(t) {
		t.Run(name, func(t *testing.T) {
			r.check(t, r.format.decode(t.Context(), bytes.NewReader(r.body)))
			r.check(t, r.format.decode(t.Context(), iotest.OneByteReader(bytes.NewReader(r.body))))
			for seed := range uint64(3) {
				r.check(t, r.format.decode(t.Context(), inPieces(r.body, rand.New(rand.NewPCG(seed, 0)))))
			}
		})
	}
}

// Cutting at every byte takes minutes, so it is done only with BUTTERCUP_THOROUGH=1.
// Otherwise the cuts are between events, where a cut looks most like an end.
func TestARecordingThatIsCutIsWholeOrFails(t *testing.T) {
	everyByte := os.Getenv("BUTTERCUP_THOROUGH") != ""
	for name, r := range recordings(t) {
		t.Run(name, func(t *testing.T) {
			whole := r.format.decode(t.Context(), bytes.NewReader(r.body))
			for at := range r.body {
				if everyByte || bytes.HasSuffix(r.body[:at], []byte("\n\n")) || bytes.HasSuffix(r.body[:at], []byte("\n\r\n")) {
					requireWholeOrCutOff(t, whole, r.format.decode(t.Context(), bytes.NewReader(r.body[:at])), at)
				}
			}
		})
	}
}

func TestRecordedTokensAreCountedAlike(t *testing.T) {
	all := recordings(t)
	for name, want := range map[string]llm.Usage{
		"anthropic/text-cache-read":    {Input: 2 + 1599, Cached: 1599, Output: 4},
		"chat/xai-tools-parallel":      {Input: 432, Cached: 153, Output: 68 + 136},
		"chat/deepseek-reasoning-tool": {Input: 330, Cached: 256, Output: 64},
		"chat/mistral-tools-one-chunk": {Input: 129, Output: 21},
		"chat/llamacpp-reasoning-tool": {Input: 139, Cached: 138, Output: 41},
		"chat/vllm-crusoe-text":        {Input: 46, Output: 14},
		"gemini/max-tokens":            {Input: 10, Output: 1 + 11},
		"responses/xai-reasoning-tool": {Input: 289, Cached: 128, Output: 171},
	} {
		r := all[name]
		assert.Equal(t, want, r.format.decode(t.Context(), bytes.NewReader(r.body)).Usage, name)
	}
}
