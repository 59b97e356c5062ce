package toolchain

import (
	"context"
	"io/fs"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/storage/vfs"
)

// copier links a page to its own text, in a second. A page that says "web" needs a download.
type copier struct{ links, asked int }

func (c *copier) RoundTrip(ctx context.Context, _ string, _ []byte, core bridge.Handler) ([]byte, error) {
	c.links++
	host := NewHost(ctx, core)
	code, _ := fs.ReadFile(host, "a.html")
	if string(code) == "web" {
		_, _ = host.Download("https://a.test/a.js")
	}
	time.Sleep(time.Second)
	return Reply[Linked]{Blobs: [][]byte{code}}.Encode()
}

func (c *copier) Permit(context.Context, string) error {
	c.asked++
	return fs.ErrPermission
}

func (*copier) Permitted() ([]string, bool) { return nil, false }

func TestAPrelinkedPageIsUsedOnlyWhereItIsAsGoodAsANewOne(t *testing.T) {
	for name, c := range map[string]struct {
		before, now, cdn string
		thinking         time.Duration
		links, asked     int
	}{
		"it is done":         {before: "a", now: "a", thinking: time.Minute, links: 1},
		"it is halfway":      {before: "a", now: "a", thinking: time.Second, links: 1},
		"it has not begun":   {before: "a", now: "a", links: 1},
		"a file has changed": {before: "a", now: "b", thinking: time.Minute, links: 2},
		"another CDN":        {before: "a", now: "a", cdn: "https://b.test", thinking: time.Minute, links: 2},
		"it needs the web":   {before: "web", now: "web", thinking: time.Minute, links: 2, asked: 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			instance, files := &copier{}, vfs.Memory(map[string]string{"a.html": c.before})
			linker := Prelinked{Client{Transport: instance, Downloads: download.Client{Policy: instance}}, &Prelinker{}}
			linker.From.Start(linker.Client, files.Tree(), "superseded.html")
			linker.From.Start(linker.Client, files.Tree(), "a.html")
			time.Sleep(c.thinking)
			assert.Zero(t, instance.asked, name)

			require.NoError(t, files.Apply(t.Context(), vfs.Change{Path: "a.html", Data: []byte(c.now)}))
			linker.CDN = c.cdn
			linked, err := linker.LinkPage(t.Context(), files.Tree(), "a.html")
			require.NoError(t, err)
			assert.Equal(t, []any{c.now, c.links, c.asked}, []any{string(linked.Code), instance.links, instance.asked}, name)
		})
	}
}
