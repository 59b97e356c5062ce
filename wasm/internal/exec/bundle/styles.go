package bundle

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/text/pattern"
)

func isSass(name string) bool { return path.Ext(name) == ".scss" || path.Ext(name) == ".sass" }

// compileStyle gives a sheet of the workspace as plain CSS.
func (l *linker) compileStyle(file, text string) (css string, err error) {
	if extension := path.Ext(file); slices.Contains([]string{".less", ".styl", ".stylus"}, extension) {
		return "", errors.New(extension + " files are not compiled; CSS and Sass are")
	}
	if isSass(file) {
		if text, err = l.compileSass(file, text, path.Ext(file)[1:]); err != nil {
			return "", err
		}
	}
	return l.compileTailwind(file, text)
}

func (l *linker) compileSass(file, text, language string) (string, error) {
	if language == "scss" {
		text = strings.ReplaceAll(l.config.SassPrelude, "\n", " ") + text
	}
	// The name's ending tells the driver the syntax, which for a component's block is not the file's.
	name := strings.TrimSuffix(file, "."+language) + "." + language
	input := map[string]any{"file": name, "files": l.gather(name, text, sassImports)}
	out, err := l.compile(compiler{"sass.js", map[string]string{"sass": "sass"}}, file, input)
	if fault, ok := errors.AsType[located](err); ok && fault.File == name {
		fault.File = file
		return "", located{l.withSource(fault.Problem)}
	}
	return out.Code, err
}

var (
	importsTailwind = regexp.MustCompile(`@import\s*["']tailwindcss\b`)
	tailwindRule    = regexp.MustCompile(`@(tailwind|apply|reference|theme|variant|utility|plugin|screen|config)\b|\b(theme|screen|--spacing|--alpha)\(`)
	makesUtilities  = regexp.MustCompile(`@tailwind\s`)
	tailwindModule  = pattern.Lazy(`@(plugin|config)\s*["']([^"'\n]+)["']`)
	contentList     = pattern.Lazy(`\b(?:content|files)["']?\s*:\s*\[([^\]]*)\]`)
)

// compileTailwind gives other sheets back as they are.
func (l *linker) compileTailwind(file, css string) (string, error) {
	if !l.uses("tailwindcss") && !importsTailwind.MatchString(css) {
		return css, nil
	}
	version, err := l.major("tailwindcss")
	if err != nil {
		return "", err
	}
	files := l.gather(file, css, cssImports)
	has := func(pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(files)), func(f *gathered) bool { return pattern.MatchString(f.Text) })
	}
	if !has(tailwindRule) && !has(importsTailwind) {
		return css, nil
	}
	input := map[string]any{"file": file, "files": files}
	var c compiler
	var content []string
	switch {
	case version < 3:
		return "", errors.New("this sheet needs Tailwind 3 or later")
	case version == 3:
		c, content, err = l.tailwind3(file, css, input)
	default:
		c, err = l.tailwind4(files)
	}
	if err != nil {
		return "", err
	}
	if has(makesUtilities) {
		input["classes"] = l.classes(content)
	}
	out, err := l.compile(c, file, input)
	if fault, ok := errors.AsType[located](err); ok && fault.Line == 0 {
		err = l.placeByWord(fault, files)
	}
	return out.Code, err
}

var namedWord = pattern.Lazy("[`\"]([^`\"]+)[`\"]")

// placeByWord gives a fault the line of the word that it quotes. Tailwind 4 tells no lines.
func (l *linker) placeByWord(fault located, files map[string]*gathered) error {
	word := namedWord().FindStringSubmatch(fault.Text)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if word == nil || isWeb(name) {
			continue
		}
		if at := strings.Index(files[name].Text, word[1]); at >= 0 {
			place := placeAt(name, files[name].Text, at)
			fault.File, fault.Line, fault.Column = name, place.Line, place.Column
			return located{l.withSource(fault.Problem)}
		}
	}
	return fault
}

// tailwind4 makes a tool of each plugin and configuration that the sheets name.
func (l *linker) tailwind4(files map[string]*gathered) (compiler, error) {
	c := compiler{"tailwind4.js", map[string]string{"tailwind": "tailwindcss"}}
	for name, sheet := range files {
		for _, rule := range tailwindModule().FindAllStringSubmatch(sheet.Text, -1) {
			specifier := rule[2]
			if isRelative(specifier) {
				found, err := l.find(specifier, name, typeEndings)
				if err != nil {
					return c, err
				}
				specifier = "/" + found
			} else if ref, _ := packages.ParseBare(specifier); !l.uses(ref.Name) {
				continue // the driver says that it is missing, unless the rule is in a comment
			}
			sheet.Imports[rule[2]], c.tools[specifier] = specifier, specifier
		}
	}
	return c, nil
}

// tailwind3 also gives the patterns of the configuration's content list, if it is written out.
func (l *linker) tailwind3(file, css string, input map[string]any) (c compiler, content []string, err error) {
	c = compiler{"tailwind3.js", map[string]string{
		"postcss": "postcss@^8", "features": "tailwindcss/lib/processTailwindFeatures.js",
		"core": "tailwindcss/lib/corePlugins.js", "resolveConfig": "tailwindcss/resolveConfig.js",
	}}
	config := l.configFile("tailwind.config")
	if rule := tailwindModule().FindStringSubmatch(css); rule != nil {
		config = under(path.Dir(file), rule[2])
	}
	if config != "" {
		c.tools["config"] = "/" + config
		text, _ := l.readText(config) // compile reports it
		if list := contentList().FindStringSubmatch(text); list != nil {
			content = quotedIn(list[1])
		}
	}
	pkg, err := l.choose("tailwindcss", "")
	if err != nil {
		return c, nil, err
	}
	preflight, err := pkg.Read("/lib/css/preflight.css")
	input["preflight"] = string(preflight)
	return c, content, err
}

// classes lists the words that could be classes, in the project's files that match content, or in all its source if that is nil.
func (l *linker) classes(content []string) []string {
	words, root := map[string]bool{}, cmp.Or(l.project.Folder, path.Dir(l.entry))
	_ = fs.WalkDir(l.files, root, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case d.IsDir() && name != root && (d.Name()[0] == '.' || d.Name() == "node_modules" || name == l.outDir()):
			return fs.SkipDir
		case d.IsDir() || !isSource(name) || isSheet(name) || path.Ext(name) == ".json":
			return nil
		}
		if content == nil || matchesGlobs(content, func(pattern string) string { return under(root, pattern) }, name) {
			text, _ := l.readText(name) // a file that is no text has no classes
			addClasses(text, words)
		}
		return nil
	})
	return slices.Sorted(maps.Keys(words))
}

// matchesGlobs reports whether a file matches one of the patterns and none that starts with "!". place gives a pattern from the workspace's root.
func matchesGlobs(patterns []string, place func(string) string, name string) (matches bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(place(pattern), name) {
			if negated {
				return false
			}
			matches = true
		}
	}
	return matches
}

// addClasses finds too many words rather than too few, since Tailwind passes over those that it does not know.
func addClasses(text string, words map[string]bool) {
	for i := range len(text) {
		starts := i == 0 || !inClass(text[i-1])
		if !starts || (!inClass(text[i]) && text[i] != '[') {
			continue
		}
		word := text[i : i+classLength(text[i:min(i+maxClass, len(text))])]
		// The second is for { hidden: x } and Svelte's class:hidden.
		if word = strings.TrimPrefix(strings.TrimRight(word, ":."), "class:"); word != "" {
			words[word] = true
		}
	}
}

const maxClass = 300

func inClass(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-_:./!@*%", c) >= 0
}

// classLength takes in arbitrary values, such as w-[calc(1px+2%)] and bg-(--brand).
func classLength(text string) (length int) {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '[' || (c == '(' && (depth > 0 || text[i-1] == '-' || text[i-1] == '/')):
			depth++
		case depth > 0 && (c == ']' || c == ')'):
			depth--
		case c <= ' ' || (depth == 0 && !inClass(c)):
			return length
		}
		if depth == 0 {
			length = i + 1
		}
	}
	return length
}
