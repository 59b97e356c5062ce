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

// mostChecked keeps the check after a move short.
const mostChecked = 20

// brokenImports finds what a move has broken: the imports of the old place, and those in the moved files that lead nowhere.
// It looks at mostChecked files, so finding nothing proves nothing.
func (w Workspace) brokenImports(ctx context.Context, from, to string) []toolchain.Finding {
	w = w.snapshot()
	all, _ := w.FS.Tree().Files() // of a damaged tree, what survives
	code, err := w.withoutIgnored(ctx, slices.DeleteFunc(all, func(f vfs.File) bool { return !mayImport(f) }), ".")
	if err != nil {
		return nil
	}
	own := withoutExtension(from)
	importedAs, isIndex := own, path.Base(own) == "index"
	if isIndex {
		importedAs = path.Dir(from) // its neighbours may write only "."
	}
	mention := []byte("/" + path.Base(importedAs))
	var importers, moved []string
	for file := range w.FS.Tree().Read(code) {
		if len(importers) == mostChecked || w.yield(ctx) != nil {
			break
		}
		if vfs.Within(file.Path, to) {
			moved = append(moved, file.Path)
		} else if bytes.Contains(file.Data, mention) || isIndex && path.Dir(file.Path) == importedAs {
			importers = append(importers, file.Path)
		}
	}
	suspects := append(importers, moved...)
	findings, _ := w.Check(ctx, w.FS, suspects[:min(len(suspects), mostChecked)]...) // a check that could not run says nothing
	return slices.DeleteFunc(findings, func(f toolchain.Finding) bool {
		bare := withoutExtension(f.Missing)
		wasThere := vfs.Within(f.Missing, from) || bare == own || bare == importedAs
		return f.Missing == "" || !wasThere && !vfs.Within(f.Path, to)
	})
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func mayImport(f vfs.File) bool {
	language := toolchain.LanguageOf(f.Path)
	return (toolchain.IsScript(f.Path) || language == toolchain.HTML || language == toolchain.CSS) && f.Size() <= toolchain.MaxChecked && !vfs.IsSecret(f.Path)
}
