package toolbox

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
)

// withSecrets has a secrets file among enough others for the shell to read ahead, and notes each question.
func withSecrets(t *testing.T, answer error) (*fixture, *[]string) {
	files, asked := fileSet{"prod.env": "KEY=hunter2\n", ".env.example": "KEY=\n"}, new([]string)
	for i := range 8 {
		files[fmt.Sprint("a", i)] = ""
	}
	d := newFixture(t, files, func(w *Workspace) {
		w.MayReadSecret = func(_ context.Context, path string) error {
			*asked = append(*asked, path)
			return answer
		}
	})
	shell := Shell{Workspace: d.Workspace, Toolchain: func() toolchain.Client { return toolchain.Client{Transport: handler.Local{}} }}
	d.tools = append(d.tools, shell.Tool())
	return d, asked
}

func TestASecretReachesTheModelOnlyWithConsent(t *testing.T) {
	for _, c := range []struct {
		tool    string
		args    given
		allowed string
	}{
		{"read", given{"path": "./prod.env"}, "hunter2"},
		{"grep", given{"pattern": "KEY", "path": "prod.env"}, "hunter2"},
		{"grep", given{"pattern": "KEY", "glob": "prod.env"}, "hunter2"},
		{"edit", swap("prod.env", "KEY=h", "KEY=x"), "Edited"},
		{"move", given{"from": "prod.env", "to": "notes"}, "Moved"},
		{"shell", given{"command": "cat prod.env"}, "hunter2"},
		{"shell", given{"command": "grep -r KEY ."}, "hunter2"},
		{"shell", given{"command": ". ./prod.env; echo $KEY"}, "hunter2"},
		{"shell", given{"command": "mv prod.env notes"}, "added notes"},
	} {
		d, asked := withSecrets(t, errors.New("the user said no"))
		before := d.files()
		result, err := d.try(t.Context(), c.tool, c.args)
		said := fmt.Sprint(result.Text, err)
		assert.NotContains(t, said, "hunter2", c.args)
		assert.Contains(t, said, "prod.env may hold secrets", c.args)
		assert.Equal(t, []string{"prod.env"}, *asked, c.args)
		assert.Equal(t, before, d.files())

		d, asked = withSecrets(t, nil)
		assert.Contains(t, d.call(c.tool, c.args), c.allowed, c.args)
		assert.Equal(t, []string{"prod.env"}, *asked, c.args)
	}
}

func TestWhatShowsNoSecretAsksNothing(t *testing.T) {
	d, asked := withSecrets(t, nil)
	assert.Equal(t, "[Not searched, as they may hold secrets: prod.env. To search one, give it as path.]\n.env.example:1: KEY=",
		d.call("grep", given{"pattern": "KEY", "ignored": true}))
	_, err := d.try(t.Context(), "edit", swap("prod.env", "KEY=hunter3", "x"))
	require.ErrorContains(t, err, "no line is shown")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.Contains(t, d.call("shell", given{"command": "cat a* .env.example; ls"}), "prod.env")
	d.call("move", given{"from": "prod.env", "to": "config/.env"})
	assert.Empty(t, *asked)
}
