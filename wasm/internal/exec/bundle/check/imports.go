package check

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

var (
	mayImport = pattern.Lazy("(?:from|import|require|url)\\s*\\(?\\s*[\"'`]?\\.\\.?[/\"']")
	relative  = pattern.Lazy(`^\.\.?(?:/|$)`)
	// unknowable matches a path outside the workspace, in a package, or among the types that a framework generates.
	unknowable = pattern.Lazy(`(?:^|/)(?:\.\.|node_modules|\$types(?:\.js)?|\+types)(?:/|$)`)
	exportsAll = pattern.Lazy(`export\s*\*\s*from\s*["']([^"']+)`)

	unresolved = pattern.Lazy(`^Could not resolve (".*")$`)
	noExport   = pattern.Lazy(`^No matching export in "\w+:(.*)" for import (".*")$`)
	noExports  = pattern.Lazy(`^Import (".*") will always be undefined because the file "\w+:(.*)" has no exports$`)
	didYouMean = pattern.Lazy(`^Did you mean to import (".*") instead`)
)

// The namespaces of a build: the text that is checked, and the modules that it imports.
const (
	checked  = "checked"
	imported = "imported"
)

// importer links a source to the modules that it names by relative path, and to nothing further.
type importer struct {
	source
	mu      sync.Mutex
	missing map[string]string // by specifier
	// excused lets missing files pass, as esbuild matches no names until every import is resolved.
	excused bool
}

// imports also reports whether esbuild got as far as linking, which it does only for a text that parses.
func (s source) imports() (findings []toolchain.Finding, linked bool) {
	if !mayImport().MatchString(s.text) || declarations().MatchString(s.name) {
		return nil, false
	}
	im := &importer{source: s, missing: map[string]string{}}
	if findings, linked = im.link(); !linked && len(im.missing) > 0 {
		im.excused = true
		more, linked := im.link()
		return append(findings, more...), linked
	}
	return findings, linked
}

func (im *importer) link() (findings []toolchain.Finding, linked bool) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"entry"}, Bundle: true, Format: api.FormatESModule, JSX: api.JSXPreserve, TsconfigRaw: tsconfig,
		Plugins: []api.Plugin{{Name: "check", Setup: func(b api.PluginBuild) {
			b.OnResolve(api.OnResolveOptions{Filter: "^"}, im.resolve)
			b.OnLoad(api.OnLoadOptions{Filter: "^"}, im.load)
		}}},
	})
	for _, m := range append(result.Errors, result.Warnings...) {
		if m.Location == nil || !strings.HasPrefix(m.Location.File, checked+":") {
			continue
		}
		if text, missing := im.explain(m); text != "" {
			finding := im.at(im.offsetOf(m.Location), text)
			finding.Missing = missing
			findings = append(findings, finding)
		}
	}
	return findings, len(result.Errors) == 0 || noExport().MatchString(result.Errors[0].Text)
}

// explain words a message about an import. It gives nothing for the others, which are about bundling.
func (im *importer) explain(m api.Message) (text, missing string) {
	if match := unresolved().FindStringSubmatch(m.Text); match != nil {
		if specifier, _ := strconv.Unquote(match[1]); im.missing[specifier] != "" {
			return fmt.Sprintf("it imports %s, but there is no file %s", match[1], im.missing[specifier]), im.missing[specifier]
		}
	}
	if match := noExports().FindStringSubmatch(m.Text); match != nil {
		return fmt.Sprintf("it imports %s from %s, which exports nothing", match[1], match[2]), ""
	}
	if match := noExport().FindStringSubmatch(m.Text); match != nil {
		text = fmt.Sprintf("it imports %s from %s, which does not export it", match[2], match[1])
		for _, note := range m.Notes {
			if near := didYouMean().FindStringSubmatch(note.Text); near != nil {
				text += "; did you mean " + near[1] + "?"
			}
		}
	}
	return text, ""
}

func (im *importer) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	outside := api.OnResolveResult{External: true}
	if args.Kind == api.ResolveEntryPoint {
		return api.OnResolveResult{Namespace: checked, Path: im.path}, nil
	}
	passedOn, _ := args.PluginData.([]string)
	if !relative().MatchString(args.Path) || args.Kind == api.ResolveCSSURLToken || args.Namespace == imported && !slices.Contains(passedOn, args.Path) {
		return outside, nil
	}
	specifier, _, hasQuery := strings.Cut(strings.Replace(args.Path, "#", "?", 1), "?")
	name := path.Join(path.Dir(args.Importer), specifier)
	if unknowable().MatchString(name) {
		return outside, nil
	}
	file, exists := im.find(name, args.Importer)
	if file != "" && args.Kind == api.ResolveJSImportStatement && !hasQuery && len(args.With) == 0 {
		return api.OnResolveResult{Namespace: imported, Path: file}, nil
	}
	if exists || im.excused || args.Namespace == imported || im.isFile(path.Join(path.Dir(args.Importer), args.Path)) {
		return outside, nil
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	im.missing[args.Path] = name
	return api.OnResolveResult{}, nil // esbuild reports it, unless the code catches the failure
}

// find reports whether any common resolver would find a file for name. module is set if they would all find that script.
func (im *importer) find(name, from string) (module string, exists bool) {
	var found []string
	if info, err := fs.Stat(im.files, name); err == nil && !info.IsDir() {
		found = []string{name}
		if toolchain.LanguageOf(from) == toolchain.TypeScript { // it may mean the source, or the declarations, beside that file
			found = append(found, im.sources(name)...)
		}
	} else if found = append(im.withStem(name), im.sources(name)...); len(found) == 0 && err == nil {
		if found = im.withStem(path.Join(name, "index")); im.isFile(path.Join(name, "package.json")) {
			return "", true
		}
	}
	if len(found) == 1 && toolchain.IsScript(found[0]) && !declarations().MatchString(found[0]) && !vfs.IsSecret(found[0]) {
		return found[0], true
	}
	decoded, err := url.PathUnescape(name)
	return "", len(found) > 0 || err == nil && decoded != name && im.isFile(decoded)
}

// sources lists the TypeScript files that are imported by this compiled name.
func (im *importer) sources(name string) []string {
	if toolchain.LanguageOf(name) != toolchain.JavaScript {
		return nil
	}
	return slices.DeleteFunc(im.withStem(strings.TrimSuffix(name, path.Ext(name))), func(file string) bool {
		return toolchain.LanguageOf(file) != toolchain.TypeScript
	})
}

// ending matches what a resolver may add to a name.
var ending = pattern.Lazy(`^(?:\.(?:d|web|native|ios|android))?\.(?:[cm]?[jt]sx?|json|node|vue|svelte|coffee|css)$`)

func (im *importer) withStem(stem string) (files []string) {
	entries, _ := fs.ReadDir(im.files, path.Dir(stem)) // a folder that is not there holds nothing
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), path.Base(stem)); ok && !entry.IsDir() && ending().MatchString(rest) {
			files = append(files, stem+rest)
		}
	}
	return files
}

func (im *importer) isFile(name string) bool {
	info, err := fs.Stat(im.files, name)
	return err == nil && !info.IsDir()
}

// anyExports stands for a module that is not read. Any name may come from a package.
const anyExports = `export * from "package"; export default 0`

// load tells resolve, by PluginData, which imports of a module pass on their exports.
func (im *importer) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Namespace == checked {
		return api.OnLoadResult{Contents: &im.text, Loader: loaderFor(im.name)}, nil
	}
	data, err := fs.ReadFile(im.files, args.Path)
	text, _, notText := vfs.Decode(data)
	if err != nil || notText != nil || len(data) > toolchain.MaxChecked {
		text = anyExports
	}
	var passedOn []string
	for _, match := range exportsAll().FindAllStringSubmatch(text, -1) {
		passedOn = append(passedOn, match[1])
	}
	return api.OnLoadResult{Contents: &text, Loader: loaderFor(args.Path), PluginData: passedOn}, nil
}
