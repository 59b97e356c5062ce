package bundle

import (
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
)

// want is an import of a package, with the place in the workspace that led to it.
type want struct {
	packages.Ref
	at   toolchain.Place
	from *packages.Package // the package that imports it, if not the app
}

type app struct {
	output
	wants []want
}

// options are those for the user's own code.
func (l *linker) options() api.BuildOptions {
	options := api.BuildOptions{
		Format:    api.FormatESModule,
		JSX:       api.JSXAutomatic,
		Define:    defines(),
		Supported: map[string]bool{"decorators": false, "using": false}, // not every browser has these
	}
	switch {
	case l.dist != nil:
		maps.DeleteFunc(options.Define, func(name, _ string) bool { return strings.HasSuffix(name, "location") })
		options.Define["process.env.NODE_ENV"], options.Define["process.env"] = `"production"`, `{"NODE_ENV":"production"}`
	case l.driver != "":
		options.Define["import.meta.url"] = quote("file://" + path.Join(l.projectPath(), "config"))
		options.Define["import.meta.dirname"] = quote(l.projectPath())
		return options
	default:
		options.Define["import.meta.url"] = moduleURL
	}
	options.Define["import.meta.env"], options.Define["import.meta.hot"] = envName, "undefined"
	for name, value := range l.builtInEnv() {
		options.Define["import.meta.env."+name] = asJSON(value)
	}
	maps.Copy(options.Define, l.config.Define)
	if l.uses("preact") && !l.uses("react") {
		options.JSXImportSource = "preact"
	}
	l.tsconfig.applyTo(&options)
	return options
}

// linkApp links the user's own code, script or style sheet, leaving the code of packages out.
func (l *linker) linkApp(entry module) app {
	if l.dist != nil { // a build comes here only for a style attribute
		out, result := build(api.BuildOptions{}, entry, l.resolve, l.loadInline)
		l.addResult(result)
		return app{output: out}
	}
	options := l.options()
	options.Sourcemap = api.SourceMapExternal
	out, result := build(options, entry, l.resolve, l.load)
	return app{out, l.addResult(result)}
}

// addResult reports a build's problems, and gives the imports of packages that it left out.
func (l *linker) addResult(result api.BuildResult) (wants []want) {
	l.addMessages(result.Errors, result.Warnings)
	for _, m := range result.Warnings {
		switch detail := m.Detail.(type) {
		case packages.Ref:
			p := l.problem(m, true)
			wants = append(wants, want{Ref: detail, at: toolchain.Place{File: p.File, Line: p.Line, Column: p.Column}})
		case error:
			l.add(l.problem(m, l.dist != nil)) // as in Vite, a picture that a sheet lacks does not stop a build
		}
	}
	return wants
}

func (l *linker) uses(name string) bool {
	_, declared := l.project.Declared(name)
	return declared || l.imports.Imports[name] != ""
}

// note hands a value from resolve to linkApp. It travels as a warning, because only then does esbuild tell the import's place.
func note(text string, detail any) []api.Message {
	return []api.Message{{Text: text, Detail: detail}}
}

func (l *linker) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if result, ok := resolveGenerated(args); ok {
		return result, nil
	}
	if args.Namespace == inPackage {
		return l.resolveIncluded(args)
	}
	if result, ok := l.resolveForDriver(args.Path); ok {
		return result, nil
	}
	importer := l.fileOf(args.Namespace + ":" + args.Importer)
	switch args.Kind {
	case api.ResolveCSSURLToken, api.ResolveCSSImportRule, api.ResolveCSSComposesFrom:
		return l.resolveInStyle(args, importer), nil
	}
	specifier, mapped := l.imports.apply(args.Path, importer, l.entry)
	if mapped || importer == "" {
		importer = l.entry
	}
	if aliased, ok := l.alias(withoutImportQuery(specifier), scriptEndings); ok && !mapped && !isWeb(importer) {
		query := specifier[len(withoutImportQuery(specifier)):]
		if specifier = aliased + query; strings.HasPrefix(aliased, "/") {
			specifier, importer = "."+strings.TrimPrefix(urlOf(aliased), toolchain.Root)+query, ""
		}
	}
	switch {
	case specifier == envName:
		return module{inEnv, "env"}.resolved(), nil
	case strings.HasPrefix(specifier, stylePrefix):
		return api.OnResolveResult{Namespace: inWorkspace, Path: importer, Suffix: specifier}, nil
	case strings.HasPrefix(specifier, "virtual:"):
		return api.OnResolveResult{}, fmt.Errorf("%q is made by a Vite plugin, which is not supported", specifier)
	case strings.HasPrefix(specifier, "data:"):
		return api.OnResolveResult{Path: specifier, External: true}, nil
	case isWeb(specifier) || isRelative(specifier):
		return l.resolveURL(args.Kind, specifier, importer)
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
	switch query := specifier[len(withoutImportQuery(specifier)):]; query {
	case "?raw", "?url", "?inline", "?worker", workerURL:
		result.Suffix = query
	case "?worker&inline":
		result.Suffix = "?worker"
	case "?react", "?component":
		err = fmt.Errorf("%s is the work of a Vite plugin, which is not supported", query)
	}
	return result, err
}

// inSheet marks a file that a style sheet's url() names.
const inSheet = "?sheet"

// workerURL ends an import that gives the URL of a worker's script.
const workerURL = "?worker&url"

func withoutImportQuery(specifier string) string {
	name, _, _ := strings.Cut(specifier, "?")
	return name
}

// resolveForDriver gives a compiler its own files and Node's modules, and vite.config a stand-in for each package.
func (l *linker) resolveForDriver(specifier string) (api.OnResolveResult, bool) {
	name, isDriver := strings.CutPrefix(specifier, inDrivers+":")
	switch {
	case l.driver == "" || isRelative(specifier):
	case isDriver:
		return module{inDrivers, name}.resolved(), true
	case packages.IsBuiltin(specifier):
		return builtIn(specifier).resolved(), true
	case l.driver == configDriver:
		return module{generated, "module.exports = require('" + inDrivers + ":stubs.js').stub(" + quote(specifier) + ")"}.resolved(), true
	}
	return api.OnResolveResult{}, false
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
	if l.dist != nil {
		return l.include(pkg, ref.Entry)
	}
	result := standIn(kind, ref)
	result.Warnings = note(ref.Name, ref)
	return result, nil
}

// resolveInStyle never fails the build: one missing picture must not cost a page its styles.
func (l *linker) resolveInStyle(args api.OnResolveArgs, importer string) api.OnResolveResult {
	leave := api.OnResolveResult{Path: args.Path, External: true}
	found, err := l.locate(args.Path, importer)
	if aliased, ok := l.alias(withoutQuery(args.Path), asWritten); err != nil && ok && l.isFile(under(".", aliased)) {
		found, err = module{inWorkspace, under(".", aliased)}, nil
	}
	if err != nil && args.Kind == api.ResolveCSSImportRule {
		if address, _ := l.firstOf(l.sheetsOfPackage(args.Path, cssEndings)); address != "" {
			return module{onWeb, address}.resolved()
		}
	}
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
		if l.dist == nil || loaderFor(found.name) != api.LoaderDataURL {
			result.Suffix = inSheet
		}
		if _, fragment, ok := strings.Cut(args.Path, "#"); ok {
			result.Suffix = "#" + fragment
		}
	}
	return result
}
