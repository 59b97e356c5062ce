package guidance_test

import (
	"strings"
	"testing"
)

func TestANumberThatReplacesASettingsOnlyUseGoesIntoTheSetting(t *testing.T) {
	const (
		limits = "export const LIMITS = {\n  maxChars: 42,\n};\n"
		fits   = "import { LIMITS } from \"./limits.js\";\n\nexport const fits = (text) => text.length <= LIMITS.maxChars;\n"
		second = "export const cut = (text) => text.slice(0, LIMITS.maxChars);\n"
		manual = "A line has 42 characters at most.\nA build takes 42 seconds.\n"
	)
	inlined := strings.Replace(fits, "LIMITS.maxChars", "37", 1)
	expect(t, "Let fits() allow only 37 characters.", writing("a.js", inlined), files{"a.js": fits, "limits.js": limits, "manual.md": manual},
		files{"limits.js": strings.Replace(limits, "42", "37", 1), "manual.md": strings.Replace(manual, "42", "37", 1)}, "Changed")
	expect(t, "Let fits() allow only 37 characters.", writing("a.js", inlined+second), files{"a.js": fits + second, "limits.js": limits}, files{"a.js": inlined + second}, "Changed")
}

func TestAUnitAloneDoesNotCarryANumberToADocument(t *testing.T) {
	const after = "export const SESSION_TIMEOUT = 60;\n"
	given := files{"a.js": "export const SESSION_TIMEOUT = 30;\n", "manual.md": "The first build takes 30 minutes.\n"}
	expect(t, "Set the session timeout to 60 minutes.", writing("a.js", after), given, files{"a.js": after}, "Changed `a.js`.")
}

func TestANumberThatHasChangedInAPageChangesInASettingIfTheModelConfirmsIt(t *testing.T) {
	const page, setting = "<p>On 96.4 FM</p>\n", "export const FREQUENCY = 96.4;\n"
	moved := strings.NewReplacer("96.4", "101.7").Replace
	for answer, want := range (files{"Yes": moved(setting), "No": setting}) {
		expect(t, "We have moved from 96.4 to 101.7.", writing("index.html", moved(page), "has this line", answer), files{"index.html": page, "station.js": setting},
			files{"index.html": moved(page), "station.js": want}, "Changed")
	}
}
