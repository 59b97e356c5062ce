package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

const (
	fees   = "export const FEES = {\n  home: { perDay: 4 },\n};\n"
	charge = "import { FEES } from './fees.js';\nexport const charge = (n) => FEES.home.perDay * n;\n"
)

func TestAConstantAndItsFieldAreRenamedTogether(t *testing.T) {
	renamed := strings.NewReplacer("FEES", "PRICES", "perDay", "daily_cents").Replace
	given, want := files{"fees.js": fees, "charge.js": charge}, files{"fees.js": renamed(fees), "charge.js": renamed(charge)}
	expect(t, "In fees.js FEES is to be PRICES, and perDay daily_cents.", writing("fees.js", renamed(fees)), given, want, "Changed")
}

func TestAFieldIsRenamedInTheModulesThatReadIt(t *testing.T) {
	const other = "export const other = (x) => x.perDay;\n"
	renamed := strings.NewReplacer("perDay", "dayRate").Replace
	expect(t, "Rename perDay in fees.js to dayRate.", renaming("perDay -> dayRate"),
		files{"fees.js": fees, "charge.js": charge, "other.js": other}, files{"fees.js": renamed(fees), "charge.js": renamed(charge)}, "Changed")
}

func TestAMovedPageKeepsTheLinkThatAScriptMakesAndGetsItsNewText(t *testing.T) {
	const page, menu = "<h1>Tips</h1>\n", "export const links = ['tips.html', 'https://example.org/tips.html'];\n"
	guided(t, func(tab *Tab) {
		tab.Always(writing("tips.html", "<h1>Help me</h1>\n", "What kind", "Kind: rename", "What is renamed", "tips.html -> help.html"))
		tab.Start(`Rename tips.html to help.html, with the heading "Help me".`)()
		assert.Equal(t, "<h1>Help me</h1>\n", tab.File("help.html"))
		assert.Equal(t, strings.Replace(menu, "tips.html", "help.html", 1), tab.File("menu.js"))
	}, "tips.html", page, "menu.js", menu)
}

func TestANumberIsNoNewName(t *testing.T) {
	const before, after = "export const FLOOR = 8;\n", "export const FLOOR = 9;\n"
	expect(t, "Make FLOOR 9 instead.", writing("a.js", after, "What kind", "Kind: rename", "What is renamed", "FLOOR -> 9"), files{"a.js": before}, files{"a.js": after}, "Changed")
}

func TestAFileIsRenamedThoughTheModelNamesItsFunction(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Always(renaming("total -> basket"))
		tab.Start("That is a basket, so rename cart.js to src/basket.js.")()
		assert.Equal(t, cart, tab.File("src/basket.js"))
	})
}
