package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestAFileThatIsOnlyCopiedIsAskedForInAThreadOfItsOwn(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Make price() triple it.", edit, path, code(price), Says("Here it is:\n"+fenced(triple)))
		assert.Equal(t, triple, tab.File("src/price.js"))
		asked := tab.Sent()[3]
		assert.Contains(t, asked.Last(), price)
		assert.NotContains(t, asked.All(), "What kind")
		assert.NotContains(t, asked.All(), "notes.md")
	})
}

func TestWhatACopiedFileImportsIsTriedNext(t *testing.T) {
	model := writing("cart.js", cart, "change in price.js", fenced(triple))
	expect(t, "total() is too low.", model, files{"price.js": price, "cart.js": cart}, files{"price.js": triple}, "Changed `price.js`.")
}

func TestACopyDoesNotStayInTheThread(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Triple it in price.js or cart.js.", edit, Says("src/price.js, src/cart.js"), code(price), code(strings.Replace(cart, "(n);", "(n) * 3;", 1)))
		assert.NotContains(t, tab.Sent()[3].All(), "Write src/price.js again")
	})
}

func TestACopiedMethodIsShownAgainWithThoseThatItCalls(t *testing.T) {
	before := strings.Replace(counter(20, "  "), "this.n++", "this.set17()", 1)
	const mended, guess = "set17() {\n  this.n = 70;\n}\n", "set3() {\n  guess();\n}\n"
	model := writing("a.js", "add() {\n  this.set17();\n}\n", "this.n = 17;", fenced(mended+guess))
	expect(t, "add() is too low.", model, files{"a.js": before}, files{"a.js": strings.Replace(before, "= 17", "= 70", 1)}, "Changed")
}

func TestARemarkIsNoRepairButMayBeAskedFor(t *testing.T) {
	const remarked = "// Now correct.\n" + price
	expect(t, "price() is too low.", writing("a.js", price, "Update a.js", fenced(remarked)), files{"a.js": price}, files{}, "No file was changed")
	expect(t, "Add a comment to price().", writing("a.js", remarked), files{"a.js": price}, files{"a.js": remarked}, "Changed")
}

func TestAfterACopyTheModelIsAskedForAnotherFile(t *testing.T) {
	const text, fixed = "Dear {name},\nthanks,\n{name}\n", "export const fill = (text) => text.replaceAll(1, 2);\n"
	model := writing("letter.txt", text, "Which other file", "fill.js", "text.replace(1, 2);\n```\n\nThe letter", fenced(fixed))
	expect(t, "The letter keeps its second gap.", model, files{"letter.txt": text, "fill.js": strings.Replace(fixed, "All", "", 1)}, files{"fill.js": fixed}, "Changed `fill.js`.")
}

func TestAFollowUpInTheWrongFileGoesBackToTheLastOne(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Make price() triple it.", edit, path, code(triple))
		rounded := strings.Replace(triple, "n * 3", "Math.round(n * 3)", 1)
		tab.Always(writing("notes.md", "# Notes\n", "change in src/price.js", fenced(rounded)))
		tab.Start("And round, as the notes say.")()
		assert.Equal(t, rounded, tab.File("src/price.js"))
	})
}

func TestWhatAModelAddsWhenItSeesNothingToChangeIsNotKept(t *testing.T) {
	given := files{"a.js": price}
	expect(t, "It is too low.", writing("a.js", price, "Update a.js", fenced(price+"\nexport const higher = 1;\n")), given, files{}, "No file was changed")
	expect(t, `It gives "too low".`, writing("a.js", price+"\n// One could raise it:\n// raise();\n"), given, files{}, "No file was changed")
}

func TestAFunctionOfTheCopiedFileGoesHomeFromAnother(t *testing.T) {
	const halved = "export const total = (n) => price(n) / 2;\n"
	model := writing("cart.js", cart, "change in price.js", fenced(price+"\n"+halved))
	expect(t, "The total is too high.", model, files{"price.js": price, "cart.js": cart}, files{"cart.js": strings.Replace(cart, "(n);", "(n) / 2;", 1)}, "Changed `cart.js`.")
}
