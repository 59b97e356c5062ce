package toolbox

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
)

// mostImporters keeps the check after a move short.
const mostImporters = 20

// brokenImports finds what a move has broken: the imports of the old place, and those in the moved files that lead nowhere.
// It looks at mostImporters files, so finding nothing proves nothing.
func (w Workspace) brokenImports(ctx context.Context, from, to string) []toolchain.Finding {
	w = w.snapshot()
	all, _ := w.FS.Tree().Files() // of a damaged tree, what survives
	code, err := w.withoutIgnored(ctx, slices.DeleteFunc(all, func(f vfs.File) bool { return !mayImport(f) }), ".")
	if err != nil {
		return nil
	}
	bare := strings.TrimSuffix(from, path.Ext(from))
	var suspects []string
	for file := range w.FS.Tree().Read(code) {
		if len(suspects) == mostImporters || w.yield(ctx) != nil {
			break
		}
		if vfs.Within(file.Path, to) || bytes.Contains(file.Data, []byte("/"+path.Base(bare))) {
			suspects = append(suspects, file.Path)
		}
	}
	findings, _ := w.Check(ctx, w.FS, suspects...) // a check that could not run says nothing
	return slices.DeleteFunc(findings, func(f toolchain.Finding) bool {
		wasThere := vfs.Within(f.Missing, from) || strings.TrimSuffix(f.Missing, path.Ext(f.Missing)) == bare
		return f.Missing == "" || !wasThere && !vfs.Within(f.Path, to)
	})
}

func mayImport(f vfs.File) bool {
	language := toolchain.LanguageOf(f.Path)
	return (toolchain.IsScript(f.Path) || language == toolchain.HTML || language == toolchain.CSS) && f.Size() <= toolchain.MaxChecked && !vfs.IsSecret(f.Path)
}
