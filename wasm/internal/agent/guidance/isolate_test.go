package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestCodeIsAskedForInANewThreadWhichTheNextRequestExtends(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Make price() triple it.", edit, path, Says("The factor must be 3.\n"+fenced(triple)))
		assert.Equal(t, triple, tab.File("src/price.js"))
		tab.Reopen(0)
		tab.Send("What does price() give?", Says("Kind: answer"), Says("A number."))

		sent := tab.Sent()
		assert.Len(t, sent[2].Messages, 2)
		assert.Equal(t, sent[0].Messages[0], sent[2].Messages[0], "the system prompt stays cached")
		assert.Contains(t, sent[2].Last(), price)
		assert.NotContains(t, sent[2].Last(), "cart.js")
		extendEachOther(t, sent[2:])
	})
}

func TestTheNewThreadIsToldAnAnswerThatTheRequestMayReferTo(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("What would you change in price()?", Says("Kind: answer"), Says("I would triple it."))
		tab.Send("Do that.", edit, path, code(triple))
		assert.Contains(t, tab.Sent()[4].Last(), "I would triple it.")
	})
}

func TestForASymptomTheFunctionsThatAFileCallsAreShownAndMayBeChanged(t *testing.T) {
	const tripled = "export function price(n) {\n  return n * 3;\n}\n"
	model := answering("What kind", "Kind: edit", "Which file", "cart.js", "It calls these functions:\n```js\nexport function price", "It is price.\n"+fenced(tripled))
	expect(t, "The sum is too low.", model, files{"price.js": price, "cart.js": cart}, files{"price.js": triple}, "Changed `price.js`.")
}

func TestAGuessAtAnUnseenFunctionIsNotSavedButLeadsToItsFile(t *testing.T) {
	model := writing("cart.js", "export function price(n) {\n  return guess;\n}\n", "change in price.js", fenced(triple), "change in cart.js", "It is price.\n"+fenced("export function price() {}\n"))
	expect(t, "In cart.js, it is too low.", model, files{"price.js": price, "cart.js": cart}, files{"price.js": triple}, "Changed `price.js`.")
}

func TestLooseStatementsAreAskedForAgainInTheirFile(t *testing.T) {
	const before, after = "listen(() => {\n  add();\n});\n", "listen(() => {\n  add();\n  clear();\n});\n"
	model := writing("a.js", "const x = 1;\nclear();\n", "Now give the whole", fenced(after))
	expect(t, "Clear it in a.js.", model, files{"a.js": before}, files{"a.js": after}, "Changed")
}

func TestTheFieldsOfTheObjectsThatAFunctionGetsAreShown(t *testing.T) {
	const before, row = "export const rank = (row) => row.points;\n", "export const start = { club: 1, scored: 0, points: 0 };\n"
	after := strings.Replace(before, ";", " + row.scored;", 1)
	model := writing("a.js", before, "look like this: { club: 1, scored: 0, points: 0 }", fenced(after))
	expect(t, "In a.js, count what was scored.", model, files{"a.js": before, "b.js": row}, files{"a.js": after}, "Changed")
}

func TestAFunctionThatTheModelSaysMustGoIsTakenOut(t *testing.T) {
	rest, _, _ := strings.Cut(price, "\nexport function tax")
	expect(t, "Drop the last one in a.js.", writing("a.js", rest, "corrected code", "`tax` must go.\n"+fenced(rest)), files{"a.js": price}, files{"a.js": rest}, "Changed")
	expect(t, "Speed a.js up.", writing("a.js", rest), files{"a.js": price}, files{}, "No file was changed")
}

func TestCallersFollowParametersThatNoLongerFitThem(t *testing.T) {
	function := func(parameters string) string { return "export function span(" + parameters + ") {\n  return 1;\n}\n" }
	const caller = "import { span } from \"./a.js\";\nexport const wide = span(1, 2);\n"
	called := strings.Replace(caller, "1, 2", "2, 1", 1)
	for parameters, breaks := range map[string]bool{"to, from": true, "{ from, to }": true, "range": true, "from, to, step = 1": false, "start, end": false} {
		want := files{"a.js": function(parameters)}
		if breaks {
			want["b.js"] = called
		}
		expect(t, "Change span().", writing("a.js", function(parameters), "calls in b.js", fenced(called)), files{"a.js": function("from, to"), "b.js": caller}, want, "Changed")
	}
}

func TestANameThatNoScopeDeclaresIsImportedOrReported(t *testing.T) {
	const remarked, loose = "/** The lowest price. */\nexport const least = (n) => price(n);\n", "export const all = (rows) => [rows.map((row) => row), row];\n"
	expect(t, "Create b.js.", writing("b.js", remarked), files{"price.js": price}, files{"b.js": "import { price } from \"./price.js\";\n" + remarked}, "Created")
	expect(t, "Create b.js.", writing("b.js", loose), files{"price.js": price}, files{"b.js": loose}, "uses row, which is not defined")
	const whole = "export const two = () => rates.RATE * 2;\n"
	expect(t, "Create b.js.", writing("b.js", whole), files{"rates.js": "export const RATE = 1;\n"}, files{"b.js": "import * as rates from \"./rates.js\";\n" + whole}, "Created")
	const library = "export const draw = () => d3.select(document);\n"
	expect(t, "Create b.js.", writing("b.js", library), files{"a.js": "d3.start();\n"}, files{"b.js": library}, "Nothing was run")
}

func TestAConstantIsDefinedOnceAndTheRestOfItsLinesStays(t *testing.T) {
	const before, rules = "export const end = (start) => start + 90 + 15;\n", "export const TEAMS = 8;\n"
	model := writing("a.js and rules.js", rules+"export const MINUTES_EACH = 90;\n", "change in a.js", fenced("export const end = (start) => start + MINUTES_EACH;\n"))
	want := files{"a.js": "import { MINUTES_EACH } from \"./rules.js\";\n" + strings.Replace(before, "90", "MINUTES_EACH", 1), "rules.js": rules + "export const MINUTES_EACH = 90;\n"}
	expect(t, "Make the 90 in a.js a constant MINUTES_EACH in rules.js.", model, files{"a.js": before, "rules.js": rules}, want, "Changed")
}

func TestANewCheckDoesNotTakeThePlaceOfAnOldOne(t *testing.T) {
	function := func(lines string) string { return "export function problem(name) {\n" + lines + "  return null;\n}\n" }
	const old, added, reworded = "  if (!name) return \"No name\";\n", "  if (!name || name.length > 9) return \"Too long\";\n", "  if (name.length > 6) return \"Too long\";\n"
	expect(t, `Say "Too long" in a.js.`, writing("a.js", function(added)), files{"a.js": function(old)}, files{"a.js": function(old + added)}, "Changed")
	expect(t, `Say "Too long" in a.js.`, writing("a.js", function(reworded)), files{"a.js": function(old)}, files{"a.js": function(reworded)}, "Changed")
}

func TestANewEntryDoesNotTakeThePlaceOfADocumentsEnd(t *testing.T) {
	const list, end = "# Rules\n\n1. Walk.\n", "\nSee the board.\n"
	for _, added := range []string{"2. Smile.\n", "\n2. Smile.\n"} {
		expect(t, "Add Smile to a.md.", writing("a.md", list+added), files{"a.md": list + end}, files{"a.md": list + "2. Smile.\n" + end}, "Changed")
	}
	expect(t, "Reword the end of a.md.", writing("a.md", list+"\nAsk us.\n"), files{"a.md": list + end}, files{"a.md": list + "\nAsk us.\n"}, "Changed")
}

func TestAnElementThatIsOnlyCopiedIsPointedAtAndTakenOutWithItsRule(t *testing.T) {
	const head, element, rest = "<h1>Welcome to our little shop</h1>\n", "<div id=\"promo\">\n  Get the mobile app\n</div>\n", "<p>We are open from nine to five.</p>\n"
	const rule, other = "#promo {\n  color: red;\n}\n\n", "p {\n  margin: 0;\n}\n"
	given := files{"a.html": head + element + rest, "a.css": rule + other}
	model := func(operation string) Turn {
		return writing("a.html, a.css", given["a.html"], "changed too", "Yes", "Write a.css", fenced(rule+other), "change in a.css", fenced(rule+other),
			"added, changed or removed", operation, "Which line", `<div id="promo">`, "This code in", "No")
	}
	expect(t, "The mobile app is gone.", model("Removed"), given, files{"a.html": head + rest, "a.css": other}, "Changed")
	expect(t, "The prices are gone.", model("Removed"), given, files{}, "No file was changed")
	expect(t, `Strike "mobile".`, model("Removed"), given, files{}, "No file was changed")
	expect(t, "The mobile app is new.", model("Changed"), given, files{}, "No file was changed")
}

func TestANewElementGoesIntoThePageAndThenIntoTheScriptThatFillsTheOthers(t *testing.T) {
	const page, draw = "<p>Each pays: <b id=\"share\"></b></p>\n<script type=\"module\" src=\"main.js\"></script>\n", "export function draw() {\n  fill(\"share\");\n}\n"
	counted := strings.Replace(draw, "}", "  fill(\"count\");\n}", 1)
	given := files{"index.html": page, "main.js": "import { draw } from \"./draw.js\";\ndraw();\n", "draw.js": draw, "a.css": "p {\n  margin: 0;\n}\n"}
	model := writing("a.css", "<p id=\"count\"></p>\n"+page, "change in draw.js", fenced(counted), asSaid(draw, `It says "Each pays: NaN".`), fenced(counted), `Is "count" the id`, "Yes")
	expect(t, "Add a paragraph with the id count.", model, given, files{"index.html": "<p id=\"count\"></p>\n" + page, "draw.js": counted}, "Changed")
	expect(t, "Add a total (id count).", model, given, files{"index.html": "<p id=\"count\"></p>\n" + page, "draw.js": counted}, "Changed")
	expect(t, `It says "Each pays: NaN".`, model, given, files{"draw.js": counted}, "Changed `draw.js`.")
}

func TestAFollowUpStaysInTheSettingsThatHaveItsWords(t *testing.T) {
	settings := func(lawn, beds string) string { return "[lawn]\nstart = " + lawn + "\n[beds]\nstart = " + beds + "\n" }
	guided(t, func(tab *Tab) {
		tab.Send("Start the lawn at 5.", edit, Says("water.toml"), Says("start = 6"), code(settings("5", "6")))
		tab.Send("And start the beds at 7.", edit, Says("beds.js"), code(settings("5", "7")))
		assert.Equal(t, settings("5", "7"), tab.File("water.toml"))
	}, "water.toml", settings("6", "6"), "beds.js", "export const area = 1;\n")
}

func TestAQuotationOfTheOldCodeIsNotTakenForTheNew(t *testing.T) {
	reply := "This is wrong:\n" + fenced("return n * 2;\n") + "\nIt must be:\n" + fenced(triple)
	expect(t, "Make price() triple it.", writing("a.js", price, "change in a.js", reply), files{"a.js": price}, files{"a.js": triple}, "Changed")
}

func TestAScriptIsShownTheElementThatTheRequestTellsByItsLabel(t *testing.T) {
	const field, script = "<label>Purpose <input id=\"why\"></label>\n", "document.title = 1;\n"
	focused := script + "document.getElementById(\"why\").focus();\n"
	given := files{"index.html": field + "<script src=\"a.js\"></script>\n", "a.js": script}
	expect(t, "In a.js, put the cursor into Purpose.", writing("a.js", script, "index.html (in part)\n```html\n"+field, fenced(focused)), given, files{"a.js": focused}, "Changed")
}

func TestAFollowUpOnAnotherMatterIsAskedWithoutTheLastRequest(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Make price() triple it.", edit, path, code(triple))
		tab.Send("The stock is too low.", edit, Says("stock.js"), Says("left = 1"), code("export const left = 9;\n"))
		assert.Equal(t, "export const left = 9;\n", tab.File("stock.js"))
		assert.NotContains(t, tab.Sent()[6].All(), "triple")
	}, "stock.js", "export const left = 1; // in stock\n")
}

func TestAReplyWithOnlyAHelperKeepsTheDefaultExport(t *testing.T) {
	const helper, component = "function label(n) {\n  return n;\n}\n", "\nexport default function Price() {\n  return label(1);\n}\n"
	doubled := strings.Replace(helper, "n;", "n * 2;", 1)
	expect(t, "Double label().", writing("a.jsx", doubled), files{"a.jsx": helper + component}, files{"a.jsx": doubled + component}, "Changed")
}

func TestAWordAfterIDIsNotAlwaysAnElement(t *testing.T) {
	given := files{"index.html": "<script src=\"a.js\"></script>\n", "a.js": price}
	expect(t, "Sort by id descending.", writing("a.js", triple), given, files{"a.js": triple}, "Changed `a.js`.")
}

func TestModulesThatImportEachOtherAreEachTriedOnce(t *testing.T) {
	module := func(own, other string) string {
		return "import { get" + other + " } from \"./" + other + ".js\";\nexport const get" + own + " = () => get" + other + "();\n"
	}
	model := writing("A.js", "", "First say", "It is getA or getB.\n```\n")
	expect(t, "In A.js, it is slow.", model, files{"A.js": module("A", "B"), "B.js": module("B", "A")}, files{}, "No file was changed")
}

func TestADocumentWithoutItsFenceIsTaken(t *testing.T) {
	const before, after = "# Changes\n\n- Old.\n", "# Changes\n\n- New.\n- Old.\n"
	expect(t, "Add New to a.md.", writing("a.md", before, "Write a.md", after), files{"a.md": before}, files{"a.md": after}, "Changed")
}

func TestACommentThatAChangeHasOnlyLostIsPutBack(t *testing.T) {
	const remark = "// TODO: cents\n"
	expect(t, "Make price() triple it.", writing("a.js", triple), files{"a.js": remark + price}, files{"a.js": remark + triple}, "Changed")
	expect(t, "Make price() triple it, and drop the TODO.", writing("a.js", triple), files{"a.js": remark + price}, files{"a.js": triple}, "Changed")
}

func TestASingularForEveryNumberIsReported(t *testing.T) {
	label := func(text string) string { return "export const label = (n) => `${n} " + text + "`;\n" }
	expect(t, `"1 seats" must be "1 seat".`, writing("a.js", label("seat")), files{"a.js": label("seats")}, files{"a.js": label("seat")}, "only for 1")
	expect(t, `"1 seats" must be "1 free".`, writing("a.js", label("free")), files{"a.js": label("seats")}, files{"a.js": label("free")}, "Nothing was run")
}
