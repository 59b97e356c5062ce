package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestAGuessAtAnUnseenPageGoesToTheHomePage(t *testing.T) {
	const home, side = "<h1>Boats</h1>\n<input id=\"q\">\n", "<h1>Legal</h1>\n"
	given := files{"index.html": home, "legal.html": side}
	for _, name := range strings.Fields("a b c d e f") {
		given[name+".txt"] = "text\n"
	}
	hinted, signed := strings.Replace(home, `"q"`, `"q" placeholder="Wohin"`, 1), side+"<p>Wohin</p>\n"
	model := writing("legal.html", signed, "Which page", "index.html", "Write index.html", fenced(hinted))
	expect(t, `Das Feld soll "Wohin" zeigen.`, model, given, files{"index.html": hinted}, "Changed `index.html`.")
	expect(t, `Auf Legal soll "Wohin" stehen.`, model, given, files{"legal.html": signed}, "Changed `legal.html`.")
}

func TestAColourKeywordWithItsPropertyLeadsToAStyleSheet(t *testing.T) {
	const sheet = "th {\n  margin: 0;\n}\n"
	navy := strings.Replace(sheet, "}", "  background: navy;\n}", 1)
	given := files{"index.html": `<script type="module" src="a.js"></script>`, "a.js": price, "b.css": sheet}
	model := writing("a.js", triple, "Write b.css", fenced(navy))
	expect(t, "Give the headers a navy background.", model, given, files{"b.css": navy}, "Changed `b.css`.")
	expect(t, "The navy pays too little at the border.", model, given, files{"a.js": triple}, "Changed `a.js`.")
	given["b.css"] = navy
	expect(t, "The navy background never goes.", model, given, files{"a.js": triple}, "Changed `a.js`.")
}

func TestASheetIsNotWrittenForItsNameAlone(t *testing.T) {
	model := writing("a.js", triple, "Must cost.css", "Yes", "Write cost.css", fenced("p {\n  top: 0;\n}\n.cost {\n  top: 0;\n}\n"))
	expect(t, "The cost is too low.", model, files{"a.js": price, "cost.css": "p {\n  top: 0;\n}\n"}, files{"a.js": triple}, "Changed `a.js`.")
}

func TestAFollowUpThatLeavesTheLastScriptIsCheckedByItsFunction(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Make price() triple it.", edit, path, code(triple))
		rounded := strings.Replace(triple, "n * 3", "Math.round(n * 3)", 1)
		tab.Always(writing("src/cart.js", strings.Replace(cart, "(n);", "(n) | 0;", 1), "Which function", "price", "change in src/price.js", fenced(rounded)))
		tab.Start("Round it, so that the cart looks right.")()
		assert.Equal(t, rounded, tab.File("src/price.js"))
		assert.Equal(t, cart, tab.File("src/cart.js"))
	})
}

func TestAFunctionThatIsImportedAndNeverCalledGetsItsCall(t *testing.T) {
	const module, main = "export function start() {\n  run();\n}\n", "import { start } from \"./a.js\";\n\nconsole.log(1);\n"
	changed := strings.Replace(module, "run()", "run(1)", 1)
	model := writing("a.js", changed, "nothing calls it", fenced(main+"start();\n"))
	expect(t, "Nothing happens.", model, files{"a.js": module, "main.js": main}, files{"main.js": main + "start();\n"}, "Changed `main.js`.")
	expect(t, "Nothing happens.", model, files{"a.js": module, "main.js": main + "start();\n"}, files{"a.js": changed}, "Changed `a.js`.")
	expect(t, "Run it once.", model, files{"a.js": module, "main.js": main + "// start();\n"}, files{"a.js": changed}, "Changed `a.js`.")
}

func TestAnImportOfAMissingFileIsPointedAtTheModuleThatHasItsNames(t *testing.T) {
	broken := strings.Replace(cart, "price.js", "prices.js", 1)
	expect(t, "Cannot find module 'src/prices.js'", writing("src/prices.js", triple), files{"src/price.js": price, "src/cart.js": broken}, files{"src/cart.js": cart}, "Changed `src/cart.js`.")
	expect(t, "Create src/prices.js.", writing("src/prices.js", triple), files{"src/price.js": price, "src/cart.js": broken}, files{"src/prices.js": triple}, "Created")
}

func TestAFollowUpIsNotLedAwayByAListOfPages(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Make price() triple it.", edit, path, code(triple))
		capped := strings.Replace(triple, "n * 3", "Math.min(n * 3, 8)", 1)
		tab.Always(writing("a.html, b.html, c.html", "<p>At most 8</p>\n", "Which page", "a.html", "change in src/price.js", fenced(capped)))
		tab.Start("And no more than 8.")()
		assert.Equal(t, capped, tab.File("src/price.js"))
	}, "index.html", "<p>Home</p>\n", "a.html", "<p>One</p>\n", "b.html", "<p>Two</p>\n", "c.html", "<p>Three</p>\n")
}

func TestAFollowUpWithAnAddressIsAboutTheFileThatHasItsDomain(t *testing.T) {
	const settings = "on = yes\nsender = office@linden.example\n"
	guided(t, func(tab *Tab) {
		tab.Send("In a.ini, turn it on.", edit, Says("a.ini"), code(settings))
		tab.Send("They come from notes@linden.example.", edit, Says("notes.md"), code(strings.Replace(settings, "office", "notes", 1)))
		assert.Contains(t, tab.File("a.ini"), "notes@linden")
	}, "a.ini", strings.Replace(settings, "yes", "no", 1))
}
