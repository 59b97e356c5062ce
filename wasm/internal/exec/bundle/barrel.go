package bundle

import (
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/text/pattern"
)

// barrels keeps a build from downloading two thousand icons to use one. A barrel is a file that imports hundreds of
// others, in a package without side effects. Its imports are first linked as markers, and those that esbuild keeps are
// then linked again in earnest.
type barrels struct {
	files, used sync.Map // by the names of included files
}

var marker = pattern.Lazy(`<<buttercup:([^<>]+)>>`)

// spot reports whether an included file is a barrel, and remembers it.
func (b *barrels) spot(pkg *packages.Package, file, code string) bool {
	is := string(pkg.SideEffects) == "false" && packages.ImportsMany(code)
	if is {
		b.files.Store(pkg.ID()+file, true)
	}
	return is
}

// standIn gives the marker for a barrel's import that is not known to be used.
func (b *barrels) standIn(importer, target string) (api.OnResolveResult, bool) {
	_, inBarrel := b.files.Load(importer)
	_, used := b.used.Load(target)
	result := module{generated, `module.exports = "<<buttercup:` + target + `>>"`}.resolved()
	result.SideEffects = api.SideEffectsFalse
	return result, inBarrel && !used
}

// takeMarkers prefetches the files whose markers a build kept, and reports whether there were any.
func (l *linker) takeMarkers(result api.BuildResult) bool {
	files := map[*packages.Package][]string{}
	for _, output := range result.OutputFiles {
		if !strings.HasSuffix(output.Path, ".js") {
			continue
		}
		for _, found := range marker().FindAllSubmatch(output.Contents, -1) {
			p, file := l.included(string(found[1]))
			if _, known := l.dist.barrels.used.LoadOrStore(string(found[1]), true); !known && p.pkg != nil {
				files[p.pkg] = append(files[p.pkg], p.pkg.Likely(file))
			}
		}
	}
	for pkg, names := range files {
		pkg.Prefetch(names)
	}
	return len(files) > 0
}
