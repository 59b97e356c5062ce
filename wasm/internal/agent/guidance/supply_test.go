package guidance_test

import (
	"strings"
	"testing"
)

func fenced(text string) string { return "```\n" + text + "```" }

func TestAFunctionThatWasAskedForIsWrittenOrMissed(t *testing.T) {
	const request, half = "Add half(amount) beside price and tax, and let total halve.", "\nexport const half = (amount) => amount / 2;\n"
	given, halved := files{"price.js": price, "cart.js": cart}, strings.Replace(cart, "price(n)", "price(n) / 2", 1)
	expect(t, request, writing("cart.js", halved, "change in price.js", fenced(price+half)), given, files{"price.js": price + half, "cart.js": halved}, "Nothing was run")
	expect(t, request, writing("cart.js", halved, "change in price.js", fenced(price)), given, files{"cart.js": halved}, "There is no function half yet")
}

func TestANewButtonAndItsScriptAreWrittenTogether(t *testing.T) {
	const (
		page, script = "<p>Hi</p>\n<script src=\"main.js\"></script>\n", "start();\n"
		button, acts = "<button id=\"wipe\">Wipe</button>\n" + page, script + "document.getElementById(\"wipe\").onclick = start;\n"
	)
	given := files{"index.html": page, "main.js": script}
	for _, first := range []string{"index.html", "main.js"} {
		model := writing(first, button, "change in main.js", fenced(acts))
		expect(t, "Add a button with the id wipe.", model, given, files{"index.html": button, "main.js": acts}, "Changed")
	}
	expect(t, "Add a button.", writing("index.html", button, "change in main.js", fenced(script)), given, files{"index.html": button}, "no script that makes it do anything")
}

func TestAnInlineHandlerThatModulesCannotServeBecomesAListener(t *testing.T) {
	const page, listener = "<script type=\"module\" src=\"main.js\"></script>\n", "start();\nbyId(\"wipe\").onclick = start;\n"
	model := writing("index.html", "<button id=\"wipe\" onclick=\"wipeAll()\">Wipe</button>\n"+page, "change in main.js", fenced(listener))
	want := files{"index.html": "<button id=\"wipe\">Wipe</button>\n" + page, "main.js": listener}
	expect(t, "Add a button.", model, files{"index.html": page, "main.js": "start();\n"}, want, "Changed")
}

func TestANewConstantIsPutToUseIfTheRequestSaysSo(t *testing.T) {
	const fee = price + "\nexport const FEE = 5;\n"
	given, charged := files{"price.js": price, "cart.js": cart}, strings.Replace(cart, "price(n)", "price(n) + FEE", 1)
	want := files{"price.js": fee, "cart.js": "import { FEE } from \"./price.js\";\n" + charged}
	expect(t, "Add FEE, and charge it.", writing("price.js", fee, "must use it", "Yes", "change in cart.js", fenced(charged)), given, want, "Changed")
	expect(t, "Add FEE.", writing("price.js", fee, "change in cart.js", fenced(charged)), given, files{"price.js": fee}, "Changed")
}

func TestADefinitionThatIsWrittenIntoItsCallerGoesHome(t *testing.T) {
	given := files{"price.js": price, "cart.js": cart}
	expect(t, "total() is too low.", writing("cart.js", triple+"\nexport const total = (n) => price(n);\n"), given, files{"price.js": triple}, "Changed `price.js`.")
}

func TestABrokenImportInTheLikeliestFileIsToldWithItsModule(t *testing.T) {
	given := files{"price.js": price, "cart.js": strings.ReplaceAll(cart, "price }", "cost }")}
	model := answering("What kind", "Kind: edit", "Which file", "cart.js", "which does not export it", fenced(cart))
	expect(t, "total() crashes.", model, given, files{"cart.js": cart}, "Changed")
}

func TestAFileInAFolderThatTheModelMadeUpIsTheRealOne(t *testing.T) {
	expect(t, "It costs too little.", writing("lib/price.js", triple), files{"src/price.js": price, "src/cart.js": cart}, files{"src/price.js": triple}, "Changed `src/price.js`.")
}

func TestAnAddressIsChangedInEachFileButAHistory(t *testing.T) {
	const old, now = "Write to a@x.example today.\n", "Write to b@x.example today.\n"
	model := writing("one.txt", now)
	given := files{"one.txt": old, "two.txt": old, "history.txt": old}
	expect(t, "a@x.example is now b@x.example.", model, given, files{"one.txt": now, "two.txt": now}, "Changed")
	expect(t, "In one.txt, a@x.example is now b@x.example.", model, given, files{"one.txt": now}, "Changed")
}

func TestAScriptThatTheRequestRunsIsAddedAndItsVersionIsKept(t *testing.T) {
	const before, after = "{\n  \"scripts\": {}\n}\n", "{\n  \"scripts\": { \"report\": \"node r.js\" }\n}\n"
	const text = "# Tool\n\nRun `npm run report`.\n"
	expect(t, "I want npm run report.", writing("README.md", text, "has no script", fenced(after)),
		files{"README.md": "# Tool\n", "package.json": before}, files{"README.md": text, "package.json": after}, "Changed")

	const old, now, notes = "{ \"name\": \"a\", \"v\": \"1.2\" }\n", "{ \"name\": \"abc\", \"v\": \"1.3\" }\n", "# Notes\n\nRelease 1.3\n"
	expect(t, "Release 1.3.", writing("a.md and b.json", notes, "changed too", "Yes", "Write b.json", fenced(now)),
		files{"a.md": "# Notes\n", "b.json": old}, files{"a.md": notes, "b.json": now}, "Changed")
}

func TestEntriesOfAListThatAScriptFillsAreWrittenInTheScript(t *testing.T) {
	const page, script = "<ul id=\"flats\"></ul>\n<script src=\"a.js\"></script>\n", "document.getElementById('flats').innerHTML = '<li>1</li>';\n"
	marked := strings.Replace(script, "<li>", "<li class=owing>", 1)
	model := writing("a.html", strings.Replace(page, "></ul>", "><li class=owing>1</li></ul>", 1), "must change in a.js", fenced(marked))
	expect(t, "In a.html, mark who is owing.", model, files{"a.html": page, "a.js": script}, files{"a.js": marked}, "Changed `a.js`.")
}

func TestANumberThatChangesInADocumentChangesInTheConstantBehindTheCopiedScript(t *testing.T) {
	const elo, config, rules = "import { K } from './config.js';\nexport const gain = (n) => K * n;\n", "export const K = 32;\n", "# Rules\n\nThe factor is 32.\n"
	lowered := strings.NewReplacer("32", "20").Replace
	model := writing("elo.js and rules.md", elo, "changed too", "Yes", "Write rules.md", fenced(lowered(rules)), config, fenced(lowered(config)))
	expect(t, "Make the factor 20, in elo.js and rules.md.", model, files{"elo.js": elo, "config.js": config, "rules.md": rules},
		files{"config.js": lowered(config), "rules.md": lowered(rules)}, "Changed")
}
