package guidance_test

import "testing"

func TestAScriptMustFitTheElementThatItsPageHasGained(t *testing.T) {
	const page, field = "<p id=\"out\"></p>\n<script type=\"module\" src=\"a.js\"></script>\n", "<input id=\"query\">\n"
	const start = "const out = document.getElementById(\"out\");\n"
	for added, phrase := range (files{
		"out.textContent = document.getElementById(\"query\").value;\n":        "needs an event listener for #query",
		"document.getElementById(\"query\").value = out.textContent;\n":        "Nothing was run",
		"out.appendChild(document.createElement(\"input\")).id = \"query\";\n": "must use the one that index.html has",
	}) {
		model := writing("index.html", start+added, "Write index.html", fenced(field+page), "change in index.html", fenced(field+page))
		expect(t, "Add an input with id query to index.html.", model, files{"index.html": page, "a.js": start}, files{"index.html": field + page, "a.js": start + added}, phrase)
	}
}
