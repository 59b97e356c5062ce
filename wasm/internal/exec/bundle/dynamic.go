package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

// computedImport matches import(`./start${name}end`) and import("./start" + name + "end").
var computedImport = pattern.Lazy(`\bimport\(\s*(?:` +
	"`(\\.\\.?/[^`$]*)\\$\\{[^`]*\\}([^`$}]*)`" +
	`|["'](\.\.?/[^"'\n]*)["']\s*\+[^;\n]*?(?:\+\s*["']([^"'\n]*)["'])?)\s*\)`)

// expandImports makes import() of a path that is computed at run time choose among the files that it could name.
func (l *linker) expandImports(code, file string) string {
	if !strings.Contains(code, "import(") {
		return code
	}
	return computedImport().ReplaceAllStringFunc(code, func(call string) string {
		parts := computedImport().FindStringSubmatch(call)
		folder, start := path.Split(parts[1] + parts[3])
		end := parts[2] + parts[4]
		var table strings.Builder
		for _, name := range l.filesIn(under(path.Dir(file), folder), start, end) {
			fmt.Fprintf(&table, "%[1]s: () => import(%[1]s), ", quote(folder+name))
		}
		pick := "__buttercup.pick"
		if l.dist != nil { // a build has no runtime
			pick = "(async (files, name) => files[name]())"
		}
		return fmt.Sprintf("%s({%s}, %s", pick, table.String(), strings.TrimPrefix(call, "import("))
	})
}

// filesIn lists the paths from folder that are start, then any part of a name, then end.
func (l *linker) filesIn(folder, start, end string) (names []string) {
	end, below, deeper := strings.Cut(end, "/")
	entries, _ := fs.ReadDir(l.files, folder)
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case !strings.HasPrefix(name, start) || !strings.HasSuffix(name, end) || entry.IsDir() != deeper:
		case vfs.IsSecret(path.Join(folder, name, below)):
		case !deeper:
			names = append(names, name)
		case l.isFile(path.Join(folder, name, below)):
			names = append(names, name+"/"+below)
		}
	}
	return names
}
