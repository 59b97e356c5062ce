package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

const half = "export function half(n) {\n  return n / 2;\n}\n"

func TestAScriptThatIsCopiedAfterAFunctionWasAddedIsToldItsName(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Send("Create src/half.js with half(n).", edit, Says("src/half.js"), code(half))
		using := "import { half } from \"./half.js\";\n" + strings.Replace(cart, "price(n);", "half(price(n));", 1)
		tab.Always(writing("src/cart.js", cart, "Call half from src/half.js", fenced(using)))
		assert.Contains(t, tab.Start("Use it for what is to be paid.")().Text, "read what it did")
		assert.Equal(t, using, tab.File("src/cart.js"))
	})
}

func TestAFollowUpThatIsWrittenIntoAnotherFileGoesToTheFunctionsOwn(t *testing.T) {
	guided(t, func(tab *Tab) {
		const rates = "export const RATES = [1];\n"
		tab.Drop("src/rates.js", rates)
		tab.Send("Create src/half.js with half(n).", edit, Says("src/half.js"), code(half))
		guarded := strings.Replace(half, "  return", "  if (!n) throw new Error(\"No rates\");\n  return", 1)
		tab.Always(writing("src/rates.js", rates+"\n"+guarded))
		tab.Start("It should throw \"No rates\" for 0.")()
		assert.Equal(t, []string{guarded, rates}, []string{tab.File("src/half.js"), tab.File("src/rates.js")})
	})
}

func TestAChangelogLineThatOnlyRepeatsAnOldOneIsAskedForByItself(t *testing.T) {
	const old = "## 1.0.0\n\n- Added eggs.\n"
	for request, line := range (files{"Note that in CHANGELOG.md as 1.1.0.": "- Tripled the price.", `Put "Added eggs" in CHANGELOG.md as 1.1.0.`: "- Added eggs."}) {
		guided(t, func(tab *Tab) {
			tab.Send("Make price() triple it.", edit, path, code(triple))
			tab.Always(writing("CHANGELOG.md", "## 1.1.0\n\n- Added eggs.\n\n"+old, "line for its changelog", "- Tripled the price."))
			tab.Start(request)()
			assert.Equal(t, "## 1.1.0\n\n"+line+"\n\n"+old, tab.File("CHANGELOG.md"))
		}, "CHANGELOG.md", old)
	}
}
