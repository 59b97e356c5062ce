package bundle

import (
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// module is a module's identity for esbuild: where it is read from, and its name there.
type module struct{ space, name string }

// The spaces of modules.
const (
	inWorkspace = "workspace"
	inPage      = "inline"   // an inline script or style, by its index
	onWeb       = "url"      // a URL that is no package's code
	inPackage   = "package"  // a file of the package being linked
	inEnv       = "env"      // import.meta.env
	inDrivers   = "compiler" // a file of compilers/
	generated   = "made"     // code that is its own name
)

func (m module) resolved() api.OnResolveResult {
	return api.OnResolveResult{Namespace: m.space, Path: m.name}
}

// output is what esbuild made. After an error, it made nothing.
type output struct {
	js, sourceMap, css []byte
}

type (
	resolveFunc func(api.OnResolveArgs) (api.OnResolveResult, error)
	loadFunc    func(api.OnLoadArgs) (api.OnLoadResult, error)
)

// build bundles entry. Every import goes through resolve and load, so esbuild never reads a disk.
func build(options api.BuildOptions, entry module, resolve resolveFunc, load loadFunc) (output, api.BuildResult) {
	options.Bundle = true
	options.Charset = api.CharsetUTF8
	options.SourcesContent = api.SourcesContentExclude
	if options.EntryPointsAdvanced == nil {
		options.EntryPointsAdvanced = []api.EntryPoint{{InputPath: "entry", OutputPath: "out"}}
	}
	options.Outdir = "."
	options.Plugins = []api.Plugin{{Name: "buttercup", Setup: func(b api.PluginBuild) {
		b.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind == api.ResolveEntryPoint {
				return entry.resolved(), nil
			}
			return resolve(args)
		})
		b.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if args.Namespace == generated {
				return api.OnLoadResult{Contents: &args.Path, Loader: api.LoaderJS}, nil
			}
			return load(args)
		})
	}}}

	if options.Define["location"] != "" {
		markLocations(&options)
	}

	var out output
	result := api.Build(options)
	for _, file := range result.OutputFiles {
		switch _, extension, _ := strings.Cut(path.Base(strings.ReplaceAll(file.Path, `\`, "/")), "."); extension {
		case "js":
			out.js = routeLocations(file.Contents)
		case "js.map":
			out.sourceMap = file.Contents
		case "css":
			out.css = file.Contents
		}
	}
	return out, result
}

// defines are the replacements made in all modules.
func defines() map[string]string {
	table := locationDefines()
	table["process.env.NODE_ENV"] = `"development"` // so that libraries explain their errors
	table["process.env"] = `{"NODE_ENV":"development"}`
	table["import.meta.env"] = `{"MODE":"development","DEV":true,"PROD":false,"BASE_URL":"./"}`
	table["global"] = "globalThis"
	table["__VUE_OPTIONS_API__"], table["__VUE_PROD_DEVTOOLS__"], table["__VUE_PROD_HYDRATION_MISMATCH_DETAILS__"] = "true", "false", "false"
	return table
}

// locationDefines lets the sandbox stand in for location, which a frame cannot redefine.
func locationDefines() map[string]string {
	table := map[string]string{}
	for _, owner := range []string{"", "window.", "document.", "self.", "globalThis."} {
		table[owner+"location"] = "__location"
	}
	return table
}

// loaderFor picks by extension. What is neither code nor text becomes a data: URL.
func loaderFor(name string) api.Loader {
	name = strings.ToLower(name)
	switch path.Ext(name) {
	case ".js", ".mjs", ".cjs", ".jsx", "":
		return api.LoaderJSX
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".tsx":
		return api.LoaderTSX
	case ".json":
		return api.LoaderJSON
	case ".css", ".scss", ".sass", ".less", ".styl", ".stylus": // see compileStyle
		if strings.HasSuffix(name, ".module"+path.Ext(name)) {
			return api.LoaderLocalCSS
		}
		return api.LoaderCSS
	case ".txt", ".md", ".csv", ".tsv", ".html", ".xml", ".yaml", ".yml", ".glsl", ".vert", ".frag", ".wgsl":
		return api.LoaderText
	}
	return api.LoaderDataURL
}

func isScript(name string) bool {
	loader := loaderFor(name)
	return loader == api.LoaderJSX || loader == api.LoaderTS || loader == api.LoaderTSX
}

func isSheet(name string) bool {
	return loaderFor(name) == api.LoaderCSS || loaderFor(name) == api.LoaderLocalCSS
}

// quote makes a JavaScript string.
func quote(text string) string { return asJSON(text) }
