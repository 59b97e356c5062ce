package bundle

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tidwall/jsonc"
)

// tsconfig is the compilerOptions that change what code does. Its paths start at the workspace's root.
type tsconfig struct {
	BaseURL                        *string
	Paths                          map[string][]string
	JSXImportSource                string
	JSXFactory, JSXFragmentFactory string
	Target                         string
	ExperimentalDecorators         bool
	UseDefineForClassFields        *bool
	// pathsFrom is the folder of the file that has Paths.
	pathsFrom string
}

// maxExtends ends a circle of files.
const maxExtends = 8

func (l *linker) readTSConfig() {
	for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
		if slices.Contains(l.beside, name) {
			l.mergeTSConfig(path.Join(l.project.Folder, name), 0)
			return
		}
	}
}

// mergeTSConfig reads the workspace's files that a file extends, then the file, then the one that it refers to for the app's code.
func (l *linker) mergeTSConfig(file string, depth int) {
	text, err := l.readText(file)
	if err != nil || depth > maxExtends || strings.TrimSpace(text) == "" {
		return
	}
	var content struct {
		Extends         json.RawMessage
		References      []struct{ Path string }
		CompilerOptions json.RawMessage
	}
	plain := jsonc.ToJSON([]byte(text)) // of the same length, so faults keep their places
	before := len(l.out.Problems)
	l.decodeJSON(file, string(plain), &content)
	for i := before; i < len(l.out.Problems); i++ {
		l.out.Problems[i].Warning = true // most apps run without it
	}
	follow := func(name string) {
		names := []string{name, name + ".json", path.Join(name, "tsconfig.json")}
		if i := slices.IndexFunc(names, l.isFile); i >= 0 {
			l.mergeTSConfig(names[i], depth+1)
		}
	}
	for _, parent := range quotedIn(string(content.Extends)) {
		follow(under(path.Dir(file), parent))
	}
	var own tsconfig
	_, _ = json.Unmarshal(content.CompilerOptions, &own), json.Unmarshal(content.CompilerOptions, &l.tsconfig) // an odd field is tsc's to report
	if own.BaseURL != nil {
		l.tsconfig.BaseURL = new(under(path.Dir(file), *own.BaseURL))
	}
	if own.Paths != nil {
		l.tsconfig.Paths, l.tsconfig.pathsFrom = own.Paths, path.Dir(file)
	}
	for _, reference := range content.References {
		if !strings.Contains(reference.Path, "node") && !strings.Contains(reference.Path, "test") && depth == 0 {
			follow(under(path.Dir(file), reference.Path))
			break
		}
	}
}

// match finds the key of paths for a specifier: itself, or the pattern with the longest start.
func (c tsconfig) match(specifier string) (key, middle string) {
	if _, ok := c.Paths[specifier]; ok {
		return specifier, ""
	}
	for _, pattern := range slices.Sorted(maps.Keys(c.Paths)) {
		before, after, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(specifier, before)
		if rest, ends := strings.CutSuffix(rest, after); wild && starts && ends && len(before) > strings.Index(key, "*") {
			key, middle = pattern, rest
		}
	}
	return key, middle
}

// claims reports whether paths has a row of its own for a specifier.
func (c tsconfig) claims(specifier string) bool {
	key, _ := c.match(specifier)
	return key != "*" && len(c.Paths[key]) > 0
}

// targets lists the workspace paths that a bare specifier may stand for.
func (c tsconfig) targets(specifier string) (names []string) {
	if isRelative(specifier) || scheme().MatchString(specifier) {
		return nil
	}
	key, middle := c.match(specifier)
	for _, target := range c.Paths[key] {
		names = append(names, under(*cmp.Or(c.BaseURL, &c.pathsFrom), strings.Replace(target, "*", middle, 1)))
	}
	if c.BaseURL != nil {
		names = append(names, under(*c.BaseURL, specifier))
	}
	return names
}

func (c tsconfig) applyTo(options *api.BuildOptions) {
	options.JSXImportSource = cmp.Or(c.JSXImportSource, options.JSXImportSource)
	if c.JSXFactory != "" && c.JSXImportSource == "" {
		options.JSX, options.JSXFactory, options.JSXFragment = api.JSXTransform, c.JSXFactory, c.JSXFragmentFactory
	}
	if c.ExperimentalDecorators || c.UseDefineForClassFields != nil {
		raw, _ := json.Marshal(map[string]any{"compilerOptions": map[string]any{
			"experimentalDecorators": c.ExperimentalDecorators, "useDefineForClassFields": c.definesFields(),
		}})
		options.TsconfigRaw = string(raw)
	}
}

// definesFields has TypeScript's default, which goes by the target.
func (c tsconfig) definesFields() bool {
	if c.UseDefineForClassFields != nil {
		return *c.UseDefineForClassFields
	}
	target := strings.ToLower(c.Target)
	return target == "esnext" || (len(target) == len("es2022") && target >= "es2022")
}
