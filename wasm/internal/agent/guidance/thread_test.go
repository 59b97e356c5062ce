package guidance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/model/llm"
)

func TestAQuestionThatWasAskedApartLeavesTheThreadWhole(t *testing.T) {
	first, second := llm.Exchange{Question: "one"}, llm.Exchange{After: 1, Question: "two"}
	apart := llm.Exchange{Question: "A bug?", Apart: true}
	log := []llm.Message{{Role: llm.Assistant, Exchanges: []llm.Exchange{first, apart, second, apart}}}
	assert.Equal(t, []llm.Exchange{first, second}, threadOf(log).exchanges)
}
