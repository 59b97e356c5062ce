package sandbox

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/vfs"
)

func TestAnExportedPageFindsWhatItNamesFromItsRoot(t *testing.T) {
	tree := vfs.Memory(map[string]string{
		"shop/about.html": `<a href="/help">`, "shop/help/index.html": `<a href="/">`, "shop/notes.txt": "private",
		"shop/index.html": `<img src="/logo.png"> <a href="/gone.html">`, "shop/public/logo.png": "",
	}).Tree()
	files, text, err := appFiles(tree, "shop/about.html")
	require.NoError(t, err)
	assert.Len(t, files, 4)
	found := aliases(tree, visitTo(tree, "shop/help/index.html", ""), files)
	for name, file := range map[string]string{"": "shop/index.html", "help": "shop/help/index.html", "logo.png": "shop/public/logo.png"} {
		assert.Equal(t, file, found[name], name)
	}
	missing, _ := unheld(files, text)
	assert.Equal(t, []string{"/gone.html"}, missing)
}
