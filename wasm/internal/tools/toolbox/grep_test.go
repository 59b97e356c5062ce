package toolbox

import (
	"cmp"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

func TestASecondSearchSeesAFileAsItIsNow(t *testing.T) {
	d := newFixture(t, nil)
	for _, c := range [][2]string{{"total 1", "a:1: total 1"}, {wide("total 2", false), "a:1: total 2"}, {"total \xe9", "a:1: total é"}, {"total \x81", "Not searched"}} {
		require.NoError(t, d.FS.Apply(t.Context(), vfs.Change{Path: "a", Data: []byte(c[0])}))
		for range 2 {
			assert.Contains(t, d.call("grep", given{"pattern": "total"}), c[1])
		}
	}
}

// BenchmarkGrep searches every file under $BUTTERCUP_GREP_FOLDER, or else this project's Go packages.
// e2e/bench/grep.mjs runs it as wasm, on 10 MB, beside JavaScript's RegExp.
func BenchmarkGrep(b *testing.B) {
	folder, files, size := os.DirFS(cmp.Or(os.Getenv("BUTTERCUP_GREP_FOLDER"), "..")), fileSet{}, 0
	require.NoError(b, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		files[name], size = string(data), size+len(data)
		return err
	}))
	d := newFixture(b, files, limitedTo(1<<30, 1<<30)) // a full result would end the search early
	for name, args := range map[string]given{
		"literal": {"pattern": "ErrUnexpectedEOF"},
		"short":   {"pattern": "Mutex"},
		"either":  {"pattern": "todo|fixme", "ignore_case": true},
	} {
		for _, turn := range []string{"first", "again"} {
			b.Run(name+"/"+turn, func(b *testing.B) {
				b.SetBytes(int64(size))
				found := d.call("grep", args)
				for b.Loop() {
					if turn == "first" {
						d.tools = []tool.Tool{grepTool(d.Workspace)}
					}
					d.call("grep", args)
				}
				b.ReportMetric(float64(strings.Count(found, "\n")+1), "lines")
			})
		}
	}
}
