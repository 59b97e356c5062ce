package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

const (
	people = "export const PEOPLE = [\n  { id: 1, first: 'Ann', last: 'Lee' },\n];\n"
	search = "import { PEOPLE } from './people.js';\nexport function search(text) {\n  return PEOPLE.filter((p) => p.last === text);\n}\n"
)

var searchAll = strings.Replace(search, "=== text", "=== text || p.first === text", 1)

func TestALineThatTheModelQuotesLeadsFromTheRecordsToTheCode(t *testing.T) {
	const request = "Finding people misses first names."
	given, more := files{"people.js": people, "find.js": search}, strings.Replace(people, "Ann", "Anne", 1)
	model := func(line string) Turn {
		return writing("people.js", more, "Which line of the code", line, "change in find.js", fenced(searchAll))
	}
	expect(t, request, model("```js\nreturn PEOPLE.filter((p) => p.la"), given, files{"find.js": searchAll}, "Changed `find.js`.")
	for _, line := range []string{"{ id: 1, first: 'Ann', last: 'Lee' },", "no line of either file", "find.js"} {
		expect(t, request, model(line), given, files{"people.js": more}, "Changed `people.js`.")
	}
}

func TestAFunctionThatTheModelNamesDecidesAmongItsFiles(t *testing.T) {
	given := files{"price.js": price, "people.js": people, "find.js": search}
	for _, answer := range []string{"search", "It is `search`."} {
		model := writing("price.js and find.js", triple, "Which function", answer, asSaid(search, "First names are missed."), fenced(searchAll))
		expect(t, "First names are missed.", model, given, files{"find.js": searchAll}, "Changed `find.js`.")
	}
}

func TestADocumentOrAListOfExportsIsNotOverruled(t *testing.T) {
	const list = "export { price } from './price.js';\n"
	for name, after := range (files{"notes.md": "Search is exact.\n", "index.js": list + "export { search } from './find.js';\n"}) {
		before, _, _ := strings.Cut(after, "export { search")
		given := files{name: strings.Replace(before, "exact", "slow", 1), "price.js": price, "people.js": people, "find.js": search}
		expect(t, "Make that known.", writing(name, after, "Which line of the code", "export function search(text) {"), given, files{name: after}, "Changed `"+name+"`.")
	}
}

func TestAFunctionIsShownACallThatReadsTheFieldsOfItsNewParameter(t *testing.T) {
	const (
		before, after = "export const fullName = (a, b) => a + b;\n", "export const fullName = (person) => person.given + person.family;\n"
		call          = "export const hail = (person) => fullName(person.given, person.family);"
	)
	guided(t, func(tab *Tab) {
		tab.Always(writing("a.js", after))
		tab.Start("Let fullName take the person.")()
		assert.Contains(t, tab.Sent()[2].Last(), "called like this: "+call)
	}, "a.js", before, "b.js", "import { fullName } from './a.js';\n"+call+"\n")
}

func TestANewKeyGetsItsEntryInTheTable(t *testing.T) {
	const (
		zone  = "export const zone = (c) => (c === 1 ? 'home' : 'world');\n"
		rates = "export default {\n  home: 4,\n  world: 20,\n};\n"
	)
	alpine, priced := strings.Replace(zone, ": 'world'", ": c === 2 ? 'alpine' : 'world'", 1), strings.Replace(rates, "  world", "  alpine: 14,\n  world", 1)
	model := writing("zone.js", alpine, "has no entry yet", fenced(priced))
	expect(t, "In zone.js, 2 is alpine, at 14.", model, files{"zone.js": zone, "rates.js": rates}, files{"zone.js": alpine, "rates.js": priced}, "Changed")

	const list = "export const RATES = [\n  {\n    home: 4,\n  },\n];\n"
	counting := zone + "export const count = () => RATES.length + 1;\n"
	expect(t, "In zone.js, give the length.", writing("zone.js", counting, "has no entry yet", fenced(priced)), files{"zone.js": zone, "rates.js": list},
		files{"zone.js": "import { RATES } from \"./rates.js\";\n" + counting}, "Changed `zone.js`.")
}

func TestAnEntryOfATableIsChangedThereAndNotInTheCodeThatReadsIt(t *testing.T) {
	const (
		rates = "export const RATES = {\n  home: 4,\n  world: 20,\n};\n"
		cost  = "import { RATES } from './rates.js';\nexport function cost(zone) {\n  return RATES[zone];\n}\n"
	)
	given, special := files{"rates.js": rates, "cost.js": cost}, strings.Replace(cost, "RATES[zone]", "zone === 'home' ? 5 : RATES[zone]", 1)
	raised := strings.Replace(rates, "4", "5", 1)
	expect(t, "Sending home is now 5.", writing("cost.js", special, "Which line of the code", "home: 4,", asSaid(rates, "Sending home is now 5."), fenced(raised), "rates.js", fenced(raised)),
		given, files{"rates.js": raised}, "Changed `rates.js`.")

	more := strings.Replace(rates, "  world", "  alpine: 14,\n  world", 1)
	model := writing("rates.js and cost.js", more, "changed too", "Yes", "Write cost.js", fenced(strings.Replace(cost, "RATES[zone]", "zone === 'alpine' ? 14 : RATES[zone]", 1)))
	expect(t, "We now send to alpine too, for 14.", model, given, files{"rates.js": more}, "Changed `rates.js`.")
}

func TestSettingsInAFolderThatIsSpokenOfAreNotOverruled(t *testing.T) {
	const before, after = "{ \"people\": 1 }\n", "{ \"people\": 2 }\n"
	model := writing("config/live.json", after, "Which line of the code", "return PEOPLE.filter((p) => p.last === text);")
	expect(t, "Search 2 people in the config.", model, files{"config/live.json": before, "people.js": people, "find.js": search}, files{"config/live.json": after}, "Changed `config/live.json`.")
}
