package guidance_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/platform/fetch"
)

// sampling is a model that writes one text at temperature 0, and otherwise each of some samples in turn, and then the last again.
func sampling(first Turn, samples ...string) Turn {
	n := -1
	return func(ctx context.Context, a Asked) (*fetch.Response, error) {
		if *a.Temperature == 0 || !strings.Contains(a.Last(), "First say") && !strings.Contains(a.Last(), "Show me") {
			return first(ctx, a)
		}
		n = min(n+1, len(samples)-1)
		return code(samples[n])(ctx, a)
	}
}

func TestAFileIsSampledAnewUntilTheTestsPass(t *testing.T) {
	times := func(factor string) string { return strings.Replace(price, "* 2", "* "+factor, 1) }
	guided(t, func(tab *Tab) {
		tab.Always(sampling(writing("src/price.js", times("7")), times("8"), times("9"), triple, times("5")))
		assert.Contains(t, tab.Start("Make price() higher.")().Text, "`npm test` passes")
		assert.Equal(t, triple, tab.File("src/price.js"))

		sent := tab.Sent()
		last := sent[len(sent)-1]
		shown, _, _ := strings.Cut(last.Last(), "Make price()")
		assert.NotEqual(t, sent[len(sent)-2].Last(), last.Last(), "a sample is asked for in other words")
		assert.Contains(t, sent[len(sent)-2].Last(), strings.TrimSuffix(shown, `The request: "`), "the server has read the file")
		assert.NotContains(t, last.All(), "* 7")
	}, testedBy("grep -q '* [23];' src/price.js")...)
}

func TestASampleThatOnlyCopiesDoesNotTakeTheChangeAway(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Always(sampling(writing("src/price.js, notes.md", triple, "Write notes.md", fenced("# Notes\n\nTriple.\n")), price))
		assert.Contains(t, tab.Start("Triple it in src/price.js and notes.md.")().Text, "It is not right yet")
		assert.Equal(t, triple, tab.File("src/price.js"))
	}, testedBy("grep -q '* 2' src/price.js")...)
}

func TestAChangeThatWasPressedForIsSaidToBe(t *testing.T) {
	const bare = "export const two = () => 2\n"
	model := func(second string) Turn { return writing("a.js", bare, "Update a.js", fenced(second)) }
	three := strings.Replace(bare, "2", "3", 1)
	expect(t, "two() is too low.", model(three), files{"a.js": bare}, files{"a.js": three}, "At first the model found nothing to change")
	expect(t, "two() is too low.", model(strings.Replace(bare, "2", "2;", 1)), files{"a.js": bare}, files{}, "No file was changed")
}
