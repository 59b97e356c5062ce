package bundle

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/packages"
)

// packageLinker links one package, leaving other packages out. What it makes
// depends on nothing of the workspace, so it can be kept.
type packageLinker struct {
	pkg *packages.Package
	// main, if it is a path from "/", stands for the entry ".".
	main string
	// app compiles the package's Svelte components. Only load needs it.
	app *linker
}

func (l *linker) packageLinker(pkg *packages.Package) packageLinker {
	return packageLinker{pkg: pkg, app: l}
}

// link makes CommonJS whose exports are one function for each entry, so that only what is imported runs.
func (p packageLinker) link(entries []string) (unit, error) {
	// A prebuilt file has its own copy of everything, so it cannot stand beside another entry.
	if slices.Equal(entries, []string{"."}) {
		p.main = cmp.Or(p.pkg.Prebuilt(), p.main)
	}
	var code strings.Builder
	for _, entry := range entries {
		found, err := p.entry(entry)
		if err != nil {
			return unit{}, err
		}
		// Calling it once keeps the exports one object; esbuild would wrap an ES module anew at each require.
		fmt.Fprintf(&code, "%s: once(() => require(%s)),\n", quote(entry), quote(found.space+":"+found.name))
	}
	index := "const once = (load, value) => () => (value ??= load());\nmodule.exports = {\n" + code.String() + "}"

	options := api.BuildOptions{Format: api.FormatCommonJS, Define: defines(), LegalComments: api.LegalCommentsEndOfFile}
	options.Define["import.meta.url"] = quote(p.pkg.URL("/"))
	out, result := build(options, module{generated, index}, p.resolve, p.load)
	if len(result.Errors) > 0 {
		return unit{}, fmt.Errorf("%s cannot be linked for a browser: %s", p.pkg.ID(), describe(result.Errors[0]))
	}
	u := unit{Name: p.pkg.Name, ID: p.pkg.ID(), js: out.js, css: out.css}
	for _, m := range result.Warnings {
		if d, ok := m.Detail.(dependency); ok && !slices.Contains(u.Imports, d) {
			u.Imports = append(u.Imports, d)
		}
	}
	return u, nil
}

func describe(m api.Message) string {
	if m.Location == nil || !strings.HasPrefix(m.Location.File, inPackage+":") {
		return m.Text
	}
	return fmt.Sprintf("%s:%d: %s", strings.TrimPrefix(m.Location.File, inPackage+":/"), m.Location.Line, m.Text)
}

func (p packageLinker) entry(entry string) (module, error) {
	if entry == "." && strings.HasPrefix(p.main, "/") {
		entry = p.main
	}
	target, err := p.pkg.Target(entry)
	if err != nil {
		return module{}, err
	}
	return p.file(target)
}

// emptyModule stands for what a package does without in a browser.
func emptyModule() module { return module{generated, "module.exports = {}"} }

// builtIn is a module of Node.js: empty in a page, and what compilers/node.js has of it for a compiler.
func builtIn(specifier string) module {
	return module{generated, "module.exports = globalThis.__buttercup?.builtins?.[" + quote(strings.TrimPrefix(specifier, "node:")) + "] ?? {}"}
}

// file finds a path from "/". The browser field may name it with or without its ending.
func (p packageLinker) file(target string) (module, error) {
	for range 2 {
		swapped := p.pkg.ForBrowser(target)
		if swapped == "" {
			return emptyModule(), nil
		}
		var err error
		if target, err = p.pkg.Resolve(path.Join("/", swapped)); err != nil {
			return module{}, err
		}
	}
	return module{inPackage, target}, nil
}

func (p packageLinker) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if result, ok := resolveGenerated(args); ok {
		return result, nil
	}
	specifier, folder := args.Path, path.Dir(args.Importer)
	inStyle := args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule
	switch {
	case isWeb(specifier) || strings.HasPrefix(specifier, "data:") || (inStyle && strings.HasPrefix(specifier, "#")):
		return api.OnResolveResult{Path: specifier, External: true}, nil
	case inStyle:
		specifier = "./" + withoutQuery(specifier)
	case strings.HasPrefix(specifier, "#"):
		specifier, folder = cmp.Or(p.pkg.Private(specifier), specifier), "/"
	case !isRelative(specifier):
		specifier, folder = p.pkg.ForBrowser(specifier), "/"
	}
	if isRelative(specifier) {
		found, err := p.file(path.Join(folder, specifier))
		return found.resolved(), err
	}
	return p.resolveBare(args.Kind, specifier)
}

func (p packageLinker) resolveBare(kind api.ResolveKind, specifier string) (api.OnResolveResult, error) {
	ref, ok := packages.ParseBare(specifier)
	versions, needed := p.pkg.Needs(ref.Name)
	switch {
	case ref.Name == p.pkg.Name:
		found, err := p.entry(ref.Entry)
		return found.resolved(), err
	case specifier == "":
		return emptyModule().resolved(), nil
	case packages.IsBuiltin(specifier) && !needed:
		return builtIn(specifier).resolved(), nil
	case !ok:
		return api.OnResolveResult{}, fmt.Errorf("cannot resolve %q", specifier)
	}
	ref.Range = versions
	result := standIn(kind, ref)
	result.Warnings = note(ref.Name, dependency{Ref: ref, Optional: !needed})
	return result, nil
}

func (p packageLinker) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	data, err := p.pkg.Read(args.Path)
	code, loader := string(data), loaderFor(args.Path)
	if loader == api.LoaderJSX {
		loader = api.LoaderJS
	}
	if err == nil && isSvelte(args.Path) {
		var out compiled
		out, err = p.app.compileSvelte(p.pkg.ID()+args.Path, code, true)
		code, loader = out.Code, api.LoaderJS
	}
	if loader == api.LoaderJS && (p.app.dist == nil || !p.app.dist.barrels.spot(p.pkg, args.Path, code)) {
		p.pkg.PrefetchImports(args.Path, code) // esbuild resolves a file's imports one after another
	}
	if loader == api.LoaderDataURL && p.app.dist != nil {
		loader = api.LoaderFile
	}
	return api.OnLoadResult{Contents: &code, Loader: loader}, err
}
