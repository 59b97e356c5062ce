package check

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUndeclaredGoesByScopes(t *testing.T) {
	for text, want := range map[string][]string{
		"export const f = (runs) => [runs.map((run) => run.km), run];":                {"run"},
		"/** The pace. */ export const f = (a) => `pace ${pace(a)}` + Math.PI;":       {"pace", "Math"},
		"import { a as b } from './a.js'; export const f = ({ c }) => ({ b, c, d });": {"d"},
		"export class A extends B { f() { total = this.g(arguments, undefined); } }":  {"B", "total"},
		"export const f = (": nil,
	} {
		assert.Equal(t, want, Undeclared("a.js", text), text)
	}
}
