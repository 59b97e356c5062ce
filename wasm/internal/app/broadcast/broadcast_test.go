package broadcast

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/protocol"
)

func TestAClientHearsATopicFromJoiningUntilItTurns(t *testing.T) {
	var clients Clients
	var heard []string
	c := clients.Add(func(e protocol.Envelope) {
		heard = append(heard, fmt.Sprint(e.Seq, " ", e.Chat, " ", e.Event.(protocol.Draft).Text))
	}, false)
	one, two := protocol.Where{Workspace: "w", Chat: "one"}, protocol.Where{Workspace: "w", Chat: "two"}
	first, whole := clients.Topic(one), clients.Topic(protocol.Where{Workspace: "w"})

	c.Turn(one)
	assert.False(t, first.Publish(protocol.Draft{Text: "before its state"}))
	state := first.Join(c)
	state(protocol.Draft{Text: "state"})
	assert.True(t, first.Publish(protocol.Draft{Text: "event"}))

	c.Turn(two)
	state(protocol.Draft{Text: "late state"})
	first.Join(c)(protocol.Draft{Text: "late join"})
	whole.Join(c)
	whole.Publish(protocol.Draft{Text: "workspace"})
	clients.Remove(c)
	whole.Publish(protocol.Draft{Text: "gone"})
	assert.Equal(t, []string{"1 one state", "2 one event", "3 two workspace"}, heard)
}
