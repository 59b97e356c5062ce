package toolbox

import (
	"cmp"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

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
	d := newDesk(b, files, limitedTo(1<<30, 1<<30)) // a full result would end the search early
	for name, args := range map[string]given{
		"literal": {"pattern": "ErrUnexpectedEOF"},
		"short":   {"pattern": "Mutex"},
		"either":  {"pattern": "todo|fixme", "ignore_case": true},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			var found string
			for b.Loop() {
				found = d.call("grep", args)
			}
			b.ReportMetric(float64(strings.Count(found, "\n")+1), "lines")
		})
	}
}
