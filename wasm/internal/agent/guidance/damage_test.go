package guidance_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/platform/fetch"
)

// answering takes pairs of a phrase and the reply to a question that holds it. To any other it says No.
func answering(pairs ...string) Turn {
	return func(ctx context.Context, a Asked) (*fetch.Response, error) {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(a.Last(), pairs[i]) {
				return Says(pairs[i+1])(ctx, a)
			}
		}
		return Says("No")(ctx, a)
	}
}

func writing(name, text string, more ...string) Turn {
	return answering(append(more, "What kind", "Kind: edit", "Which file", name, "code block", "```\n"+text+"```", "corrected code", "```\n"+text+"```")...)
}

// asSaid is a phrase of the question that passes a request on as it was said, for a file of some text.
func asSaid(text, request string) string { return text + "```\n\n" + request + "\n\nShow me" }

func renaming(line string) Turn {
	return answering("What kind", "Kind: rename", "What is renamed", line)
}

type files = map[string]string

// expect gives a request to a model, and fails unless just the wanted files change and the last message holds a phrase.
func expect(t *testing.T, request string, model Turn, given, want files, phrase string) {
	t.Helper()
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"model": "small"})
		for name, text := range given {
			tab.Drop(name, text)
			if _, changes := want[name]; !changes {
				want[name] = text
			}
		}
		tab.Always(model)
		assert.Contains(t, tab.Start(request)().Text, phrase, request)
		for name, text := range want {
			if strings.Contains(phrase, "Removed `"+name+"`") {
				continue
			}
			assert.Equal(t, text, tab.File(name), "%s: %s", request, name)
		}
	})
}

func TestAReplyWithOnlyAPieceRemovesNothing(t *testing.T) {
	var long string
	for i := range 70 {
		long += fmt.Sprintf("item %d\n", i)
	}
	const rules = "h1 {\n  color: red;\n}\np {\n  margin: 0;\n}\n"
	expect(t, "Add eggs to a.txt.", writing("a.txt", "eggs\n"), files{"a.txt": "milk\nflour\n"}, files{}, "left out part of a.txt")
	expect(t, "In a.txt, item 5 is eggs.", writing("a.txt", "eggs\n", "Which part", "item 0"), files{"a.txt": long}, files{}, "left out")
	expect(t, "Make h1 blue in a.css.", writing("a.css", "h1 {\n  color: blue;\n}\n/* ... rest unchanged ... */\n"), files{"a.css": rules + rules}, files{}, "left out")
	expect(t, "Drop the first line of a.txt.", writing("a.txt", "flour\n", "to be removed", "Yes"), files{"a.txt": "milk\nflour\n"}, files{"a.txt": "flour\n"}, "Changed")

	const hi, hello = "function greet() {\n  return 'Hi';\n}\n", "function greet() {\n  return 'Hello';\n}\n"
	for _, rest := range []string{"\nmodule.exports = { greet };\n", "\nfunction bye() {}\n"} {
		expect(t, "In a.js, greet() says Hello.", writing("a.js", hello), files{"a.js": hi + rest}, files{"a.js": hello + rest}, "Changed")
	}
}

func TestAPieceKeepsTheImportsOfItsFile(t *testing.T) {
	const one, taxed, two = "export function one() {\n  return 1;\n}\n", "export function one() {\n  return tax(1);\n}\n", "\nexport const two = () => price(2);\n"
	const old, added = "import {\n  price,\n} from './price.js';\n\n", "import { tax } from './price.js';\n"
	expect(t, "In a.js, one() is taxed.", writing("a.js", "import { price, tax } from './price.js';\n"+taxed),
		files{"price.js": price, "a.js": "#!/usr/bin/env node\n" + old + one + two}, files{"a.js": "#!/usr/bin/env node\n" + added + old + taxed + two}, "Changed")
}

func TestMarkdownMayGainItsFirstCodeBlock(t *testing.T) {
	const after = "# Tool\n\n```sh\ntool run\n```\n\nBy Ada.\n"
	expect(t, "Show its use in a.md.", writing("a.md", after), files{"a.md": "# Tool\n\nBy Ada.\n"}, files{"a.md": after}, "Changed")
}

func TestARenameLeavesOtherThingsOfThatName(t *testing.T) {
	const own = "export const parse = (s) => JSON.parse(s);\nexport const all = (n) => ({ parse, half: n/parse(\"it's\") });\n"
	expect(t, "Rename parse to read.", renaming("parse -> read"),
		files{"a.js": own, "b.js": "Date.parse('2020');\n", "c.js": "import * as a from './a.js';\na.parse('1');\n", "rows.csv": "parse(\n1\n"},
		files{
			"a.js": "export const read = (s) => JSON.parse(s);\nexport const all = (n) => ({ parse: read, half: n/read(\"it's\") });\n",
			"c.js": "import * as a from './a.js';\na.read('1');\n",
		}, "Changed")
	const twin = "export function loadAll() {}\n"
	expect(t, "In a.js rename loadAll to readAll.", renaming("loadAll -> readAll"),
		files{"a.js": twin, "b.js": twin, "c.js": "import { loadAll } from './b.js';\n"}, files{"a.js": "export function readAll() {}\n"}, "Changed")
	expect(t, "In a.js rename userId to id.", renaming("userId -> id"),
		files{"a.js": "f((userId) => userId);\n", "b.js": "res.userId;\n"}, files{"a.js": "f((id) => id);\n"}, "Changed")
	expect(t, "Rename price to tax.", renaming("price -> tax"), files{"price.js": price}, files{}, "No file was changed")
}

func TestAMoveBreaksNothingSilently(t *testing.T) {
	expect(t, "Move tax from price.js to vat.js.", renaming("price.js -> vat.js"),
		files{"price.js": price, "b.js": "import * as p from './price.js';\np.tax(1);\n"}, files{}, "No file was changed")
	expect(t, "Rename tax to vat in price.js and cart.js.", renaming("It is renamed."), files{"price.js": price, "cart.js": cart}, files{}, "No file was changed")
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"model": "small"})
		tab.Drop("app.js", "fetch('data.json');\n", "data.json", "{}\n", "package.json", `{"main": "app.js"}`)
		tab.Always(renaming("app.js -> js/app.js"))
		assert.Contains(t, tab.Start("Move app.js to js/app.js.")().Text, "still stands in `package.json`")
		assert.Equal(t, "fetch('data.json');\n", tab.File("js/app.js"))
	})
}

func TestAChangeThatNothingCalledForIsTakenBack(t *testing.T) {
	model := writing("a.css and a.html", "h1 { font-size: 24px; }\n", "changed too", "Yes", "Write a.html", "```\n<h1 hidden>Hi</h1>\n```")
	expect(t, "The heading is to be 24px.", model, files{"a.css": "h1 { font-size: 32px; }\n", "a.html": "<h1>Hi</h1>\n"},
		files{"a.css": "h1 { font-size: 24px; }\n"}, "Changed `a.css`.")
}

func TestATestThatWasChangedUnaskedIsPointedOut(t *testing.T) {
	model := writing("price.js and price.test.js", triple, "changed too", "Yes", "Write price.test.js", "```\nwant(3);\n```")
	expect(t, "Triple it.", model, files{"price.js": price, "price.test.js": "want(2);\n"},
		files{"price.js": triple, "price.test.js": "want(3);\n"}, "The test `price.test.js` was changed too")
}

func TestANewFileMayHaveAnyName(t *testing.T) {
	expect(t, "Create a Dockerfile.", writing("Dockerfile", "FROM node\n"), files{"a.js": "1;\n", "b.js": "2;\n"}, files{"Dockerfile": "FROM node\n"}, "Created")
	expect(t, "做一个页面", writing("页面.html", "<p>x</p>\n"), files{"a.js": "1;\n"}, files{"页面.html": "<p>x</p>\n"}, "Created")
}

func TestTheModelCannotPickAFileOfSecrets(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Why does the login fail?", Says("Kind: answer"), Says(".env"), Says("I cannot tell."))
		assert.NotContains(t, tab.Sent()[2].All(), "hunter2")
	}, ".env", "KEY=hunter2\n")
}

func TestGoingBackKeepsWhatTheUserTypedMeanwhile(t *testing.T) {
	guided(t, func(tab *Tab) {
		broken := code(strings.Replace(price, "* 2", "* (", 1))
		slow, release := Slowly("", broken)
		tab.Script(edit, path, slow)
		tab.Always(broken)
		done := tab.Start("Make price() triple it.")
		tab.Edit("src/price.js", price+"// mine\n")
		release()
		assert.Contains(t, done().Text, "not right yet")
		assert.Contains(t, tab.File("src/price.js"), "// mine")
	})
}

func TestAForcedChangeThatFixesNothingIsNotKept(t *testing.T) {
	given := files{"price.js": price, "package.json": `{"scripts": {"test": "true; echo in price.js; false"}}`}
	model := writing("price.js", price, "does not do that yet", "```\nexport function price(n) {\n  return n * 9;\n}\n```")
	expect(t, "Fix price.js.", model, given, files{}, "no attempt passed the checks")
}

func TestEachFileIsWrittenOnceAndAfterThoseThatItImports(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Triple it in cart.js.", edit, Says("src/price.js, src/cart.js"), Says("Yes"), code(triple), code(cart))
		assert.Len(t, tab.Sent(), 5)
		assert.Equal(t, triple, tab.File("src/price.js"))
	})
}

func TestAClassIsRenamedInSheetsPagesAndScripts(t *testing.T) {
	project := func(name string) files {
		return files{
			"a.css":  "." + name + ", p." + name + ":hover { color: red; }\n.primary-dark { background: url(a.primary); }\n",
			"a.html": `<p class="big ` + name + `">A primary school</p><script>if (user.primary) { go(); }</script>`,
			"a.js":   `query.querySelector("p.` + name + `").classList.add("` + name + `"); user.primary = "the primary one"; p.className = ` + "`a " + name + " ${b}`",
		}
	}
	expect(t, "Rename the class primary to main-button.", renaming(".primary -> .main-button"), project("primary"), project("main-button"), "Changed")
}

func TestMendingLeavesValidCodeAlone(t *testing.T) {
	for _, text := range []string{
		"export interface Env {\n  a: 1;\n}\nexport interface Env {\n  b: 1;\n}\n",
		"// Totals.\nexport const all = list\n  .map(f);\n",
		"export function a(db) {\n  const sql = `\n  SELECT user.id FROM t\n  `;\n  const user = db.get(sql);\n  return user;\n}\n",
		"export async function a() {\n  const { data } = await get(`/config.json`);\n  const config = data.config;\n  return config;\n}\n",
	} {
		expect(t, "Add it to a.ts.", writing("a.ts", "// Totals.\n"+text), files{"a.ts": "// Totals.\n"}, files{"a.ts": "// Totals.\n" + text}, "Changed")
	}
}

func TestAnAddressInATemplateIsNoComment(t *testing.T) {
	const old, now = "export const url = `https://old.example/${1}`;\n", "export const url = `https://new.example/${1}`;\n"
	model := writing("a.js\nb.txt", "new.example\n", "change in a.js", fenced(now))
	expect(t, "Use new.example in a.js and b.txt.", model, files{"a.js": old, "b.txt": "old\n"}, files{"a.js": now, "b.txt": "new.example\n"}, "Changed")
}

func TestAReplacedLabelLeavesNamesAlone(t *testing.T) {
	before := strings.Replace(counter(20, "  "), "this.n = 0;", `this.n = "Submit";`, 1) + "form.requestSubmit(Submit, 'Submit', 'Submitted');\n"
	after := strings.NewReplacer(`"Submit"`, `"Send"`, "'Submit'", "'Send'").Replace(before)
	model := writing("a.js", "set0() {\n  this.n = \"Send\";\n}\n", "Which part", "(a new part at the end)")
	expect(t, `It says "Submit". Make it "Send".`, model, files{"a.js": before}, files{"a.js": after}, "Changed")
}

func TestANumberIsNoColour(t *testing.T) {
	given := files{"a.html": "<h1>Order</h1>\n", "a.css": "h1 { margin: 0; }\n"}
	expect(t, "The heading is Order #123.", writing("a.html", "<h1>Order #123</h1>\n"), given, files{"a.html": "<h1>Order #123</h1>\n"}, "Changed")
}

func TestAFollowUpKeepsWhatTheLastRequestAdded(t *testing.T) {
	script := func(lines string) string { return "export function start(box) {\n  box.show();\n" + lines + "}\n" }
	const escape, click = "  onKey(\"Escape\", () => {\n    box.hide();\n  });\n", "  box.onClick(box.hide);\n"
	enter := "  onKey(\"Enter\", close);\n"
	for followUp, c := range map[string][2]string{"Close it on a click too.": {click, escape + click}, "Use a click and not Escape.": {click, click}, "No, Enter.": {enter, enter}} {
		guided(t, func(tab *Tab) {
			tab.Send("In box.js, close it on Escape.", edit, Says("box.js"), code(script(escape)))
			tab.Always(writing("box.js", script(c[0])))
			tab.Start(followUp)()
			assert.Equal(t, script(c[1]), tab.File("box.js"))
		}, "box.js", script(""))
	}
}

func TestAFunctionThatIsNoLongerUsedIsReported(t *testing.T) {
	after := strings.Replace(cart, "price(n)", "(n === 0 ? 0 : n)", 1)
	given := files{"price.js": price, "cart.js": cart}
	expect(t, "total() of nothing is 0.", writing("cart.js", after), given, files{"cart.js": after}, "no longer uses price")
	expect(t, "total() needs no price.", writing("cart.js", after), given, files{"cart.js": after}, "Nothing was run")
}

func TestADocumentThatTheRequestOnlyDescribesIsMovedButNotRenamed(t *testing.T) {
	given := files{"notes-2019.txt": "Old.\n", "notes-2020.txt": "New.\n"}
	const request = "Put the 2019 notes into attic."
	guided(t, func(tab *Tab) {
		tab.Send(request, Says("Kind: rename"), Says("notes-2019.txt -> attic/notes-2019.txt"))
		assert.Equal(t, "Old.\n", tab.File("attic/notes-2019.txt"))
	}, "notes-2019.txt", "Old.\n")
	expect(t, request, renaming("notes-2020.txt -> attic/notes-2020.txt"), given, files{}, "No file was changed")
	expect(t, request, renaming("notes-2019.txt -> attic.txt"), given, files{}, "No file was changed")
}

func TestAMovedDocumentKeepsItsLinks(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("The safety page becomes docs/water.md.", Says("Kind: rename"), Says("safety.md -> docs/water.md"))
		assert.Equal(t, "See [fees](fees.md).\n", tab.File("docs/water.md"))
		assert.Equal(t, "Read [this](./water.md#top), not [that](https://a.example/safety.md).\n", tab.File("docs/fees.md"))
	}, "safety.md", "See [fees](docs/fees.md).\n", "docs/fees.md", "Read [this](../safety.md#top), not [that](https://a.example/safety.md).\n")
}

func TestATestThatHasBegunToFailIsToldWithItsLine(t *testing.T) {
	const line = `test("it", () => equal(price(1), 2));`
	given := files{"price.js": price, "test/a.test.js": line + "\n", "package.json": testedBy("grep -q '* 2' price.js || { echo test/a.test.js:1; exit 1; }")[1]}
	expect(t, "Triple price().", writing("price.js", triple), given, files{"price.js": triple}, line)
}

func TestMarkdownThatIsSentTwiceIsSavedOnce(t *testing.T) {
	const after = "# Tool\n\nBy Ada and Ben.\n"
	model := answering("What kind", "Kind: edit", "code block", "```md\n"+after+"```\nThat is:\n```md\n"+after+"```")
	expect(t, "Name Ben in a.md.", model, files{"a.md": "# Tool\n\nBy Ada.\n"}, files{"a.md": after}, "Changed")
}

func TestWhatLooksLikeASlipMayBeWanted(t *testing.T) {
	expect(t, "Comment out the start.", writing("a.js", price+"\n// startUp(\n// );\n"), files{"a.js": price + "\nstartUp(\n);\n"}, files{"a.js": price + "\n// startUp(\n// );\n"}, "Changed")
	const kelvin = price + "\nexport const toKelvin = (n) => n + 273;\n"
	expect(t, "Add a function that gives Kelvin.", writing("a.js", price, "Update a.js", fenced(kelvin)), files{"a.js": price}, files{"a.js": kelvin}, "Changed")
	swapped := strings.ReplaceAll(cart, "price }", "priceTaxed }")
	swapped = strings.Replace(swapped, "price(n)", "priceTaxed(n)", 1)
	expect(t, "total() is gross.", writing("cart.js", swapped), files{"price.js": price + "export const priceTaxed = 1;\n", "cart.js": cart}, files{"cart.js": swapped}, "Nothing was run")
	given := files{"price.js": price, "a.css": "p {\n  margin: 0;\n}\n"}
	expect(t, "Order #104233 is too cheap.", writing("price.js", triple), given, files{"price.js": triple}, "Changed `price.js`.")
	given = files{"a.css": "p {\n  max-width: 100%;\n}\n", "a.html": "<p max-width=\"100%\">\n"}
	expect(t, "Make it 50% wide.", writing("a.css", "p {\n  max-width: 50%;\n}\n"), given, files{"a.css": "p {\n  max-width: 50%;\n}\n"}, "Changed `a.css`.")
}
