package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/pattern"
)

func loaderFor(name string) api.Loader {
	switch language := toolchain.LanguageOf(name); {
	case language == toolchain.CSS:
		return api.LoaderCSS
	case language == toolchain.JavaScript:
		return api.LoaderJSX
	case strings.EqualFold(path.Ext(name), ".tsx"):
		return api.LoaderTSX
	}
	return api.LoaderTS
}

// tsconfig takes either kind of decorator, and keeps an import whose names are all unused, so that its file is looked for.
const tsconfig = `{"compilerOptions": {"experimentalDecorators": true, "importsNotUsedAsValues": "preserve"}}`

var (
	declarations = pattern.Lazy(`\.d(\.\w+)?\.[cm]?ts$`)
	flowTypes    = pattern.Lazy(`(?m)^\s*(?://|/?\*+)\s*@(?:no)?flow\b`)
)

func (s source) script() []toolchain.Finding {
	findings, linked := s.imports()
	if linked { // so it parses, and a second pass would double the time
		return findings
	}
	options := api.TransformOptions{Loader: loaderFor(s.name), JSX: api.JSXPreserve, TsconfigRaw: tsconfig}
	faults := api.Transform(s.text, options).Errors
	if len(faults) == 0 {
		return findings
	}
	if strings.HasPrefix(s.text, "<?xml") || flowTypes().MatchString(s.text) { // Qt's translations end in .ts
		return nil
	}
	return slices.DeleteFunc(s.findings(faults), func(f toolchain.Finding) bool {
		// A file of declarations has a grammar of its own, which esbuild does not know.
		return declarations().MatchString(s.name) && !f.AtEnd && f.Text != escapedLine || strings.Contains(f.Text, "xperimental decorators")
	})
}

// preprocessed matches a line that is meant for PostCSS or an old browser: $variables, #{these}, @mixins and *hacks.
var preprocessed = pattern.Lazy(`\$[\w(-]|#\{|(?:^|[{;])\s*[*_+][a-z-]+\s*:|progid:|expression\(|@(?:value|define-mixin|mixin)\b`)

// sheet takes warnings for faults: esbuild, like a browser, skips what it cannot read.
func (s source) sheet() []toolchain.Finding {
	result := api.Transform(s.text, api.TransformOptions{Loader: api.LoaderCSS})
	faults := slices.DeleteFunc(append(result.Errors, result.Warnings...), func(m api.Message) bool {
		return m.ID != "" && m.ID != "css-syntax-error" || m.Location == nil || preprocessed().MatchString(m.Location.LineText)
	})
	if len(faults) == 0 || placeholder().MatchString(s.text) {
		findings, _ := s.imports()
		return findings
	}
	return s.findings(faults[:1]) // the rest follow from how the parser went on
}

func (s source) findings(messages []api.Message) (findings []toolchain.Finding) {
	for _, m := range messages {
		if m.Location == nil {
			continue
		}
		text := m.Text
		if len(m.Notes) > 0 && m.Notes[0].Location != nil && m.Notes[0].Location.Line != m.Location.Line {
			text += fmt.Sprintf(" (see line %d)", m.Notes[0].Location.Line)
		}
		findings = append(findings, s.at(s.offsetOf(m.Location), text))
	}
	return findings
}

// lineEnd is what esbuild counts as one.
var lineEnd = pattern.Lazy("[\n\r\u2028\u2029]")

func (s source) offsetOf(at *api.Location) int {
	ends := lineEnd().FindAllStringIndex(s.text, at.Line-1)
	if len(ends) == 0 {
		return at.Column
	}
	return ends[len(ends)-1][1] + at.Column
}
