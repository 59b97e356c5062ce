package external_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/eval/flow/external"
)

const says = `echo '{"role":"assistant","content":"Done"}'`

func run(ctx context.Context, t *testing.T, home, command, rest string) (flow.Report, error) {
	f, err := flow.Parse([]byte("name: n\ncommand: |\n  " + command + "\n" + rest))
	require.NoError(t, err)
	return external.Run(ctx, f, home)
}

func TestTheCommandGetsTheInputAsTextInAScratchFolder(t *testing.T) {
	home := t.TempDir()
	report, err := run(t.Context(), t, home, `cat - sub/start.txt > got.txt; pwd > "$FLOW_DIR/where"; `+says, `
input: $(touch injected); 'a' "b"
files: {sub/start.txt: "!"}
expect:
- {file: got.txt, equals: '$(touch injected); ''a'' "b"!'}
- {file: injected, exists: false}
- reply: {equals: Done}`)
	require.NoError(t, err)
	assert.True(t, report.Passed(), report.String())
	where, err := os.ReadFile(filepath.Join(home, "where"))
	require.NoError(t, err)
	assert.NoDirExists(t, string(where[:len(where)-1]))
}

func TestACommandThatFailsNeverPasses(t *testing.T) {
	const expect = "expect: [{not_called: delete}]"
	report, err := run(t.Context(), t, ".", says+"; echo out of credit >&2; exit 3", expect)
	require.NoError(t, err)
	assert.False(t, report.Passed())
	assert.Equal(t, "the command failed: exit status 3\nout of credit", report.Checks[0].Found)

	for command, want := range map[string]string{
		"echo hello":      "what its command printed is no trace",
		"echo 'open":      "not valid shell",
		"./no-such-agent": "exit status 127",
	} {
		_, err := run(t.Context(), t, ".", command, expect)
		assert.ErrorContains(t, err, want)
	}
	_, err = run(t.Context(), t, ".", says, "adapter: otlp\n"+expect)
	assert.ErrorContains(t, err, "its format is openai-chat, not otlp")
	_, err = run(t.Context(), t, ".", "sleep 600", "timeout: 50ms\n"+expect)
	assert.ErrorContains(t, err, "still running after 50ms")

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = run(ctx, t, ".", says+"; sleep 600", expect)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
