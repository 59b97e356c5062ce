package guidance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

const (
	price = "export function price(n) {\n  return n * 2;\n}\n\nexport function tax(n) {\n  return n / 5;\n}\n"
	cart  = "import { price } from \"./price.js\";\n\nexport const total = (n) => price(n);\n"
)

var (
	edit   = Says("Kind: edit")
	path   = Says("src/price.js")
	triple = strings.Replace(price, "* 2", "* 3", 1)
)

func code(text string) Turn { return Says("```js\n" + text + "```") }

// guided runs a test with a small model, in a project of two modules and the given pairs of a path and a text.
func guided(t *testing.T, test func(*Tab), files ...string) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"model": "small"})
		tab.Drop(append([]string{"src/price.js", price, "src/cart.js", cart, "notes.md", "# Notes\n"}, files...)...)
		tab.Always(Says("No"))
		test(tab)
	})
}

// testedBy gives a project whose tests are a shell command.
func testedBy(command string) []string {
	return []string{"package.json", fmt.Sprintf(`{"scripts": {"test": %q}}`, command)}
}

func calls(tab *Tab) (names []string) {
	for _, item := range tab.Items("tool") {
		names = append(names, item.Card.Name)
	}
	return names
}

// extendEachOther fails unless each request begins with all of an earlier one, or differs from one only in its last question.
func extendEachOther(t *testing.T, sent []Asked) {
	for i, asked := range sent[1:] {
		earlier := asked.Messages[:len(asked.Messages)-2]
		assert.True(t, slices.ContainsFunc(sent[:i+1], func(other Asked) bool { return slices.Equal(other.Messages, earlier) }), "request %d", i+2)
	}
}

func TestAChangeIsWrittenAsTextAndSavedByACallAsOneStepOfUndo(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Drop("src/price.js", strings.ReplaceAll(price, "\n", "\r\n"), ".env", "KEY=price hunter2")
		said := tab.Send("Make price() triple it.", edit, path, Says("Here:\n```js\n// src/price.js\n"+triple+"```\nI changed it.\n```\nmore\n```"))
		assert.Equal(t, strings.ReplaceAll(triple, "\n", "\r\n"), tab.File("src/price.js"))
		assert.Equal(t, "Changed `src/price.js`. Nothing was run to check it.", said) // this host runs no code
		assert.Contains(t, calls(tab), "edit")

		sent := tab.Sent()
		assert.Contains(t, sent[0].Last(), "src/cart.js: total")
		assert.Contains(t, sent[0].Last(), price)
		assert.Contains(t, sent[0].Structured.Choice, "Kind: edit")
		for _, asked := range sent {
			assert.Empty(t, asked.Tools)
			assert.Zero(t, *asked.Temperature)
			assert.NotContains(t, asked.All(), "hunter2")
		}
		tab.Send("/undo")
		assert.Contains(t, tab.File("src/price.js"), "* 2")
	})
}

func TestAFollowUpExtendsTheThreadAcrossAReloadAndIsShownWhatTheUserChanged(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"guidanceWithout": "isolate"})
		tab.Send("Make price() triple it.", edit, path, code(triple))
		tab.Reopen(0)
		tab.Send("Now let price() round.", edit, path, code(strings.Replace(triple, "n * 3", "Math.round(n * 3)", 1)))
		tab.Edit("src/price.js", "export const price = () => 'by hand';\n")
		tab.Send("What does price() give?", Says("Kind: answer"), Says("A text."))
		sent := tab.Sent()
		extendEachOther(t, sent)
		assert.NotContains(t, sent[3].Last(), "n * 3", "the model has written that itself")
		assert.Contains(t, sent[6].Last(), "by hand")
		assert.Equal(t, "A text.", tab.Said()[len(tab.Said())-1])
	})
}

func TestAFailureIsHandedBackAndThenSampledAgainFromTheSnapshot(t *testing.T) {
	guided(t, func(tab *Tab) {
		wrong := strings.Replace(price, "* 2", "* 9", 1)
		tab.Configure(settings.Patch{"guidanceWithout": "isolate afresh resample"})
		said := tab.Send("Make price() triple it.", edit, path, code(wrong), code(wrong), Says("src/price.js"), code(wrong), path, code(triple))
		assert.Equal(t, triple, tab.File("src/price.js"))
		assert.Contains(t, said, "`npm test` passes")

		sent := tab.Sent()
		extendEachOther(t, sent)
		assert.Contains(t, sent[3].Last(), "nine is wrong")
		last := sent[len(sent)-1]
		assert.Positive(t, *last.Temperature)
		assert.NotContains(t, last.All(), "* 9")
	}, testedBy(`if grep -q 9 src/price.js; then echo nine is wrong; exit 1; fi`)...)
}

func TestAFaultThatIsOnlyCopiedIsHiddenAndWrittenAnew(t *testing.T) {
	const test = "import { total } from \"../src/cart.js\";\ntest(\"total\", () => equal(total(1), 3));\n"
	for line, want := range map[string]string{"return n * 3;": triple, "export function price(n) {\n  return n * 3;\n}": triple, "return n * 4;": price} {
		guided(t, func(tab *Tab) {
			tab.Always(writing("src/price.js", price, "???", fenced(line+"\n")))
			tab.Start("A test fails.")()
			assert.Equal(t, want, tab.File("src/price.js"), line)
			for _, asked := range tab.Sent() {
				assert.False(t, strings.Contains(asked.Last(), "???") && strings.Contains(asked.All(), "n * 2"), "the line was shown")
			}
		}, append(testedBy(`grep -q '\* 3' src/price.js || { echo test/a.test.js:2; exit 1; }`), "test/a.test.js", test)...)
	}
}

func TestWhatStillFailsIsSaidAndWhatIsBrokenIsTakenBack(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Always(Says("src/price.js\n```js\n" + triple + "```"))
		assert.Contains(t, tab.Send("Make price() triple it.", edit), "**It is not right yet:** a test fails")
		assert.Equal(t, triple, tab.File("src/price.js"))

		tab.Always(Says("src/price.js\n```js\n" + triple + "export const oops = (;\n```"))
		assert.Contains(t, tab.Send("Add oops to src/price.js.", edit), "No file was changed: each attempt left something broken")
		assert.Equal(t, triple, tab.File("src/price.js"))
	}, testedBy(`grep -q '\* 2' src/price.js`)...)
}

func TestTestsThatFailedAlreadyAreNotPutDownToTheChange(t *testing.T) {
	guided(t, func(tab *Tab) {
		assert.Contains(t, tab.Send("Make price() triple it.", edit, path, code(triple)), "Changed `src/price.js`. `npm test` still fails")
		assert.Len(t, tab.Sent(), 3)
	}, testedBy("false")...)
}

func TestAReplyThatIsCutOffOrHasNoCodeSavesNothing(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Always(Says("src/price.js\n```js\nexport function price(n) {\n"))
		assert.Equal(t, "No file was changed: the model sent no code block.", tab.Send("Make price() triple it.", edit))
		assert.Equal(t, price, tab.File("src/price.js"))
	})
}

func TestARewriteThatLeavesThingsOutLosesNothing(t *testing.T) {
	for name, c := range map[string]struct{ request, reply, want string }{
		"only what changed": {"Make price() triple it.", "export function price(n) {\n  return n * 3;\n}\n// ...\n", triple},
		"only what is new":  {"Add half() to price.js.", "export const half = (n) => n / 2;\n", price + "\nexport const half = (n) => n / 2;\n"},
		"on purpose":        {"Drop tax() from price.js.", "export function price(n) {\n  return n * 2;\n}\n", "export function price(n) {\n  return n * 2;\n}\n"},
		"a wrong import":    {"In price.js, use the rate.", "import { RATE } from './cart.js';\n" + triple, "import { RATE } from './lib/rates.js';\n" + triple},
		"a short path":      {"In price.js, use the rate.", "import { RATE } from './lib/rates';\n" + triple, "import { RATE } from './lib/rates.js';\n" + triple},
		"an import":         {"In price.js, use the rate.", strings.Replace(price, "/ 5", "* RATE", 1), "import { RATE } from \"./lib/rates.js\";\n" + strings.Replace(price, "/ 5", "* RATE", 1)},
	} {
		guided(t, func(tab *Tab) {
			tab.Send(c.request, edit, path, code(c.reply))
			assert.Equal(t, c.want, tab.File("src/price.js"), name)
		}, "src/lib/rates.js", "export const RATE = 0.2;\n")
	}
}

func TestAPieceInPlaceOfTheWholeFileIsAskedForAgain(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Add eggs to list.txt.", edit, Says("list.txt"), code("eggs\n"), code("milk\nflour\nyeast\neggs\n"))
		assert.Equal(t, "milk\nflour\nyeast\neggs\n", tab.File("list.txt"))
	}, "list.txt", "milk\nflour\nyeast\n")
}

func TestOnlyOnePartOfALongFileIsShownAndWritten(t *testing.T) {
	var long string
	for i := range 100 {
		long += fmt.Sprintf("export function stepNo%d() {\r\n\treturn %d;  \r\n}\r\n\r\n", i, i)
	}
	guided(t, func(tab *Tab) {
		tab.Send("stepNo42 should give 0.", edit, Says("long.js"), code("export function stepNo42() {\n  return 0;\n}\n"))
		assert.Equal(t, strings.Replace(long, "return 42;", "return 0;", 1), tab.File("long.js"))
		assert.NotContains(t, tab.Sent()[2].All(), "return 77")
	}, "long.js", long)
}

func TestARenameAndAMoveAreDoneByCode(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("price soll cost heißen.", Says("Kind: rename"), Says("`price` -> `cost`"))
		assert.Equal(t, "import { cost } from \"./price.js\";\n\nexport const total = (n) => cost(n);\n", tab.File("src/cart.js"))
		assert.Equal(t, "The price is what `cost(n)` gives.\n", tab.File("README.md"))

		tab.Send("Move price.js to lib.", Says("Kind: rename"), Says("src/price.js -> lib/price.js"))
		assert.Contains(t, tab.File("src/cart.js"), `from "../lib/price.js"`)
		assert.Contains(t, tab.File("lib/price.js"), "function cost(n)")
	}, "README.md", "The price is what `price(n)` gives.\n")
}

func TestAWrongKindHasAWayBack(t *testing.T) {
	for name, turns := range map[string][]Turn{
		"answer": {Says("Kind: answer"), code(triple), Says("Yes")},
		"rename": {Says("Kind: rename"), Says("two -> three")},
		"delete": {Says("Kind: delete"), Says("No")},
		"none":   {Says("Happy to help!"), Says("It is of the **Kind: edit**.")},
	} {
		guided(t, func(tab *Tab) {
			tab.Send("Make price.js triple it.", append(turns, path, code(triple))...)
			assert.Equal(t, triple, tab.File("src/price.js"), name)
		})
	}
}

func TestOtherWorkIsLeftToTheModelsOwnCalls(t *testing.T) {
	guided(t, func(tab *Tab) {
		assert.Equal(t, "Noted.", tab.Send("Remember my name.", Says("Kind: tool"), Writes("me.txt", "Ada"), Says("Noted.")))
		assert.NotEmpty(t, tab.Sent()[1].Tools)

		tab.Send("Make price() triple it.", edit, path, code(triple))
		assert.Contains(t, tab.Sent()[0].Last(), "User: Remember my name.\nYou: Noted.")
	})
}

func TestEachWriteIsApprovedAndADenialEndsOrRedirectsTheWork(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"autoApprove": false})
		tab.Script(edit, path, code(triple), edit, path, code(strings.Replace(price, "* 2", "* 4", 1)))
		done := tab.Start("Make price() triple it.")
		asked := Last[protocol.Question](tab.Screen)
		require.Contains(t, asked.Diff, "+  return n * 3;")
		tab.Must(protocol.Answer{ID: asked.ID, Choice: "DENY", Reason: "Make it four."})
		assert.Contains(t, tab.Sent()[3].Last(), "Make it four.")
		tab.Answer("DENY")
		assert.Contains(t, done().Text, "you denied")
		assert.Equal(t, price, tab.File("src/price.js"))
	})
}

func TestWhatTheUserTypesIntoAFileMeanwhileIsKept(t *testing.T) {
	guided(t, func(tab *Tab) {
		slow, release := Slowly("", code(triple))
		tab.Script(edit, path, slow)
		done := tab.Start("Make price() triple it.")
		tab.Edit("src/price.js", price+"// mine\n")
		release()
		done()
		assert.Equal(t, triple+"// mine\n", tab.File("src/price.js"))
	})
}

func TestAutoGuidesASmallModelOrOneThatHasFailedToCall(t *testing.T) {
	guided(t, func(tab *Tab) {
		isGuided := func() bool { return Last[protocol.Status](tab.Screen).Guided }
		assert.True(t, isGuided())
		tab.Configure(settings.Patch{"guidance": "off"})
		assert.False(t, isGuided())
		tab.Configure(settings.Patch{"guidance": "auto", "model": "m"})
		assert.False(t, isGuided())

		tab.Send("price.js soll verdreifachen.", code(triple), code(triple), edit, path, code(triple))
		assert.Equal(t, triple, tab.File("src/price.js"))
		assert.True(t, isGuided())
		assert.Contains(t, tab.Shown(), "guidance now leads it")
	})
}

func TestAFileThatIsOnlyCopiedHasOnePartCorrected(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"guidanceWithout": "isolate afresh"})
		tab.Send("Make price() triple it.", edit, path, code(price), code("export function price(n) {\n  return n * 3;\n}\n"))
		assert.Equal(t, triple, tab.File("src/price.js"))
		sent := tab.Sent()
		extendEachOther(t, sent)
		assert.Contains(t, sent[3].Last(), "return n * 2")
		assert.NotContains(t, sent[3].Last(), "function tax")
	})
}

func TestAFollowUpComesWithTheRequestBeforeIt(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Make price() triple it.", edit, path, code(triple))
		assert.NotContains(t, tab.Sent()[2].Last(), "The last request")
		tab.Send("Take that back.", edit, path, code(price))
		assert.Contains(t, tab.Sent()[2].Last(), "\"Make price() triple it.\"\nThe new request: \"Take that back.\"")
	})
}

func TestASlipThatParsesIsHandedBack(t *testing.T) {
	const right = "export function fee(days, guests) {\n  return parseInt(days) * guests * DAY_RATE; // not oldFee()\n}\n\nconst DAY_RATE = 2;\n"
	for slip, wrong := range map[string]string{
		"does not use the parameter guests of fee": strings.Replace(right, " * guests", "", 1),
		"uses toDays, which is not defined":        strings.Replace(right, "parseInt", "toDays", 1),
	} {
		guided(t, func(tab *Tab) {
			said := tab.Send(`Create src/fee.js with fee(days, guests), from a DAY_RATE of 2.`, edit, Says("src/fee.js"), code(wrong), Says("fee(1, 1) -> 2"), code(right))
			assert.Contains(t, tab.Sent()[4].Last(), slip)
			assert.Equal(t, "Created `src/fee.js`. Nothing was run to check it.", said)
		})
	}
}

func TestAModuleIsWrittenFromWhichANewNameIsImported(t *testing.T) {
	guided(t, func(tab *Tab) {
		limited := strings.NewReplacer("{ price }", "{ price, MOST }", "price(n)", "Math.min(price(n), MOST)").Replace(cart)
		tab.Send("Keep total() under a MOST of 9.", edit, Says("src/cart.js"), code(limited), code(price+"export const MOST = 9;\n"))
		assert.Contains(t, tab.Sent()[3].Last(), "src/cart.js imports MOST from src/price.js")
		assert.Contains(t, tab.File("src/price.js"), "MOST = 9")
	})
}

func TestARewriteThatRenamesADefinitionDoesNotKeepTheOldOne(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("In most.js, MOST is now CAP.", edit, Says("most.js"), code("export const CAP = 9;\n"))
		assert.Equal(t, "export const CAP = 9;\n", tab.File("most.js"))
	}, "most.js", "export const MOST = 9;\n", "old.js", "// MOST is the limit\n")
}

func TestADefinitionIsMovedByCodeAndItsFileStays(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Move tax from price.js to src/lib/tax.js.", Says("Kind: rename"), Says("src/price.js -> src/lib/tax.js"))
		assert.Equal(t, "export function tax(n) {\n  return n / 5;\n}\n", tab.File("src/lib/tax.js"))
		assert.Equal(t, "export function price(n) {\n  return n * 2;\n}\n", tab.File("src/price.js"))
		assert.Equal(t, "export { tax as vat } from './src/lib/tax.js';\nexport { price } from './src/price.js';\n", tab.File("index.js"))
		assert.Equal(t, cart, tab.File("src/cart.js"))
	}, "index.js", "export {\n  price,\n  tax as vat,\n} from './src/price.js';\n")
}
