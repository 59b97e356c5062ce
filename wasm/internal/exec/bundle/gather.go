package bundle

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

// gathered is a file as a compiler gets it. Its name is a workspace path or a package's URL.
type gathered struct {
	Text string `json:"text"`
	// Imports gives the name of the file that each import means. One that was not found is left for the compiler to report.
	Imports map[string]string `json:"imports"`
}

// importSyntax says how a language imports. Its pattern's first group holds one or more quoted specifiers.
type importSyntax struct {
	pattern *regexp.Regexp
	endings func(string) []string
	isStyle bool
}

var (
	quoted        = pattern.Lazy("[\"'`]([^\"'`\\n]+)[\"'`]")
	scriptImports = importSyntax{regexp.MustCompile(`\b(?:from|import|require)[\s(]*(["'][^"'\n]+["'])`), typeEndings, false}
	cssImports    = importSyntax{regexp.MustCompile(`@(?:import|reference)\s*(["'][^"'\n]+["'])`), cssEndings, true}
	sassImports   = importSyntax{
		regexp.MustCompile(`(?:@use|@forward|@import|load-css\()((?:\s*,?\s*["'][^"'\n]+["'])+)`), sassEndings, true,
	}
)

func typeEndings(name string) []string { return append(scriptEndings(name), name+".d.ts", name+".cjs") }

func cssEndings(name string) []string {
	if path.Ext(name) == ".css" {
		return []string{name}
	}
	return []string{name + ".css", name + "/index.css"}
}

func sassEndings(name string) (names []string) {
	folder, base := path.Split(name)
	if isSass(name) || path.Ext(name) == ".css" {
		return []string{name, folder + "_" + base}
	}
	for _, extension := range []string{".scss", ".sass", ".css"} {
		names = append(names, folder+"_"+base+extension, name+extension, name+"/_index"+extension, name+"/index"+extension)
	}
	return names
}

// quotedIn lists the strings in a piece of code.
func quotedIn(code string) (texts []string) {
	for _, found := range quoted().FindAllStringSubmatch(code, -1) {
		texts = append(texts, found[1])
	}
	return texts
}

// gather reads all that a file imports, and all that those files import. Of packages, it reads only style sheets.
func (l *linker) gather(root, text string, syntax importSyntax) map[string]*gathered {
	all := map[string]*gathered{root: {Text: text, Imports: map[string]string{}}}
	var mu sync.Mutex
	var group sync.WaitGroup
	var visit func(name string, file *gathered)
	follow := func(from string, file *gathered, specifier string) {
		name, text := l.findImport(specifier, from, syntax)
		if name == "" {
			return
		}
		if syntax.isStyle {
			text = l.rebase(text, name, root)
		}
		mu.Lock()
		defer mu.Unlock()
		if file.Imports[specifier] = name; all[name] == nil {
			all[name] = &gathered{Text: text, Imports: map[string]string{}}
			visit(name, all[name])
		}
	}
	visit = func(name string, file *gathered) {
		for _, rule := range syntax.pattern.FindAllStringSubmatch(file.Text, -1) {
			for _, specifier := range quotedIn(rule[1]) {
				group.Go(func() { follow(name, file, specifier) })
			}
		}
	}
	visit(root, all[root])
	group.Wait()
	return all
}

// findImport gives the name and text of what a specifier means, or nothing.
func (l *linker) findImport(specifier, from string, syntax importSyntax) (name, text string) {
	var names []string
	switch aliased, ok := l.alias(specifier, syntax.endings); {
	case scheme().MatchString(strings.TrimPrefix(specifier, "pkg:")) || isWeb(specifier):
		return "", ""
	case isWeb(from):
		address, _ := webAddress(specifier, from)
		names = syntax.endings(address)
	case ok && strings.HasPrefix(aliased, "/"):
		names = syntax.endings(aliased[1:])
	case syntax.isStyle || isRelative(specifier):
		names = l.candidates(specifier, from, syntax.endings)
	}
	if name, text = l.firstOf(names); name != "" || !syntax.isStyle {
		return name, text
	}
	return l.firstOf(l.sheetsOfPackage(specifier, syntax.endings))
}

func (l *linker) firstOf(names []string) (name, text string) {
	for _, name := range names {
		space := inWorkspace
		if isWeb(name) {
			space = onWeb
		}
		if !isSource(name) {
			continue
		}
		if text, err := l.read(module{space, name}, false); err == nil {
			return name, text
		}
	}
	return "", ""
}

// sheetsOfPackage lists the URLs that a style sheet's import of a package may mean.
func (l *linker) sheetsOfPackage(specifier string, endings func(string) []string) (urls []string) {
	if _, below, ok := strings.Cut(specifier, "node_modules/"); ok {
		specifier = below
	}
	ref, ok := packages.ParseBare(strings.TrimPrefix(strings.TrimPrefix(specifier, "pkg:"), "~"))
	if !ok || (!l.uses(ref.Name) && ref.Name != "tailwindcss") {
		return nil
	}
	pkg, err := l.choose(ref.Name, ref.Range)
	if err != nil {
		return nil
	}
	for _, target := range pkg.Sheets(ref.Entry) {
		urls = append(urls, endings(pkg.URL(target))...)
	}
	return urls
}

var relativeURL = pattern.Lazy(`url\(\s*["']?([\w.][^"'():$\s]*)["']?\s*\)`)

// rebase rewrites a sheet's relative URLs for root, which its rules become a part of.
func (l *linker) rebase(text, name, root string) string {
	return relativeURL().ReplaceAllStringFunc(text, func(call string) string {
		reference := relativeURL().FindStringSubmatch(call)[1]
		found, err := l.locate(reference, name)
		if err != nil || strings.Contains(reference, "#{") {
			return call
		}
		if found.space == inWorkspace {
			found.name = relativeTo(path.Dir(root), found.name) + reference[len(withoutQuery(reference)):]
		}
		return `url("` + found.name + `")`
	})
}

// relativeTo gives the specifier by which a file in folder imports name.
func relativeTo(folder, name string) string {
	relative, _ := filepath.Rel(folder, name)
	if relative = filepath.ToSlash(cmp.Or(relative, name)); strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

// isSource reports whether a file is code, markup or styles: all that a compiler is ever shown.
func isSource(name string) bool {
	return slices.Contains(strings.Fields(".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .html .htm .md .mdx .css .scss .sass"), path.Ext(name)) ||
		(path.Ext(name) == ".json" && !vfs.IsSecret(name))
}
