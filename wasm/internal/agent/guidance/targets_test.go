package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestAFileThatIsMadeUpForAKnownFunctionIsTheOneThatDefinesIt(t *testing.T) {
	after := strings.Replace(price, "/ 5", "/ 4", 1)
	expect(t, "tax() is a quarter.", writing("src/tax.js", after), files{"price.js": price, "cart.js": cart}, files{"price.js": after}, "Changed `price.js`. Nothing")
}

func TestOfManyNamedFilesOnlyTheFirstIsWritten(t *testing.T) {
	given := files{"a.css": "p { color: red; }\n", "b.txt": "b\n", "c.txt": "c\n", "d.txt": "d\n"}
	model := writing("a.css\nb.txt\nc.txt\nd.txt\ne.html", "p { color: #00f; }\n", "changed too", "Yes")
	expect(t, "Make the text #00f.", model, given, files{"a.css": "p { color: #00f; }\n"}, "Changed `a.css`. Nothing")
}

func TestAMenuChangesOnEachPageUnlessOneIsNamed(t *testing.T) {
	page := func(links, title string) string { return "<nav>\n" + links + "</nav>\n<h1>" + title + "</h1>\n" }
	const old, now = "<a>Shop</a>\n", "<a>Shop</a>\n<a>Jobs</a>\n"
	given := files{"one.html": page(old, "1"), "two.html": page(old, "2"), "bare.html": "<h1>3</h1>\n"}
	model := writing("one.html\ntwo.html\nbare.html", page(now, "1"))
	expect(t, "Put Jobs in the menu.", model, given, files{"one.html": page(now, "1"), "two.html": page(now, "2")}, "Changed")
	expect(t, "Put Jobs in the menu of one.html.", model, given, files{"one.html": page(now, "1")}, "Changed")
}

func TestAFollowUpIsAboutTheSamePartAndTheSameSection(t *testing.T) {
	const form = "[backup]\nhour = 2\n[sweep]\nhour = H\n"
	at := func(hour string) string { return strings.Replace(form, "H", hour, 1) }
	guided(t, func(tab *Tab) {
		tab.Send("In a.ini, sweep at 2.", edit, Says("a.ini"), code(at("2")))
		tab.Send("That meets the backup, so take 4.", edit, Says("a.ini"), code(at("4")))
		assert.Equal(t, at("4"), tab.File("a.ini"))

		tab.Send("set17() gives 70.", edit, Says("long.js"), code("set17() {\n  this.n = 70;\n}\n"))
		tab.Send("Rather less.", edit, Says("long.js"), code("set17() {\n  this.n = 60;\n}\n"))
		assert.Contains(t, tab.File("long.js"), "set17() {\n    this.n = 60;")
	}, "a.ini", at("1"), "long.js", counter(20, "  "))
}

func TestTheModelGoesOnFromWhatWasSavedAndNotFromItsOwnSlip(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("In a.ini, the write limit is 2.", edit, Says("a.ini"), code("[read]\nlimit = 2\n[write]\nlimit = 1\n"))
		tab.Send("Thanks.", Says("Kind: answer"), Says("a.ini"), Says("Welcome."))
		thread := tab.Sent()[3].All()
		assert.Contains(t, thread, "[write]\nlimit = 2")
		assert.NotContains(t, thread, "[read]\nlimit = 2")
	}, "a.ini", "[read]\nlimit = 1\n[write]\nlimit = 1\n")
}

func TestTheEndOfADocumentThatARewriteLeavesOutIsKept(t *testing.T) {
	const head, tail = "# Shop\n\n- one\n", "\n## Tests\n\nRun them.\n\n## Licence\n\nMIT.\n"
	expect(t, "List two in a.md.", writing("a.md", head+"- two\n"+"\n## Tests\n"), files{"a.md": head + tail}, files{"a.md": head + "- two\n" + tail}, "Changed")
}

func TestAGuessAtAConstructorLeadsToTheRealOne(t *testing.T) {
	const old, now = "constructor() {\n    this.n = 0;\n  }\n", "constructor(from) {\n    this.n = from;\n  }\n"
	before := strings.Replace(counter(20, "  "), "set9() {\n    this.n = 9;\n  }\n", old, 1)
	model := writing("a.js", "constructor(from) {\n  this.guess = from;\n}\n", "Which part", "(a new part at the end)", "Write this part", fenced("  "+now))
	expect(t, "Let it start anywhere.", model, files{"a.js": before}, files{"a.js": strings.Replace(before, old, now, 1)}, "Changed")
}

func TestALengthGoesIntoAStyleSheetAndASettingNotIntoItsTwin(t *testing.T) {
	model := writing("a.html", "h1 { font-size: 24px; }\n", "Which style sheet", "a.css")
	expect(t, "The heading is to be 24px.", model, files{"a.css": "h1 { font-size: 32px; }\n", "a.html": "<h1>Hi</h1>\n"}, files{"a.css": "h1 { font-size: 24px; }\n"}, "Changed `a.css`.")
	model = writing("live.yaml\ntest.yaml", "copies: 5\n", "changed too", "Yes")
	expect(t, "Live needs 5 copies.", model, files{"live.yaml": "copies: 1\n", "test.yaml": "copies: 1\n"}, files{"live.yaml": "copies: 5\n"}, "Changed `live.yaml`.")
}

func TestANewClassGetsAFileLikeItsNeighboursAndIsExportedWithThem(t *testing.T) {
	const book, film, index = "export class Book {}\n", "export class Film {}\n", "export { Book } from \"./Book.js\";\n"
	const both = index + "export { Film } from \"./Film.js\";\n"
	model := writing("Book.js", book, "new file Film.js", fenced(film), "Write index.js", fenced(both))
	expect(t, "Add new Film(title) like Book, and export it.", model, files{"Book.js": book, "index.js": index}, files{"Film.js": film, "index.js": both}, "Created `Film.js`")
}

func TestANewFieldIsPutToUseWhereItsConstantWas(t *testing.T) {
	before := strings.NewReplacer("add() {\n    this.n++;", "constructor() {\n    this.n = 0;", "this.n = 12;", "this.n = MAX_STEP;").Replace(counter(20, "  "))
	const built, read = "constructor({ maxStep }) {\n    this.maxStep = maxStep;\n    this.n = 0;", "this.n = this.maxStep;"
	after := strings.NewReplacer("constructor() {\n    this.n = 0;", built, "this.n = MAX_STEP;", read).Replace(before)
	model := writing("Counter.js", "  "+built+"\n  }\n", "is not used yet", fenced("  set12() {\n    "+read+"\n  }\n"))
	expect(t, "Make new Counter({ maxStep: 5 }) work.", model, files{"Counter.js": before}, files{"Counter.js": after}, "Changed")
}

func TestARemovalThatTheModelBeginsIsFinishedByCode(t *testing.T) {
	const keep, gone = "export const keep = 1;\n", "export const oldSum = 2;\n"
	given := files{"a.js": keep + gone, "index.js": "export { keep, oldSum } from \"./a.js\";\n"}
	given["b.txt"] = "limit 1\n"
	model := writing("a.js\nb.txt", keep, "to be deleted", "Yes", "Write b.txt", fenced("limit 20\n"))
	want := files{"a.js": keep, "index.js": "export { keep } from \"./a.js\";\n", "b.txt": "limit 20\n"}
	expect(t, "Nothing needs oldSum in a.js. The limit in b.txt is 20.", model, given, want, "Changed")
}

func TestOfAListThatIsReadAloudTheLikeliestFileCounts(t *testing.T) {
	given := files{"price.js": price}
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		given[name+".txt"] = name + "\n"
	}
	expect(t, "Triple the price.", writing("a.txt b.txt c.txt price.js", triple), given, files{"price.js": triple}, "Changed `price.js`.")
}

func TestANewFileGoesIntoTheFolderThatTheRequestSpeaksOf(t *testing.T) {
	const text = "# Soup\n"
	given, model := files{"recipes/bread.md": "# Bread\n", "a.js": price}, writing("recipes/soup.md", text)
	expect(t, "Add a recipe, soup.md.", model, given, files{"recipes/soup.md": text}, "Created `recipes/soup.md`")
	expect(t, "Add soup.md.", model, given, files{"soup.md": text}, "Created `soup.md`")
}

func TestARenameThatTheModelBeginsIsFinishedByCode(t *testing.T) {
	renamed := strings.Replace(price, "function price", "function cost", 1)
	want := files{"price.js": renamed, "cart.js": "import { cost } from \"./price.js\";\n\nexport const total = (n) => cost(n);\n"}
	expect(t, "In price.js, cost is the better word.", writing("price.js", renamed), files{"price.js": price, "cart.js": cart}, want, "Changed")
}

func TestAFaultThatTheModelOnlyAgreesWithIsMended(t *testing.T) {
	const request, echo = "The shop charges double the amount, but customers should pay triple.", "Yes, the shop charges double the amount, and customers should pay triple."
	model := func(kind string) Turn {
		return writing("price.js", triple, "What kind", "Kind: answer", "Reply to the user", echo, "Bug report", kind)
	}
	expect(t, request, model("Bug report"), files{"price.js": price}, files{"price.js": triple}, "Changed")
	expect(t, request, model("Question"), files{"price.js": price}, files{}, echo)
}

func TestARequestToRunTheTestsAndRepairIsAnEdit(t *testing.T) {
	given := files{"price.js": price, "a.test.js": "test('a', () => {});\n"}
	model := writing("price.js", triple, "What kind", "Kind: tool", "code to be fixed", "Yes")
	expect(t, "Run the tests, and repair the price.", model, given, files{"price.js": triple}, "Changed")
	model = writing("price.js", triple, "What kind", "Kind: tool", "code to be fixed", "Yes", "speak of tests", "Yes")
	expect(t, "Ejecuta las pruebas y arregla price.", model, given, files{"price.js": triple}, "Changed")
	expect(t, "Run the tests.", writing("price.js", triple, "What kind", "Kind: tool"), given, files{}, "No")
}
