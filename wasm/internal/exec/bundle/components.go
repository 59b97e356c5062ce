package bundle

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/text/pattern"
)

var (
	runesModule = pattern.Lazy(`\.svelte\.[jt]s$`)
	typedMacro  = pattern.Lazy(`\bdefine(Props|Emits|Model)<`)
	sassBlock   = regexp.MustCompile(`(?s)(<style\b[^>]*?)\slang=["'](s[ac]ss)["']([^>]*>)(.*?)</style>`)
	typedBlock  = regexp.MustCompile(`(?s)(<script\b[^>]*?)\slang=["'](ts)["']([^>]*>)(.*?)</script>`)
)

// stylePrefix starts the specifier by which a compiled component imports one of its own sheets.
const stylePrefix = "?style="

func isSvelte(name string) bool {
	return path.Ext(name) == ".svelte" || runesModule().MatchString(name)
}

// isComponent reports whether a workspace file needs one of the project's compilers to become JavaScript.
func (l *linker) isComponent(name string) bool {
	extension := path.Ext(name)
	isSolid := (extension == ".jsx" || extension == ".tsx") && l.uses("solid-js") && !l.uses("react")
	return l.driver == "" && (extension == ".vue" || isSvelte(name) || isSolid)
}

// loadComponent gives a component's code, or the sheet that suffix names.
func (l *linker) loadComponent(file, source, suffix string) (code string, loader api.Loader, err error) {
	var out compiled
	switch {
	case path.Ext(file) == ".vue":
		out, err = l.compileVue(file, source)
	case isSvelte(file):
		out, err = l.compileSvelte(file, source, false)
	default:
		out, err = l.compileSolid(file, source)
	}
	if err != nil {
		return "", api.LoaderJS, err
	}
	if index, err := strconv.Atoi(strings.TrimPrefix(suffix, stylePrefix)); err == nil && 0 <= index && index < len(out.Styles) {
		if loader = api.LoaderCSS; out.Styles[index].IsModule {
			loader = api.LoaderLocalCSS
		}
		code, err = l.compileTailwind(file, out.Styles[index].Code)
		return code, loader, err
	}
	if out.Map != nil {
		out.Map["sources"], out.Map["sourcesContent"], out.Map["sourceRoot"] = []string{inWorkspace + ":" + file}, nil, nil
		sourceMap, _ := json.Marshal(out.Map)
		out.Code += "\n//# sourceMappingURL=" + dataURL("application/json", sourceMap) + "\n"
	}
	return out.Code, loaderFor("." + cmp.Or(out.Language, "js")), nil
}

// preprocess compiles the blocks of a component that pattern finds. Each keeps its number of lines where it can.
func preprocess(source string, pattern *regexp.Regexp, compile func(language, padded string) (string, error)) (string, error) {
	var out strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(source, -1) {
		body := source[at[8]:at[9]]
		code, err := compile(source[at[4]:at[5]], strings.Repeat("\n", strings.Count(source[:at[8]], "\n"))+body)
		if err != nil {
			return "", err
		}
		lost := max(strings.Count(body, "\n")-strings.Count(code, "\n"), 0)
		out.WriteString(source[done:at[3]] + source[at[6]:at[7]] + code + strings.Repeat("\n", lost))
		done = at[9]
	}
	return out.String() + source[done:], nil
}

func (l *linker) preprocessSass(file, source string) (string, error) {
	return preprocess(source, sassBlock, func(language, padded string) (string, error) {
		css, err := l.compileSass(file, padded, language)
		return oneLine([]byte(css)), err
	})
}

func (l *linker) compileVue(file, source string) (compiled, error) {
	if version, err := l.major("vue"); err != nil || version < 3 {
		return compiled{}, cmp.Or(err, errors.New(".vue files need Vue 3 or later"))
	}
	source, err := l.preprocessSass(file, source)
	if err != nil {
		return compiled{}, err
	}
	input := map[string]any{"file": file, "production": l.dist != nil, "id": fmt.Sprintf("%.4x", sha256.Sum256([]byte(file)))}
	if typedMacro().MatchString(source) {
		// The compiler reads the types of props from other files, and finds those only by relative paths.
		files := l.gather(file, source, scriptImports)
		for name, imported := range files {
			for specifier, target := range imported.Imports {
				if !isRelative(specifier) {
					relative := relativeTo(path.Dir(name), target)
					imported.Text = strings.NewReplacer(`from "`+specifier+`"`, `from "`+relative+`"`, `from '`+specifier+`'`, `from "`+relative+`"`).Replace(imported.Text)
				}
			}
		}
		input["files"], source = files, files[file].Text
	}
	input["source"] = source
	return l.compile(compiler{"vue.js", map[string]string{"vue": "vue/compiler-sfc"}}, file, input)
}

func (l *linker) compileSvelte(file, source string, inPackage bool) (compiled, error) {
	version, err := l.major("svelte")
	tool := "svelte/compiler/index.js" // one file, where the exported entry is hundreds
	if err == nil && version < 5 {
		tool = "svelte/compiler"
		source, err = preprocess(source, typedBlock, func(_, padded string) (string, error) { return l.stripTypes(file, padded) })
	}
	if err == nil && path.Ext(file) == ".ts" {
		source, err = l.stripTypes(file, source)
	}
	if err == nil {
		source, err = l.preprocessSass(file, source)
	}
	if err != nil {
		return compiled{}, err
	}
	input := map[string]any{"file": file, "source": source, "inPackage": inPackage}
	return l.compile(compiler{"svelte.js", map[string]string{"svelte": tool}}, file, input)
}

// stripTypes keeps imports that look unused, since markup may use them.
func (l *linker) stripTypes(file, code string) (string, error) {
	result := api.Transform(code, api.TransformOptions{
		Loader: api.LoaderTS, Sourcefile: inWorkspace + ":" + file, Charset: api.CharsetUTF8,
		TsconfigRaw: `{"compilerOptions": {"verbatimModuleSyntax": true}}`,
	})
	if len(result.Errors) > 0 {
		return "", located{l.problem(result.Errors[0], false)}
	}
	return string(result.Code), nil
}

// compileSolid runs the project's JSX transform in Babel's own single-file build.
func (l *linker) compileSolid(file, source string) (compiled, error) {
	version, err := l.major("solid-js")
	if err != nil {
		return compiled{}, err
	}
	tools := map[string]string{"babel": "@babel/standalone@^7"}
	if version < 2 {
		tools["preset"] = "babel-preset-solid@^1"
	} else {
		tools["plugin"] = fmt.Sprintf("@solidjs/babel-plugin@^%d", version)
	}
	return l.compile(compiler{"solid.js", tools}, file, map[string]any{"file": file, "source": source})
}

// major gives the first number of a package's version.
func (l *linker) major(name string) (int, error) {
	pkg, err := l.choose(name, "")
	if err != nil {
		return 0, err
	}
	first, _, _ := strings.Cut(pkg.Version, ".")
	return strconv.Atoi(first)
}
