package bundle

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

var (
	// globCall's groups are the patterns and the options, which Vite too takes only as literals.
	globCall = pattern.Lazy(`\bimport\.meta\.glob\s*(?:<[^()]*(?:\([^()]*\)[^()]*)?>)?\(\s*` +
		`(` + quoted().String() + `|\[(?:\s*` + quoted().String() + `\s*,?)*\s*\])\s*(?:,\s*(\{[^()]*\}))?[\s,]*\)`)
	globOption = pattern.Lazy("(\\w+)[\"']?\\s*:\\s*[\"'`]?([^\"'`,\\s}]*)")
)

// expandGlobs writes out each import.meta.glob. It keeps the code's lines: eager imports follow the last.
func (l *linker) expandGlobs(code, file string) string {
	if !strings.Contains(code, "import.meta.glob") {
		return code
	}
	var imports []string
	code = globCall().ReplaceAllStringFunc(code, func(call string) string {
		parts := globCall().FindStringSubmatch(call)
		options := map[string]string{}
		for _, option := range globOption().FindAllStringSubmatch(parts[len(parts)-1], -1) {
			options[option[1]] = option[2]
		}
		query, export := strings.TrimPrefix(cmp.Or(options["query"], options["as"]), "?"), options["import"]
		if query != "" {
			query = "?" + query
		}
		if options["as"] != "" {
			export = "default"
		}
		var table strings.Builder
		patterns := quotedIn(parts[1])
		for _, name := range l.glob(patterns, file) {
			key := relativeTo(path.Dir(file), name)
			specifier, pick := quote(strings.ReplaceAll(key, "%", "%25")+query), ""
			if patterns[0][0] != '.' {
				key = strings.TrimPrefix(relativeTo(l.root(), name), ".")
			}
			if export != "" && export != "*" {
				pick = "[" + quote(export) + "]"
			}
			value := fmt.Sprintf("() => import(%s).then((all) => all%s)", specifier, pick)
			if options["eager"] == "true" {
				value = fmt.Sprint("__glob", len(imports), pick)
				imports = append(imports, fmt.Sprintf("\nimport * as __glob%d from %s;", len(imports), specifier))
			}
			fmt.Fprintf(&table, "%s: %s, ", quote(key), value)
		}
		return "Object.assign({" + table.String() + strings.Repeat("\n", strings.Count(call, "\n")) + "})"
	})
	return code + strings.Join(imports, "")
}

// glob lists the files that patterns in file match, but for that file, hidden files and secrets.
func (l *linker) glob(patterns []string, file string) (names []string) {
	place := func(pattern string) string {
		switch {
		case strings.HasPrefix(pattern, "**"):
			return pattern
		case strings.HasPrefix(pattern, "/"):
			return under(l.root(), pattern)
		case isRelative(pattern):
			return under(path.Dir(file), pattern)
		}
		start, rest := doublestar.SplitPattern(pattern)
		folder, _ := l.alias(start+"/_", asWritten)
		return under(path.Dir(folder), rest)
	}
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "!") {
			continue
		}
		start, _ := doublestar.SplitPattern(place(pattern))
		_ = fs.WalkDir(l.files, start, func(name string, d fs.DirEntry, err error) error {
			hidden := err != nil || (name != start && (d.Name()[0] == '.' || d.Name() == "node_modules"))
			if err != nil || (hidden && d.IsDir()) {
				return fs.SkipDir
			}
			if !hidden && !d.IsDir() && name != file && !vfs.IsSecret(name) && matchesGlobs(patterns, place, name) {
				names = append(names, name)
			}
			return nil
		})
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
