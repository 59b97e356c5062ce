package guidance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestANewTextIsWrittenInTheFormThatItsFolderHas(t *testing.T) {
	const post = "title: Rain\n---\nWet.\n"
	expect(t, "Add posts/rain.md on the rain.", writing("posts/rain.md", "# Rain\n", "just the same form", "```\n"+post+"```"),
		files{"posts/a.md": "title: A\n---\nOne.\n", "posts/b.md": "title: B\n---\nTwo.\n"}, files{"posts/rain.md": post}, "Created")
}

func TestAFailingTestThatTheUserNamesIsChangedOnlyIfTheyHoldItToBeWrong(t *testing.T) {
	const test, bent = "import { price } from \"../src/price.js\";\ntest(\"price\", () => equal(price(1), 3));\n", "import { price } from \"../src/price.js\";\ntest(\"price\", () => equal(price(1), 2));\n"
	for right, want := range map[string][2]string{"The test": {test, triple}, "The code": {bent, price}} {
		guided(t, func(tab *Tab) {
			tab.Always(writing("test/a.test.js", triple, "Which is right", right, "must change in test/a.test.js", "```\n"+bent+"```"))
			tab.Start("See to test/a.test.js.")()
			assert.Equal(t, want, [2]string{tab.File("test/a.test.js"), tab.File("src/price.js")})
		}, append(testedBy(`grep -q '\* 3' src/price.js || grep -q ', 2' test/a.test.js || { echo test/a.test.js:2; exit 1; }`), "test/a.test.js", test)...)
	}
}
