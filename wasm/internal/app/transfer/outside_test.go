package transfer

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/storage/vfs"
)

func TestAZipSaysWhatItNeedsOutside(t *testing.T) {
	const module = `<script type="module" src="a.js"></script>`
	files, _ := vfs.Memory(map[string]string{
		"app/package.json": "\ufeff" + `{"scripts": {"dev": "vite"}}`, "app/index.html": module,
		"bare/package.json": `{}`, "bare/index.html": module, "bare/a.js": `fetch("https://model.buttercup.invalid/v1")`,
		"plain.html": `<script src="a.js"></script>`,
	}).Tree().All()
	assert.Regexp(t, `^\n.*not been tried: app/\.\n.*need a server.*: bare/index.html\.\nThe code in bare/a.js calls your model.*$`, zipLimits(files))
	assert.Empty(t, zipLimits(files[len(files)-1:]))
}
