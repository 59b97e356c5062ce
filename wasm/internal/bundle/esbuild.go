package bundle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/toolchain"
)

// module is a module's identity for esbuild: where it is read from, and its name there.
type module struct{ space, name string }

// The spaces of modules.
const (
	inWorkspace = "workspace"
	inPage      = "inline"  // an inline script or style, by its index
	onWeb       = "url"     // a URL that is no package's code
	inPackage   = "package" // a file of the package being linked
	generated   = "made"    // code that is its own name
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
	options.EntryPointsAdvanced = []api.EntryPoint{{InputPath: "entry", OutputPath: "out"}}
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

	var out output
	result := api.Build(options)
	for _, file := range result.OutputFiles {
		switch _, extension, _ := strings.Cut(path.Base(strings.ReplaceAll(file.Path, `\`, "/")), "."); extension {
		case "js":
			out.js = file.Contents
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
	case ".css":
		if strings.HasSuffix(name, ".module.css") {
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

// fileOf gives the name that a user knows for esbuild's "space:name"; "" for generated code.
func (l *linker) fileOf(name string) string {
	switch space, rest, _ := strings.Cut(name, ":"); space {
	case inWorkspace, onWeb, inPackage:
		return rest
	case inPage:
		return l.entry
	}
	return ""
}

func (l *linker) problem(m api.Message, warning bool) toolchain.Problem {
	p := toolchain.Problem{File: l.entry, Text: m.Text, Warning: warning}
	at := m.Location
	if at == nil || l.fileOf(at.File) == "" {
		return p
	}
	// esbuild counts bytes; editors and browsers count UTF-16 units.
	column := min(at.Column, len(at.LineText))
	p.File, p.Line, p.Column = l.fileOf(at.File), at.Line, width(at.LineText[:column])+1
	p.Source = strings.TrimSpace(strings.ToValidUTF8(at.LineText[max(column-80, 0):min(column+80, len(at.LineText))], ""))
	// Without this, the text names a file as "workspace:a.js".
	p.Text = strings.ReplaceAll(p.Text, `"`+inWorkspace+":", `"`)
	return p
}

// addMessages reports errors, and the warnings that are about the user's own code.
func (l *linker) addMessages(errors, warnings []api.Message) {
	for _, m := range errors {
		l.add(l.problem(m, false))
	}
	for _, m := range warnings {
		if m.Detail == nil && m.Location != nil && !strings.HasPrefix(m.Location.File, onWeb+":") {
			l.add(l.problem(m, true))
		}
	}
}

func width(text string) int { return len(utf16.Encode([]rune(text))) }

// placeAt gives the place of a byte offset in a file's text.
func placeAt(file, text string, offset int) toolchain.Place {
	before := text[:min(offset, len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return toolchain.Place{File: file, Line: strings.Count(before, "\n") + 1, Column: width(line) + 1}
}

// moduleURL is what import.meta.url is defined as. One build has one definition,
// so register puts each module's own URL in afterwards, by the source map.
const moduleURL = "__buttercup_module_url__"

var hashbang = regexp.MustCompile(`^#!.*`)

// register names linked code for stack traces, records how to map it back, and gives it with prelude before it.
func (l *linker) register(name string, out output, prelude []byte) []byte {
	script := toolchain.Script{URL: "linked:" + name, File: l.entry, Map: l.renameSources(out.sourceMap)}
	code := hashbang.ReplaceAll(out.js, nil)
	if bytes.Contains(code, []byte(moduleURL)) {
		code = fillModuleURLs(code, script)
	}
	script.Skip = lineBreaks(prelude)
	l.out.Scripts = append(l.out.Scripts, script)
	return fmt.Appendf(nil, "%s%s\n//# sourceURL=%s\n", prelude, code, script.URL)
}

// lineBreaks counts as JavaScript does, in code that esbuild printed: it keeps these in comments and templates.
func lineBreaks(code []byte) int {
	return bytes.Count(code, []byte("\n")) + bytes.Count(code, []byte("\u2028")) + bytes.Count(code, []byte("\u2029"))
}

func (l *linker) renameSources(sourceMap []byte) json.RawMessage {
	var m struct {
		Version  int      `json:"version"`
		Sources  []string `json:"sources"`
		Names    []string `json:"names"`
		Mappings string   `json:"mappings"`
	}
	if json.Unmarshal(sourceMap, &m) != nil {
		return nil
	}
	for i, source := range m.Sources {
		m.Sources[i] = l.fileOf(source)
	}
	// The reader finds nothing past the last mapping, so one more follows on a line of its own.
	m.Mappings += ";AAAA"
	data, _ := json.Marshal(m)
	return data
}

func fillModuleURLs(code []byte, script toolchain.Script) []byte {
	locate := (&toolchain.Linked{Scripts: []toolchain.Script{script}}).Locator()
	lines := strings.Split(string(code), "\n")
	for i, line := range lines {
		if before, _, found := strings.Cut(line, moduleURL); found {
			place, _ := locate(script.URL, i+1, width(before)+1)
			lines[i] = strings.ReplaceAll(line, moduleURL, quote(urlOf(place.File)))
		}
	}
	return []byte(strings.Join(lines, "\n"))
}

// quote makes a JavaScript string.
func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
