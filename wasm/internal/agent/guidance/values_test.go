package guidance_test

import (
	"strings"
	"testing"
)

func TestANumberIsChangedWhereADocumentOrAPageRestatesIt(t *testing.T) {
	const (
		code, rules = "export const MAX_PEOPLE = 6;\n", "Lunch is at 6.\nA group has max. 6 people, or 16 children.\n"
		page        = "<input name=\"people\" max=\"6\">\n"
	)
	ten := func(text string) string { return strings.Replace(text, "6 people", "10 people", 1) }
	given := files{"limits.js": code, "rules.md": rules, "join.html": page, "CHANGELOG.md": rules, "staging.yaml": "max_people: 6\n"}
	model, raised := writing("limits.js", strings.Replace(code, "6", "10", 1)), strings.Replace(code, "6", "10", 1)
	expect(t, "Up to 10 may come.", model, given, files{"limits.js": raised, "rules.md": ten(rules), "join.html": strings.Replace(page, "6", "10", 1)}, "Changed")
	expect(t, "In limits.js, up to 10 may come.", model, given, files{"limits.js": raised}, "Changed `limits.js`.")
}

func TestAVersionIsChangedInCodeToo(t *testing.T) {
	manifest := func(version string) string { return "{\n  \"version\": \"" + version + "\"\n}\n" }
	given := files{"package.json": manifest("1.4.0"), "about.js": "export const VERSION = \"1.4.0\";\nexport const API_VERSION = \"1.4.0\";\n"}
	want := files{"package.json": manifest("1.5.0"), "about.js": strings.Replace(given["about.js"], "1.4", "1.5", 1)}
	expect(t, "Release 1.5.0.", writing("package.json", manifest("1.5.0")), given, want, "Changed")
}

func TestEachColourOfARequestGetsIntoAStyleSheet(t *testing.T) {
	rule := func(selector, colour string) string { return selector + " {\n  color: " + colour + ";\n}\n" }
	model := writing("a.css", rule("footer", "#111111"), "not done yet: Buttons are #222222", fenced(rule(".buttons", "#222222")))
	expect(t, "The footer is #111111. Buttons are #222222.", model, files{"a.css": rule("footer", "red"), "b.css": rule(".buttons", "red")},
		files{"a.css": rule("footer", "#111111"), "b.css": rule(".buttons", "#222222")}, "Changed")
}

func TestARuleForNarrowScreensIsNotMadeForAll(t *testing.T) {
	const three, one = "ul {\n  columns: 3;\n}\n", "ul {\n  columns: 1;\n}\n"
	const narrow = three + "@media (max-width: 599px) {\n" + one + "}\n"
	expect(t, "Under 600px, one column.", writing("a.css", one, "must have 600px", fenced(narrow)), files{"a.css": three}, files{"a.css": narrow}, "Changed")
}

func TestAChoiceAndItsCodeAreWrittenTogether(t *testing.T) {
	page := func(more string) string {
		return "<select>\n<option value=\"time\">Time</option>\n<option value=\"title\">Title</option>\n" + more + "</select>\n<script src=\"sort.js\"></script>\n"
	}
	const script, priced, choice = "start({ time: 1, title: 2 });\n", "start({ time: 1, title: 2, price: 3 });\n", "<option value=\"price\">By price</option>\n"
	for _, first := range []string{"index.html", "sort.js"} {
		model := writing(first, page(choice), "change in sort.js", fenced(priced))
		expect(t, `Offer "By price".`, model, files{"index.html": page(""), "sort.js": script}, files{"index.html": page(choice), "sort.js": priced}, "Changed")
	}
}
