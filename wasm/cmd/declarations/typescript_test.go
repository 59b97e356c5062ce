package main

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCommittedDeclarationsAreCurrent(t *testing.T) {
	root := os.DirFS("../../..")
	want, err := generate(root)
	require.NoError(t, err)
	got, err := fs.ReadFile(root, output)
	require.NoError(t, err)
	assert.Equal(t, want, string(got), "%s is stale: run make declarations", output)
}

// generateFrom takes the source of packages protocol, trace and flow, with ' for a backquote.
func generateFrom(sources ...string) (string, error) {
	root := fstest.MapFS{}
	for i, folder := range folders {
		code := "package " + path.Base(folder) + "\ntype Where struct{}\n" + strings.ReplaceAll(sources[i], "'", "`")
		root[folder+"/a.go"] = &fstest.MapFile{Data: []byte(code)}
	}
	return generate(root)
}

func TestDeclarationsFollowTheJSONForm(t *testing.T) {
	text, err := generateFrom(`
		type Trace struct { View json.RawMessage 'json:"view,omitempty"' }
		func (Trace) Type() string { return "trace" }
		type Shared struct { Path string 'json:"path"' }
		type Save struct {
			Where
			Returns[[]string]
			Shared
			// Steps may nest.
			Steps  []Save 'json:"steps"'
			Plain  bool
			Left   string 'json:"-"'
			hidden int
		}
		func (Save) Command() string { return "files.save" }
		type Unused struct{}`, `
		type View struct { Kind Kind 'json:"kind"' }
		type Kind string
		const (Call Kind = "call"; Reply Kind = "reply")`, "")
	require.NoError(t, err)
	text = strings.Join(strings.Fields(text), " ")
	for _, want := range []string{
		`interface Events { "trace": Trace; }`,
		`interface Commands { "files.save": { args: Save; answer: string[] | null }; }`,
		`interface Save { path: string; /** Steps may nest. */ steps: Save[] | null; Plain: boolean; }`,
		`interface Trace { view?: TraceView; }`,
		`type TraceKind = "call" | "reply";`,
	} {
		assert.Contains(t, text, want)
	}
	assert.NotContains(t, text, "Unused")
}

func TestWhatCannotBeDeclaredIsAnError(t *testing.T) {
	_, err := generateFrom(`
		type Wait struct { Until time.Time }
		func (Wait) Command() string { return "wait" }`, "", "")
	require.ErrorContains(t, err, "time.Time, whose JSON form is not known")
	require.ErrorContains(t, err, "Wait embeds no Returns")
}
