package guidance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func table(entries int) string {
	text := "export const ROOMS = {\n"
	for i := range entries {
		text += fmt.Sprintf("  r%d: {\n    name: \"Room%d\",\n    seats: 4,\n  },\n", i, i)
	}
	return text + "};\n"
}

func TestOneEntryOfALongTableIsFoundByItsNameAndTheRestStays(t *testing.T) {
	before := table(30)
	after := strings.Replace(before, "Room7\",\n    seats: 4", "Room7\",\n    seats: 9", 1)
	const sketch = "export const ROOMS = {\n  r7: {\n    name: \"Room7\",\n    seats: 9,\n  },\n  // ... the rest\n};\n"
	expect(t, "In a.js, Room7 has 9 seats.", writing("a.js", sketch), files{"a.js": before}, files{"a.js": after}, "Changed")
	expect(t, "In a.js, the eighth has 9 seats.", writing("a.js", sketch, "Which part", "(a new part at the end)"), files{"a.js": before}, files{}, "No file was changed")
}

func TestAQuotedMessageLeadsToItsFile(t *testing.T) {
	const says = "export const label = (n) => `${n} seats are free`;\n"
	after := strings.Replace(says, "are free", "left", 1)
	model := answering("What kind", "Kind: edit", "Which file", "view.js", "are free`;\n```\n\nIt shows", "```\n"+after+"```")
	expect(t, `It shows "3 seats are free". Make that shorter.`, model, files{"count.js": says, "view.js": price}, files{"count.js": after}, "Changed")
}

func TestALineThatStandsTwiceChangesInTheNamedSection(t *testing.T) {
	for name, form := range map[string]string{"a.ini": "[read]\nlimit = %d\n\n[write]\nlimit = %d\n", "a.yaml": "read:\n  limit: %d\nwrite:\n  limit: %d\n"} {
		both := fmt.Sprintf(form, 2, 2)
		expect(t, "In "+name+", the Write limit is 2.", writing(name, both), files{name: fmt.Sprintf(form, 1, 1)}, files{name: fmt.Sprintf(form, 1, 2)}, "Changed")
		expect(t, "In "+name+", each limit is 2.", writing(name, both), files{name: fmt.Sprintf(form, 1, 1)}, files{name: both}, "Changed")
	}
}

func TestASettingThatIsChangedInTheWrongSectionMovesToTheNamedOne(t *testing.T) {
	for name, form := range map[string]string{
		"a.yaml": "read:\n  limit: %d\nwrite:\n  limit: %d\n",
		"a.json": "{\n  \"read\": {\n    \"limit\": %d,\n    \"on\": true\n  },\n  \"write\": {\n    \"limit\": %d\n  }\n}\n",
	} {
		given := files{name: fmt.Sprintf(form, 1, 5)}
		expect(t, "In "+name+", the write limit is 2.", writing(name, fmt.Sprintf(form, 2, 5)), given, files{name: fmt.Sprintf(form, 1, 2)}, "Changed")
		expect(t, "In "+name+", the read limit is 2.", writing(name, fmt.Sprintf(form, 2, 5)), given, files{name: fmt.Sprintf(form, 2, 5)}, "Changed")
	}
}

func TestCodeThatCannotRunOrHasLostAStepIsNotCalledDone(t *testing.T) {
	const before = "export function save(list) {\n  list.sort();\n  return list;\n}\n"
	for after, said := range map[string]string{
		"export function save(list) {\n  list.sort();\n  return list;\n  list.pop();\n}\n":               "never reaches `list.pop();`",
		"export function save(all) {\n  const short = all.slice(0, 5);\n  return short;\n}\n":            "no longer does `list.sort();`",
		"export function save(list) {\n  list.sort();\n  if (!list)\n  return [];\n  return list;\n}\n":  "Nothing was run",
		"export function save(list) {\n  list.sort();\n  const cut = cut(list);\n  return `a cut`;\n}\n": "the name of the function cut",
	} {
		expect(t, "In a.js, save() keeps five.", writing("a.js", after), files{"a.js": before}, files{"a.js": after}, said)
	}
}

func TestANewFunctionIsNotAlsoPutInTheModuleThatItUses(t *testing.T) {
	const half = "export function half(n) {\n  return n / 2;\n}\n"
	model := answering("What kind", "Kind: edit", "Which file", "half.js\nprice.js", "new file half.js", "```\n"+half+"```", "Write price.js", "```\n"+price+half+"```")
	expect(t, "Create half.js with half(n), for a price.", model, files{"price.js": price}, files{"half.js": half}, "Created `half.js`. Nothing")
}

func TestANameIsExportedOnce(t *testing.T) {
	const first = "export { price } from './price.js';\n"
	expect(t, "Export tax from a.js too.", writing("a.js", first+"export { price, tax } from './price.js';\n"),
		files{"a.js": first, "price.js": price}, files{"a.js": first + "export { tax } from './price.js';\n"}, "Changed")
}

func TestAFailingTestPointsAtItsCodeWhateverTheModelGuesses(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Drop("test/a.test.js", "import { price } from '../src/price.js';\ntest('it', () => {\n  equal(price(1), 3);\n});\n")
		tab.Always(answering("What kind", "Kind: edit", "Which file", "src/cart.js", "change in src/price.js", "```\n"+triple+"```"))
		assert.Contains(t, tab.Send("The tests fail."), "`npm test` passes")
		assert.Contains(t, tab.Sent()[1].Last(), "a test fails:\n```\ntest('it', () => {\n  equal(price(1), 3);\n});\n")
	}, testedBy(`grep -q '\* 3' src/price.js || { echo test/a.test.js:2:1; exit 1; }`)...)
}

func TestAQuestionThatWasTakenForAnEditIsAnswered(t *testing.T) {
	expect(t, "Where is Oslo?", answering("What kind", "Kind: edit", "Reply to the user", "In Norway."), files{}, files{}, "In Norway.")
}

func TestAModelThatAnswersWithItsKindIsAskedPlainly(t *testing.T) {
	guided(t, func(tab *Tab) {
		assert.Equal(t, "In Norway.", tab.Send("Where is Oslo?", Says("Kind: answer"), Says("Kind: answer"), Says("In Norway.")))
		assert.NotContains(t, tab.Sent()[2].All(), "Kind:")
	})
}
