package check

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/text/pattern"
)

const undeclaredMark = "undeclared$$"

// reserved are the words that a "define" must not name, or that every script has.
var reserved = strings.Fields("break case catch class const continue debugger default delete do else enum export extends false finally for " +
	"function if import in instanceof new null return super switch this throw true try typeof var void while with " +
	"await yield arguments require undefined NaN Infinity")

var identifier = pattern.Lazy(`[A-Za-z_$][\w$]*`)

// Undeclared lists the names that a script uses where no scope of its own declares them, globals too. One that does not parse has none.
// esbuild tells nothing of its scopes, but it applies a "define" to just such names.
func Undeclared(name, text string) (names []string) {
	marked := map[string]string{}
	for _, word := range identifier().FindAllString(text, -1) {
		if !slices.Contains(reserved, word) {
			marked[word] = undeclaredMark + word
		}
	}
	result := api.Transform(text, api.TransformOptions{Loader: loaderFor(name), JSX: api.JSXPreserve, TsconfigRaw: tsconfig, Define: marked})
	for _, word := range identifier().FindAllString(string(result.Code), -1) {
		if word, isMarked := strings.CutPrefix(word, undeclaredMark); isMarked && !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	return names
}
