package guidance_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestANumberKeepsTheUnitOfTheOneThatItReplaces(t *testing.T) {
	for _, c := range []struct{ request, old, written, want string }{
		{"From 50 to 40 dollars.", "5000", "40", "4000"},
		{"Wait 3 seconds, not 2.", "2000", "3", "3000"},
		{"The rate is 19 percent, not 20.", "0.2", "19", "0.19"},
		{"From 50 to 40.", "50", "40", "40"},
		{"From 50 to 40 dollars.", "5000", "4000", "4000"},
		{"Wait 500 ms instead of 2 seconds.", "2000", "500", "500"},
		{"Show 20 on each page, from page 1.", "100", "20", "20"},
		{"Make it 40.", "5000", "40", "40"},
	} {
		text := func(value string) string { return fmt.Sprintf("export const limit = %s;\n", value) }
		expect(t, c.request, writing("a.js", text(c.written)), files{"a.js": text(c.old)}, files{"a.js": text(c.want)}, "Changed")
	}
}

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
