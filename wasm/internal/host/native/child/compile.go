//go:build !js

package child

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/sandbox"
)

var (
	// exportClause is how esbuild ends a linked module.
	exportClause = regexp.MustCompile(`(?s)\nexport \{([^{}]*)\};\s*(?:/\*.*\*/\s*)?(?://[^\n]*\s*)*$`)
	sourceURL    = regexp.MustCompile(`//# sourceURL=(\S+)\s*$`)
)

// asFunction gives a job's name in stack traces, and its code as an async function, on the lines that a worker
// would have it on. goja has no modules, so a module's function returns its exports.
func asFunction(j job) (name, code string) {
	if !j.Module {
		return "run_js", "globalThis.compiled = async function () {\n" + j.Code + "\n}"
	}
	name, code = "linked:app", j.Code
	if found := sourceURL.FindStringSubmatch(code); found != nil {
		name = found[1]
	}
	var fields []string
	if at := exportClause.FindStringSubmatchIndex(code); at != nil {
		for export := range strings.SplitSeq(code[at[2]:at[3]], ",") {
			if words := strings.Fields(export); len(words) > 0 {
				fields = append(fields, words[len(words)-1]+": "+words[0])
			}
		}
		code = code[:at[0]]
	}
	return name, fmt.Sprintf("globalThis.compiled = async function () { 'use strict'; %s\n;return {%s}}", code, strings.Join(fields, ", "))
}

// compile has esbuild rewrite the syntax that goja lacks. A source map keeps the lines of stack traces true.
func compile(j job) (*goja.Program, *sandbox.Note) {
	name, code := asFunction(j)
	lowered := api.Transform(code, api.TransformOptions{
		Sourcefile: name, Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, Target: api.ES2022,
		Supported: map[string]bool{"async-generator": false, "for-await": false, "import-meta": false, "dynamic-import": false},
	})
	if len(lowered.Errors) > 0 {
		first := lowered.Errors[0]
		fault := &sandbox.Note{Kind: string(sandbox.Uncaught), Text: "SyntaxError: " + first.Text}
		if at := first.Location; at != nil {
			if fault.Stack = fmt.Sprintf("%s:%d:%d", name, at.Line, at.Column+1); strings.HasPrefix(strings.TrimSpace(at.LineText), "import ") {
				fault.Text = "SyntaxError: Cannot use import statement outside a module"
			}
		}
		return nil, fault
	}
	// goja's own loader would read a file of the host's.
	ownMap := parser.WithSourceMapLoader(func(string) ([]byte, error) { return lowered.Map, nil })
	tree, err := goja.Parse("", string(lowered.Code)+"//# sourceMappingURL=map", ownMap)
	var program *goja.Program
	if err == nil {
		program, err = goja.CompileAST(tree, false)
	}
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		err = errors.New("SyntaxError: " + syntax.Message)
	}
	if err != nil {
		return nil, &sandbox.Note{Kind: string(sandbox.Uncaught), Text: err.Error()}
	}
	return program, nil
}
