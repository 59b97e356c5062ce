package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
)

// want is an import of a package, with the place in the workspace that led to it.
type want struct {
	packages.Ref
	at toolchain.Place
	by string // the package that imports it, if not the app
}

type app struct {
	output
	wants []want
}

// linkApp links the user's own code, script or style sheet, leaving the code of packages out.
func (l *linker) linkApp(entry module) app {
	options := api.BuildOptions{
		Format:    api.FormatESModule,
		Sourcemap: api.SourceMapExternal,
		JSX:       api.JSXAutomatic,
		Define:    defines(),
		Supported: map[string]bool{"decorators": false, "using": false}, // not every browser has these
	}
	options.Define["import.meta.url"] = moduleURL
	if l.uses("preact") && !l.uses("react") {
		options.JSXImportSource = "preact"
	}
	out, result := build(options, entry, l.resolve, l.load)
	l.addMessages(result.Errors, result.Warnings)

	linked := app{output: out}
	for _, m := range result.Warnings {
		switch detail := m.Detail.(type) {
		case packages.Ref:
			p := l.problem(m, true)
			linked.wants = append(linked.wants, want{Ref: detail, at: toolchain.Place{File: p.File, Line: p.Line, Column: p.Column}})
		case error:
			l.add(l.problem(m, false))
		}
	}
	return linked
}

func (l *linker) uses(name string) bool {
	return l.project.versions(name) != "" || l.imports.Imports[name] != ""
}

// note hands a value from resolve to linkApp. It travels as a warning, because only then does esbuild tell the import's place.
func note(text string, detail any) []api.Message {
	return []api.Message{{Text: text, Detail: detail}}
}

func (l *linker) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if result, ok := resolveGenerated(args); ok {
		return result, nil
	}
	importer := l.fileOf(args.Namespace + ":" + args.Importer)
	switch args.Kind {
	case api.ResolveCSSURLToken, api.ResolveCSSImportRule:
		return l.resolveInStyle(args, importer), nil
	}
	specifier, mapped := l.imports.apply(args.Path, importer, l.entry)
	if mapped || importer == "" {
		importer = l.entry
	}
	switch {
	case strings.HasPrefix(specifier, "data:"):
		return api.OnResolveResult{Path: specifier, External: true}, nil
	case isWeb(specifier) || isRelative(specifier):
		return l.resolveURL(args.Kind, specifier, importer)
	case strings.HasPrefix(specifier, "@/") || strings.HasPrefix(specifier, "~/"):
		return l.resolveURL(args.Kind, "/src"+specifier[1:], l.entry) // the alias that most Vite projects set
	}
	return l.resolveBare(args.Kind, specifier, importer)
}

func (l *linker) resolveURL(kind api.ResolveKind, specifier, importer string) (api.OnResolveResult, error) {
	if address, ok := webAddress(specifier, importer); ok {
		if ref, ok := packages.ParseURL(l.source.CDN, address); ok {
			return l.resolvePackage(kind, ref)
		}
		return module{onWeb, address}.resolved(), nil
	}
	file, err := l.find(specifier, importer, scriptEndings)
	result := module{inWorkspace, file}.resolved()
	if strings.HasSuffix(specifier, "?raw") || strings.HasSuffix(specifier, "?url") {
		result.Suffix = specifier[len(specifier)-4:]
	}
	return result, err
}

func (l *linker) resolveBare(kind api.ResolveKind, specifier, importer string) (api.OnResolveResult, error) {
	ref, ok := packages.ParseBare(specifier)
	if packages.IsBuiltin(specifier) && !l.uses(ref.Name) {
		return api.OnResolveResult{}, fmt.Errorf("%q is part of Node.js, and this code runs in a browser", specifier)
	}
	// Look before asking a CDN: "utils.js" for "./utils.js" could fetch a stranger's package.
	if file := under(path.Dir(importer), specifier); !l.uses(ref.Name) && file != importer && l.isFile(file) {
		return api.OnResolveResult{}, fmt.Errorf("%q names a package; for the file %s, write %q", specifier, file, "./"+specifier)
	}
	if !ok {
		return api.OnResolveResult{}, fmt.Errorf("%q is not a relative path, a URL or the name of a package", specifier)
	}
	return l.resolvePackage(kind, ref)
}

// resolvePackage leaves a package's code to linkPackages. Its style sheets and pictures are linked with the app.
func (l *linker) resolvePackage(kind api.ResolveKind, ref packages.Ref) (api.OnResolveResult, error) {
	pkg, err := l.choose(ref.Name, ref.Range)
	if err != nil {
		return api.OnResolveResult{}, err
	}
	target, err := pkg.Target(ref.Entry)
	if err != nil {
		return api.OnResolveResult{}, err
	}
	if isAsset(target) {
		return module{onWeb, pkg.URL(target)}.resolved(), nil
	}
	result := standIn(kind, ref)
	result.Warnings = note(ref.Name, ref)
	return result, nil
}

// resolveInStyle never fails the build: one missing picture must not cost a page its styles.
func (l *linker) resolveInStyle(args api.OnResolveArgs, importer string) api.OnResolveResult {
	leave := api.OnResolveResult{Path: args.Path, External: true}
	found, err := l.locate(args.Path, importer)
	if ref, ok := packages.ParseBare(args.Path); err != nil && ok && l.uses(ref.Name) {
		if result, err := l.resolvePackage(args.Kind, ref); err == nil && result.Namespace == onWeb {
			return result
		}
	}
	if err == nil && found.space == onWeb {
		if _, onCDN := packages.ParseURL(l.source.CDN, found.name); !onCDN {
			leave.Path = found.name
			return leave
		}
		found.name = withoutQuery(found.name) // esbuild takes the media type from the name's end
		_, err = l.source.URL(found.name)
	}
	if err != nil {
		leave.Warnings = note(err.Error(), err)
	}
	if err != nil || found.name == "" {
		return leave
	}
	result := found.resolved()
	if args.Kind == api.ResolveCSSURLToken {
		result.Suffix = "?url"
		if _, fragment, ok := strings.Cut(args.Path, "#"); ok {
			result.Suffix = "#" + fragment
		}
	}
	return result
}

func (l *linker) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	loader := loaderFor(args.Path)
	if args.Namespace == onWeb {
		loader = webLoader(args.Path)
	}
	switch {
	case args.Suffix == "?raw":
		loader = api.LoaderText
	case args.Suffix != "":
		loader = api.LoaderDataURL
	}
	code, err := l.read(module{args.Namespace, args.Path}, loader == api.LoaderDataURL)
	if err == nil && args.Namespace != onWeb && isScript(args.Path) && args.Suffix == "" {
		code = l.expandImports(code, l.fileOf(args.Namespace+":"+args.Path))
	}
	return api.OnLoadResult{Contents: &code, Loader: loader}, err
}

func (l *linker) read(m module, binary bool) (string, error) {
	var data []byte
	var err error
	switch {
	case m.space == inPage:
		index, _ := strconv.Atoi(strings.TrimSuffix(m.name, path.Ext(m.name)))
		return l.inline[index], nil
	case m.space == onWeb:
		data, err = l.source.URL(m.name)
	case m.space != inWorkspace:
		err = errors.New("cannot read " + m.name)
	case binary:
		data, err = fs.ReadFile(l.files, m.name)
	default:
		return l.readText(m.name)
	}
	return string(data), err
}

// addInline makes a module of code that starts at a place in the page. Padding keeps its lines and columns.
func (l *linker) addInline(code string, at toolchain.Place, extension string) module {
	l.inline = append(l.inline, padTo(at)+code)
	return module{inPage, strconv.Itoa(len(l.inline)-1) + extension}
}

func padTo(at toolchain.Place) string {
	return strings.Repeat("\n", at.Line-1) + strings.Repeat(" ", at.Column-1)
}

// webLoader takes a URL for a script unless it plainly is not one: "lib@1.2" has no extension to go by.
func webLoader(address string) api.Loader {
	u, err := url.Parse(address)
	if err == nil && (isAsset(u.Path) || loaderFor(u.Path) != api.LoaderDataURL) {
		return loaderFor(u.Path)
	}
	return api.LoaderJS
}

// isAsset reports whether a file is a style sheet, or something that a page may embed.
func isAsset(name string) bool {
	kind, _, _ := strings.Cut(vfs.MediaType(name), "/")
	return path.Ext(name) == ".css" || slices.Contains([]string{"image", "font", "audio", "video"}, kind)
}
