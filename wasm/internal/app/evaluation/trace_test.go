package evaluation

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
)

func TestATraceLeavesPicturesOut(t *testing.T) {
	picture := llm.Image{Data: []byte("large")}
	seen := llm.Answer(llm.Result{Images: []llm.Image{picture}})
	data, err := json.Marshal(forTrace(llm.Answer(llm.Result{Display: llm.Display{Steps: []llm.Message{seen}}})))
	require.NoError(t, err)
	assert.NotContains(t, string(data), "images")
	assert.Len(t, seen.Parts[0].Result.Images, 1, "the conversation keeps its picture")
}
