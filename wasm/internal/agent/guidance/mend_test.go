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
