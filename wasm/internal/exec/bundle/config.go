package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/pattern"
)

// configDriver reads vite.config.
const configDriver = "config.js"

// viteConfig is what is read of vite.config. Its paths are from the project's folder, or from the workspace's "/".
type viteConfig struct {
	Aliases []viteAlias
	// Plugins are packages' names, or the quoted name of a plugin that the project wrote.
	Plugins                                            []string
	Define                                             map[string]string
	Root, Base, EnvDir, PublicDir, OutDir, SassPrelude string
	Pages                                              []string
	IsLibrary                                          bool
}

type viteAlias struct {
	Find, Replacement string
	IsPattern         bool
}

// replacedPlugins are those of Vite and PostCSS whose work the linker does.
const replacedPlugins = `@vitejs/plugin-react @vitejs/plugin-react-swc @vitejs/plugin-react-oxc @preact/preset-vite
	@vitejs/plugin-vue @sveltejs/vite-plugin-svelte vite-plugin-solid @solidjs/vite-plugin @tailwindcss/vite vite-tsconfig-paths
	tailwindcss @tailwindcss/postcss autoprefixer postcss postcss-import`

// configFile finds a file of the project's folder by its name without the ending, or gives "".
func (l *linker) configFile(stem string) string {
	for _, extension := range []string{".js", ".mjs", ".ts", ".cjs", ".mts", ".cts"} {
		if slices.Contains(l.beside, stem+extension) {
			return path.Join(l.project.Folder, stem+extension)
		}
	}
	return ""
}

// projectPath is the project's folder as vite.config sees it.
func (l *linker) projectPath() string { return path.Join("/", l.project.Folder) }

// inProject gives the workspace path of one that vite.config names from folder.
func inProject(folder, name string) string {
	if path.IsAbs(name) {
		folder = "."
	}
	return under(folder, name)
}

func (l *linker) root() string   { return inProject(l.project.Folder, l.config.Root) }
func (l *linker) outDir() string { return inProject(l.root(), cmp.Or(l.config.OutDir, "dist")) }

// readConfigs reads the files beside package.json, or those of the workspace's root, that say how to link.
func (l *linker) readConfigs() {
	entries, _ := fs.ReadDir(l.files, path.Clean(l.project.Folder))
	for _, entry := range entries {
		l.beside = append(l.beside, entry.Name())
	}
	l.readTSConfig()
	if file := l.configFile("vite.config"); file != "" {
		l.readViteConfig(file)
	}
	if file := l.configFile("postcss.config"); file != "" {
		text, _ := l.readText(file) // it is read only for this warning
		declared := slices.Concat(slices.Sorted(maps.Keys(l.project.Dependencies)), slices.Sorted(maps.Keys(l.project.DevDependencies)))
		l.warnOfPlugins(file, text, slices.DeleteFunc(declared, func(name string) bool {
			return !strings.Contains(text, name+":") && !slices.Contains(quotedIn(text), name)
		}))
	}
}

func (l *linker) readViteConfig(file string) {
	text, _ := l.readText(file) // compile reports it
	input := map[string]any{"command": "serve", "mode": l.mode()}
	if l.dist != nil {
		input["command"] = "build"
	}
	if strings.Contains(text, "loadEnv") {
		input["env"], _ = l.readEnv()
	}
	out, err := l.compile(compiler{configDriver, map[string]string{"config": "/" + file}}, file, input)
	if err != nil || out.Config == nil {
		// A page may well run without it. A build would be another than the one that was asked for.
		fault, _ := errors.AsType[located](err)
		fault.File, fault.Warning = cmp.Or(fault.File, file), l.dist == nil
		fault.Text = "none of its settings apply, because it could not be read: " + cmp.Or(fault.Text, fmt.Sprint(err))
		l.add(fault.Problem)
		return
	}
	l.config = *out.Config
	l.warnOfPlugins(file, text, l.config.Plugins)
	if slices.Contains(l.config.Plugins, "@preact/preset-vite") {
		l.config.Aliases = append(l.config.Aliases, viteAlias{Find: "react", Replacement: "preact/compat"},
			viteAlias{Find: "react-dom", Replacement: "preact/compat"})
	}
}

func (l *linker) warnOfPlugins(file, text string, plugins []string) {
	for _, name := range plugins {
		if ref, _ := packages.ParseBare(name); !slices.Contains(strings.Fields(replacedPlugins), ref.Name) {
			at := placeAt(file, text, max(strings.Index(text, strings.Trim(name, `"`)), 0))
			l.add(toolchain.Problem{File: file, Line: at.Line, Warning: true,
				Text: "the plugin " + name + " is not supported, so what it adds is missing"})
		}
	}
}

var patternGroup = pattern.Lazy(`\$(\d)`)

func (a viteAlias) apply(specifier string) (string, bool) {
	if !a.IsPattern {
		rest, ok := strings.CutPrefix(specifier, a.Find)
		if strings.HasSuffix(a.Find, "/") {
			return strings.TrimSuffix(a.Replacement, "/") + "/" + rest, ok
		}
		return a.Replacement + rest, ok && (rest == "" || rest[0] == '/')
	}
	pattern, err := regexp.Compile(a.Find)
	if err != nil || !pattern.MatchString(specifier) {
		return "", false
	}
	return pattern.ReplaceAllString(specifier, patternGroup().ReplaceAllString(a.Replacement, "$${$1}")), true
}

// alias applies Vite's aliases, then tsconfig's paths and package.json's imports.
// It gives another specifier, in which a path from "/" starts at the workspace's root.
func (l *linker) alias(specifier string, endings func(string) []string) (string, bool) {
	exists := func(name string) bool { return slices.ContainsFunc(endings(withoutQuery(name)), l.isFile) }
	for _, a := range l.config.Aliases {
		target, ok := a.apply(specifier)
		if !ok {
			continue
		}
		if !isRelative(target) {
			return target, true
		}
		if fromRoot := under(l.root(), target); exists(fromRoot) || target[0] == '.' {
			return "/" + fromRoot, true
		}
		return path.Clean(target), true
	}
	ref, _ := packages.ParseBare(specifier)
	if l.uses(ref.Name) && !l.tsconfig.claims(specifier) {
		return specifier, false
	}
	targets := l.tsconfig.targets(specifier)
	if i := slices.IndexFunc(targets, exists); i >= 0 {
		return "/" + targets[i], true
	}
	// Of a pattern such as "@lib/*", no package is meant. "*" and baseUrl do fall back to one.
	if len(targets) > 0 && l.tsconfig.claims(specifier) && !l.uses(ref.Name) {
		return "/" + targets[0], true
	}
	if target := l.project.Private(specifier); target != "" {
		if isRelative(target) {
			target = "/" + under(l.project.Folder, target)
		}
		return target, true
	}
	if rest, ok := strings.CutPrefix(strings.Replace(specifier, "~/", "@/", 1), "@/"); ok {
		// The alias that most Vite projects set.
		found, _ := l.find("/src/"+rest, l.entry, endings)
		return "/" + cmp.Or(found, under(path.Dir(l.entry), "src/"+withoutQuery(rest))), true
	}
	return specifier, false
}
