package shell

import (
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse reads a script, and rewrites the few forms for which the interpreter
// would ask the host or has no answer. All text that becomes code passes here.
func parse(script, name string) (*syntax.File, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), name)
	if err != nil {
		return nil, err
	}
	documents := map[*syntax.Word]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			documents[node.Hdoc] = true
			if node.Op == syntax.RdrClob {
				node.Op = syntax.RdrOut
			}
		case *syntax.UnaryTest:
			if node.Op == syntax.TsUsrOwn || node.Op == syntax.TsGrpOwn {
				node.Op = syntax.TsExists
			}
		case *syntax.ParamExp:
			if node.Param != nil && node.Param.Value == "PIPESTATUS" { // it would be empty, and so pass for success
				err = fmt.Errorf("%s:%s: there is no PIPESTATUS in this shell, so nothing was run; use set -o pipefail and $?", name, node.Pos())
			}
		case *syntax.Word:
			if !documents[node] {
				node.Parts = withoutUsers(node.Parts)
			}
		}
		return true
	})
	return file, err
}

// reparse is parse for code that the interpreter takes as text.
func reparse(script, name string) (string, error) {
	file, err := parse(script, name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = syntax.NewPrinter().Print(&text, file)
	return text.String(), err
}

// userTilde finds a tilde that could start ~name, also after brace expansion.
var userTilde = regexp.MustCompile(`(?:^|[:={,}])(~)[^/:]`)

// withoutUsers quotes the tilde of ~name, which would be looked up among the host's users.
func withoutUsers(parts []syntax.WordPart) (safe []syntax.WordPart) {
	for _, part := range parts {
		for lit, ok := part.(*syntax.Lit); ok; {
			at := userTilde.FindStringSubmatchIndex(lit.Value)
			if at == nil {
				break
			}
			if at[2] > 0 {
				safe = append(safe, &syntax.Lit{Value: lit.Value[:at[2]], ValuePos: lit.ValuePos, ValueEnd: lit.ValuePos})
			}
			safe = append(safe, &syntax.DblQuoted{Left: lit.ValuePos, Right: lit.ValuePos, Parts: []syntax.WordPart{&syntax.Lit{Value: "~"}}})
			lit.Value = lit.Value[at[3]:]
		}
		safe = append(safe, part)
	}
	return safe
}
