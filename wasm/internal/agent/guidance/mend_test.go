package guidance_test

import (
	"strings"
	"testing"
)

func TestRowsThatOnlyCompleteASeriesAreDropped(t *testing.T) {
	const table = "| Size | Cost |\n| --- | --- |\n| Small | 10 |\n"
	const asked, madeUp = "| Large | 30 |\n", "| Medium | 10 |\n| Big | 10 |\n"
	model := writing("a.md", table+madeUp+asked)
	expect(t, "Large costs 30.", model, files{"a.md": table}, files{"a.md": table + asked}, "Changed")
	expect(t, "Large costs 30, and medium as much as before.", model, files{"a.md": table}, files{"a.md": table + madeUp + asked}, "Changed")
}

func TestANumberOfSeveralWordsIsReplacedInEachFile(t *testing.T) {
	given := files{"a.json": "{ \"phone\": \"555 0171\" }\n", "b.md": "Ring 555 0171, or 555 0170.\n"}
	want := files{}
	for name, text := range given {
		want[name] = strings.Replace(text, "0171", "0926", 1)
	}
	expect(t, "The phone changed from 555 0171 to 555 0926.", writing("a.json", want["a.json"]), given, want, "Changed")
}

func TestAModuleDoesNotImportWhatItDefines(t *testing.T) {
	const half = "\nexport const half = (n) => n / 2;\n"
	expect(t, "Add half() to a.js.", writing("a.js", "import { half } from \"./b.js\";\n"+price+half), files{"a.js": price, "b.js": "export const b = 1;\n"}, files{"a.js": price + half}, "Changed `a.js`.")
}

func TestANewPageOrJSONFileIsTakenWithoutAFence(t *testing.T) {
	for name, text := range (files{"a.json": "{\n  \"port\": 1\n}", "a.html": "<!doctype html>\n<html><p>Hi</p></html>"}) {
		expect(t, "Create "+name+".", answering("What kind", "Kind: edit", "code block", text), files{}, files{name: text + "\n"}, "Created")
	}
	expect(t, "Create a.json.", answering("What kind", "Kind: edit", "code block", "{ I cannot }"), files{}, files{}, "no code block")
}

func TestANewReleaseGoesToTheTopOfAChangelogThatStartsWithTheNewest(t *testing.T) {
	const title, one, two, added = "# Changes\n\n", "## 1.2.0\n\n- One\n", "## 1.9.0\n\n- Two\n", "## 1.10.0\n\n- Three\n"
	const request = "Add 1.10.0 to CHANGELOG.md."
	falling, rising := title+two+"\n"+one, title+one+"\n"+two
	expect(t, request, writing("CHANGELOG.md", falling+"\n"+added), files{"CHANGELOG.md": falling}, files{"CHANGELOG.md": title + added + "\n" + two + "\n" + one}, "Changed")
	expect(t, request, writing("CHANGELOG.md", rising+"\n"+added), files{"CHANGELOG.md": rising}, files{"CHANGELOG.md": rising + "\n" + added}, "Changed")
}

func TestAnInnerFunctionThatIsSentAloneGoesBackInside(t *testing.T) {
	const before = "export function counter() {\n  let n = 0;\n  function add() {\n    n += 1;\n  }\n  return { add };\n}\n"
	expect(t, "In a.js, add() counts in twos.", writing("a.js", "function add() {\n  n += 2;\n}\n"), files{"a.js": before}, files{"a.js": strings.Replace(before, "+= 1", "+= 2", 1)}, "Changed")
}

func TestANewCaseOfATestDoesNotTakeThePlaceOfAnOldOne(t *testing.T) {
	test := func(cases string) string {
		return "import { price } from './price.js';\ntest('price', () => {\n" + cases + "});\n"
	}
	const old, added = "  assert.equal(price(3), 6);\n", "  assert.equal(price(0), 0);\n"
	given, model := files{"price.js": price, "a.test.js": test(old)}, writing("a.test.js", test(added))
	expect(t, "In a.test.js, try 0 too.", model, given, files{"a.test.js": test(old + added)}, "Changed")
	expect(t, "In a.test.js, try 0 and not 3.", model, given, files{"a.test.js": test(added)}, "Changed")
}

func TestCodeIsFoundBehindACopiedNameAndALongerTextWithoutAFence(t *testing.T) {
	expect(t, "Triple it in a.js.", answering("What kind", "Kind: edit", "code", "```js\na.js\n```js\n"+triple+"```"), files{"a.js": price}, files{"a.js": triple}, "Changed")
	const list = "milk\nflour\n"
	expect(t, "Add eggs to a.txt.", answering("What kind", "Kind: edit", "code block", list+"eggs"), files{"a.txt": list}, files{"a.txt": list + "eggs\n"}, "Changed")
	expect(t, "Add eggs to a.txt.", answering("What kind", "Kind: edit", "code block", list+"\nI would add eggs."), files{"a.txt": list}, files{}, "no code block")
}

func TestACommentInAStyleSheetIsNoChange(t *testing.T) {
	const sheet = "h1 {\n  color: red;\n}\n"
	expect(t, "Make a.css calmer.", writing("a.css", "/* calm */\n"+sheet, "Write a.css again", fenced(sheet)), files{"a.css": sheet}, files{}, "No file was changed")
}

func TestAListenerThatAnotherHasPushedOutIsKept(t *testing.T) {
	const start = "const form = document.forms[0];\n"
	const old, added = "\nform.addEventListener('submit', (event) => {\n  event.preventDefault();\n  saveNote();\n});\n", "\nform.addEventListener('click', () => {\n  form.reset();\n});\n"
	given, model := files{"a.js": start + old}, writing("a.js", start+added)
	expect(t, "In a.js, a press clears it.", model, given, files{"a.js": start + added + old}, "Changed")
	expect(t, "In a.js, clear it on a press, and no longer submit.", model, given, files{"a.js": start + added}, "Changed")
}

func TestADocumentThatIsWrittenAgainBelowItselfIsTakenOnce(t *testing.T) {
	const list = "\n- Child: 5\n- Adult: 9\n- Senior: 7\n"
	raised := strings.Replace(list, "9", "12", 1)
	given, both := files{"a.md": "# Fees\n" + list}, "# Fees\n"+list+"\n# Winter fees\n"+raised
	expect(t, "Adults pay 12.", writing("a.md", both), given, files{"a.md": "# Fees\n" + raised}, "Changed")
	expect(t, "In winter adults pay 12.", writing("a.md", both), given, files{"a.md": both}, "Changed")
}

func TestAPhraseOfTheRequestIsReplacedInEachFile(t *testing.T) {
	given := files{"a.html": "<p>We meet on Tuesdays at 19:00.</p>\n", "b.md": "Come Tuesdays at 19:00, or Fridays at 19:00.\n"}
	want := files{}
	for name, text := range given {
		want[name] = strings.Replace(text, "Tuesdays at 19:00", "Mondays at 18:30", 1)
	}
	expect(t, "It moves from Tuesdays at 19:00 to Mondays at 18:30.", writing("a.html", want["a.html"]), given, want, "Changed")
}
