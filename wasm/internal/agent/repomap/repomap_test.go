package repomap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
)

func shop() repomap.Map {
	return repomap.Read(vfs.Memory(map[string]string{
		".gitignore": "dist/\n", "dist/cart.js": "export function cartTotal() {}\n", "package-lock.json": "{}", ".env": "CART_KEY=hunter2",
		"README.md":         "# Shop\n\nThe cart should show the total. Shipping is free above 50.\n",
		"index.html":        `<script type="module" src="/src/cart.js"></script>`,
		"src/cart.js":       "import { withTax } from \"./lib/tax\";\r\n\r\nconst round = (n) => n;\r\nexport function cartTotal(items) {}\r\n",
		"src/lib/tax.ts":    "export const withTax = (n) => n;\n",
		"src/shipping.js":   "function shippingCost(weight) {}\nexport { shippingCost };\n",
		"src/versand.js":    "// 运费 und Größe des Pakets\n",
		"My Notes.txt":      "Nothing.\n",
		"test/cart.test.js": "import { cartTotal } from \"../src/cart.js\";\ncartTotal([]); cartTotal([1]);\n",
	}).Tree(), "", func() {})
}

func TestOfALargeProjectWhatTheRequestConcernsIsRead(t *testing.T) {
	padding := strings.Repeat(" ", 256<<10-100)
	files := map[string]string{
		"z/one.py": "def cart_total():\n" + padding, "z/two.py": "print(cart_total())\n" + padding,
		"z/shipping.py": "pass\n" + padding, "z/notes.txt": "Notes.\n" + padding, "z/other.py": "pass\n" + padding,
	}
	for n := range 33 {
		files[fmt.Sprintf("a/%d.py", n)] = padding
	}
	m := repomap.Read(vfs.Memory(files).Tree(), "cart_total forgets the shipping; see notes.txt", func() {})
	for name, read := range map[string]bool{"z/one.py": true, "z/two.py": true, "z/shipping.py": true, "z/notes.txt": true, "z/other.py": false} {
		file, listed := m.File(name)
		assert.True(t, listed, name)
		assert.Equal(t, read, file.Text != "", name)
	}
	assert.Equal(t, []string{"z/one.py"}, m.Definers("cart_total"))
}

func TestTheLikeliestFileComesFirstInAnyLanguage(t *testing.T) {
	for request, want := range map[string][]string{
		"cartTotal is wrong":            {"src/cart.js", "src/lib/tax.ts"},
		"The shipping costs too much":   {"src/shipping.js"},
		"Die Größen der Pakete stimmen": {"src/versand.js"},
		"运费不对":                          {"src/versand.js"},
		"请修改TAX.TS里的税率":                 {"src/lib/tax.ts"},
	} {
		ranked := shop().Rank(request, nil)
		for i, path := range want {
			assert.Equal(t, path, ranked[i].Path, request)
		}
	}
	assert.Equal(t, "src/shipping.js", shop().Rank("Now double it.", []string{"src/shipping.js"})[0].Path)
}

func TestAColourAPluralAndWordsOnOneLinePointToAFile(t *testing.T) {
	m := repomap.Read(vfs.Memory(map[string]string{
		"look.css": "a { margin: 0 }\n", "Dvd.js": "1;\n",
		"a.js": "use(stop);\nuse(button);\n", "b.js": "use(use);\nstop(button);\n",
	}).Tree(), "", func() {})
	for request, want := range map[string]string{"Make links #c0392b": "look.css", "DVDs go out": "Dvd.js", "the stop button": "b.js"} {
		assert.Equal(t, want, m.Rank(request, nil)[0].Path, request)
	}
}

func TestTheListingLeavesOutWhatIsIgnoredAndKeepsToItsRoom(t *testing.T) {
	m := shop()
	ranked := m.Rank("cartTotal hunter2", nil)
	all, _ := m.Listing(ranked, 1000)
	assert.Contains(t, all, "src/cart.js: cartTotal\n")
	assert.Contains(t, all, "src/shipping.js: shippingCost\n")
	assert.NotRegexp(t, "dist|lock", all)
	secret, _ := m.File(".env")
	assert.Empty(t, secret.Text)

	short, paths := m.Listing(ranked, 30)
	assert.Equal(t, "src/cart.js: cartTotal\n(and 9 more)", short)
	assert.Equal(t, []string{"src/cart.js"}, paths)
}

func TestPathsAreFoundAsPeopleTypeThem(t *testing.T) {
	existing, fresh := shop().Paths("In `./src\\Cart.js`, README and My Notes.txt (e.g. with Node.js 2.0, a.b or https://x.org/y.js) add lib/new.js.")
	assert.Equal(t, []string{"src/cart.js", "README.md", "My Notes.txt"}, existing)
	assert.Equal(t, []string{"lib/new.js"}, fresh)
}

func TestImportsAreFollowedBothWays(t *testing.T) {
	assert.Equal(t, []string{"index.html", "test/cart.test.js"}, shop().Importers("src/cart.js"))
	assert.Equal(t, []string{"src/cart.js"}, shop().Importers("src/lib/tax.ts"))
	for want, pair := range map[string][2]string{"./b.js": {"a.js", "b.js"}, "./l/b.js": {"s/a.js", "s/l/b.js"}, "../../b.js": {"s/l/a.js", "b.js"}, "../k/b.js": {"s/l/a.js", "s/k/b.js"}} {
		assert.Equal(t, want, repomap.Relative(pair[0], pair[1]))
	}
}

func TestALongFileIsSplitAtItsDefinitionsAndInsideALongOne(t *testing.T) {
	method := func(name string) string {
		return "  // Does it.\n  " + name + "(a) {\n" + strings.Repeat("    a++;\n", 4) + "  }\n\n"
	}
	lines := repomap.Lines("import a from 'a';\nimport b from 'b';\n\n/** One. */\nfunction one() {\n  return `\ntext\n`;\n}\n\nclass Two {\n" + method("up") + method("down") + "}\n")
	assert.Equal(t, []repomap.Block{
		{Start: 0, End: 2, Head: "import a from 'a';"},
		{Start: 3, End: 9, Head: "function one() {", Name: "one"},
		{Start: 10, End: 11, Head: "class Two {"},
		{Start: 11, End: 18, Head: "up(a) {", Name: "up"},
		{Start: 19, End: 26, Head: "down(a) {", Name: "down"},
	}, repomap.Parts(lines, 12))
	assert.Equal(t, "down", repomap.RankParts("Fix down()", "two.js", lines, repomap.Parts(lines, 12))[0].Name)
}

func TestAnAbbreviationNamesNoDocument(t *testing.T) {
	m := repomap.Read(vfs.Memory(map[string]string{"docs/csv.md": "", "readme.md": "", "FAQ.md": ""}).Tree(), "", func() {})
	named, _ := m.Paths("The CSV is wrong; see the README and the FAQ.")
	assert.Equal(t, []string{"readme.md", "FAQ.md"}, named)
}

func TestAMethodIsToldFromAStatement(t *testing.T) {
	for line, name := range map[string]string{
		"sort (a, b) {": "sort", "async *list(dir) {": "list", "#find (sku) {": "#find", "get (key) {": "get", "get size () { return 1 }": "size", "set size(n) {}": "set size",
		"public load<T>(id: string): Promise<T> {": "load", "end(options = {}) {": "end", "größe() {": "größe",
		"if (a) {": "", "foreach ($a as $b) {": "", "setTimeout(function () {": "", "test('it', () => {": "", "draw(list)": "",
	} {
		assert.Equal(t, name, repomap.MethodName(line), line)
	}
}

func TestABacktickInAPatternOpensNoTemplate(t *testing.T) {
	assert.Len(t, repomap.Blocks(repomap.Lines("const marks = /[`*]/;\nfunction one() {}\nfunction two() {}\n")), 3)
}
