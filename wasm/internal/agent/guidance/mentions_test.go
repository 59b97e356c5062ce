package guidance_test

import (
	"strings"
	"testing"
)

func TestANumberIsChangedWhereverItMeansTheSameIfAllMentionsAreWanted(t *testing.T) {
	const (
		request = "Raise the rental deposit from £20 to £35, wherever it is mentioned."
		fees    = "export const DEPOSIT = 20;\n"
		faq     = "<h2>Is there a deposit?</h2>\n<p>Yes, £20.</p>\n<p>A lock is £20.</p>\n<input id=\"deposit\" min=\"20\">\n<p>The deposit is back in 200 days.</p>\n"
	)
	given := files{"fees.js": fees, "faq.html": faq, "other/fees.js": fees, "kids.json": "{\n  \"kidsDeposit\": 20\n}\n", "CHANGELOG.md": "- A deposit of £20.\n"}
	raised := strings.Replace(fees, "20", "35", 1)
	expect(t, request, writing("fees.js", raised, "every mention", "Yes"), given,
		files{"fees.js": raised, "faq.html": strings.NewReplacer("Yes, £20", "Yes, £35", `min="20"`, `min="35"`).Replace(faq)}, "Changed")
	expect(t, request, writing("fees.js", raised), given, files{"fees.js": raised}, "Changed")
}

func TestAWordIsChangedInStringsAndTextsButNotInNames(t *testing.T) {
	expect(t, "Write to site and not to build from now on, and update all that refers to it.",
		writing("out.js", "export const OUT = \"site\";\n", "every mention", "Yes"),
		files{"out.js": "export const OUT = \"build\";\n", ".gitignore": "build/\n", "run.js": "export const build = () => \"rebuild\";\n"},
		files{"out.js": "export const OUT = \"site\";\n", ".gitignore": "site/\n"}, "Changed")
}

func TestANewPhoneNumberIsShownAndDialledOnEachPage(t *testing.T) {
	const old, now = "<p>Call <a href=\"tel:+442079460111\">020 7946 0111</a></p>\n", "<p>Call <a href=\"tel:+442079460222\">020 7946 0222</a></p>\n"
	expect(t, "Our number is now 020 7946 0222.", writing("index.html", strings.Replace(now, "+4420", "+44200", 1), "take the place", "Yes"),
		files{"index.html": old, "about.html": "<h1>About</h1>\n" + old}, files{"index.html": now, "about.html": "<h1>About</h1>\n" + now}, "Changed")
}

func TestANewConstantTakesThePlaceOfItsNumberWhereThatMeansTheSame(t *testing.T) {
	const (
		limit = "export const LOAN_DAYS = 21;\n"
		loans = "export const loanEnd = (day) => day + 21;\nexport const loanText = (n) => `${21 - n} of 21 days`;\nexport const isAdult = (age) => age >= 21;\n"
	)
	expect(t, "Define the 21 days once, as LOAN_DAYS in limits.js, and use that.", writing("limits.js", limit, "to be used", "Yes"), files{"src/loans.js": loans},
		files{"limits.js": limit, "src/loans.js": "import { LOAN_DAYS } from \"../limits.js\";\n" + strings.NewReplacer("+ 21", "+ LOAN_DAYS", "{21", "{LOAN_DAYS", "of 21", "of ${LOAN_DAYS}").Replace(loans)}, "Created")
}

func TestANewVariableTakesThePlaceOfItsColourInEachSheet(t *testing.T) {
	const root, heading = ":root { --ink: #12ab34; }\n", "h1 { color: #12AB34; }\n"
	expect(t, "Name our green --ink in base.css, and use it everywhere.", writing("base.css", root+heading, "every mention", "Yes"),
		files{"base.css": heading, "menu.css": "a { color: #12ab34; background: #12ab3480; }\n"},
		files{"base.css": root + "h1 { color: var(--ink); }\n", "menu.css": "a { color: var(--ink); background: #12ab3480; }\n"}, "Changed")
}

func TestARoundNumberIsNotTakenForANewConstant(t *testing.T) {
	const limit = "export const MAX_ITEMS = 10;\n"
	expect(t, "Put MAX_ITEMS = 10 into limits.js.", writing("limits.js", limit, "to be used", "Yes"),
		files{"first.js": "export const first = (items) => parseInt(items[0], 10);\n"}, files{"limits.js": limit}, "Created")
}
