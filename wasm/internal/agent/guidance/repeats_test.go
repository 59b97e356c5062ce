package guidance_test

import (
	"strings"
	"testing"
)

func TestALineThatOnePageLosesGoesFromTheOthersThatTheModelNamed(t *testing.T) {
	const sale = "<p>Winter sale: all at half price</p>\n"
	expect(t, "The winter sale is over.", writing("index.html\nshop.html", "<h1>Home</h1>\n<p>We are open on all days but Sunday.</p>\n", "every mention", "Yes"),
		files{"index.html": "<h1>Home</h1>\n" + sale + "<p>We are open on all days but Sunday.</p>\n", "shop.html": sale + "<h1>Shop</h1>\n"},
		files{"index.html": "<h1>Home</h1>\n<p>We are open on all days but Sunday.</p>\n", "shop.html": "<h1>Shop</h1>\n"}, "Changed")
}

func TestAChangeOfOneLineIsMadeInASecondScriptThatTheRequestSpeaksOf(t *testing.T) {
	const hello, bye = "export function hello(user) {\n  return `Hi ${user.nickname}!`;\n}\n", "export function bye(user) {\n  return `Bye ${user.nickname}!`;\n}\n"
	mend := strings.NewReplacer("nickname", "nickname ?? \"you\"").Replace
	expect(t, "With no nickname, say you, also in the farewell.", writing("hello.js\nfarewell.js", mend(hello), "Which function", "hello"),
		files{"hello.js": hello, "farewell.js": bye, "third.js": bye}, files{"hello.js": mend(hello), "farewell.js": mend(bye)}, "Changed")
}

func TestLoggingIsTakenOutOfAllModulesAndNothingElseIs(t *testing.T) {
	const debug = "  console.log(\"DEBUG\", n);\n"
	const half = "export function half(n) {\n" + debug + "  if (n < 0) return 0;\n  return n / 2;\n}\n"
	const twice = "export function twice(n) {\n" + debug + "  console.log(\"Done\");\n  console.log(\"DEBUG\", next());\n  if (n)\n    // why\n  " + debug + "  return n * 2;\n}\n"
	expect(t, "Remove the DEBUG console.log lines.", writing("a.js", "export function half(n) {\n  return n / 2;\n}\n", "to be removed", "Yes"),
		files{"a.js": half, "b.js": twice, "cli.js": "console.log(\"DEBUG is off\");\n"},
		files{"a.js": strings.Replace(half, debug, "", 1), "b.js": strings.Replace(twice, debug, "", 1)}, "Changed")
}

func TestAPhoneNumberThatTheModelMissesIsReplacedOnlyIfItIsToGo(t *testing.T) {
	const page, request = "<p>Phone 555-0101, fax 555-0102</p>\n", "Our phone was 555-0101, and is 555-0199."
	expect(t, request, writing("index.html", page, "take the place", "Yes"), files{"index.html": page}, files{"index.html": strings.Replace(page, "0101", "0199", 1)}, "Changed")
	expect(t, request, writing("index.html", page), files{"index.html": page}, files{}, "No file was changed")
}

func TestAConstantThatTheModelLeavesOutIsDefinedWithTheSettings(t *testing.T) {
	const settings, fee = "export const DAY_FEE = 20;\n", "export function fee(days) {\n  return Math.min(days * 20, 300);\n}\n"
	expect(t, "Let fee() stop at 450, a setting named TOP_FEE.", writing("fee.js\nsettings.js", strings.Replace(fee, "300", "450", 1), "Must ", "No"), files{"settings.js": settings, "fee.js": fee},
		files{"settings.js": settings + "export const TOP_FEE = 450;\n", "fee.js": "import { TOP_FEE } from \"./settings.js\";\n" + strings.Replace(fee, "300", "TOP_FEE", 1)}, "Changed")
}

func TestANewEntryOfAListDoesNotTakeAnOldOnesPlace(t *testing.T) {
	const list, plums = "<ul>\n<li>Apples</li>\n<li>Pears</li>\n</ul>\n", "<ul>\n<li>Plums</li>\n<li>Pears</li>\n</ul>\n"
	for operation, want := range map[string]string{"Added": strings.Replace(list, "<li>", "<li>Plums</li>\n<li>", 1), "Changed": plums} {
		expect(t, "Plums come first.", writing("index.html", plums, "added, changed or removed", operation), files{"index.html": list}, files{"index.html": want}, "Changed")
	}
}

func TestAnEditThatDoesMoreThanReplaceANumberIsKept(t *testing.T) {
	const page = "<h1>Hi</h1>\n<p>Phone 555-0101</p>\n"
	for request, want := range map[string]string{
		"Add our fax 555-0199 below the phone 555-0101.":              page + "<p>555-0199</p>\n",
		"Our phone is 555-0199, not 555-0101. Also greet with Hello.": "<h1>Hello</h1>\n<p>Phone 555-0199</p>\n",
	} {
		expect(t, request, writing("index.html", want, "take the place", "Yes"), files{"index.html": page}, files{"index.html": want}, "Changed")
	}
}
