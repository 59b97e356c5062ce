package guidance_test

import (
	"strings"
	"testing"
)

var reporting = answering("What kind", "Kind: edit", "Bug report", "Bug report", "does nothing", "Yes", "page reloads?", "Yes")

func TestAPromiseThatIsReadAsAValueIsAwaited(t *testing.T) {
	const store = "export async function findUser(id) {\n  return { id };\n}\n"
	const route = "import { findUser } from \"./store.js\";\n\nexport async function profile(id) {\n  const user = findUser(id);\n  return user.id;\n}\n"
	expect(t, "The profile has no id.", reporting, files{"store.js": store, "profile.js": route}, files{"profile.js": strings.Replace(route, "= find", "= await find", 1)}, "Changed")
	chained := strings.Replace(route, "user.id", "user.then((found) => found.id)", 1)
	expect(t, "The profile has no id.", reporting, files{"store.js": store, "profile.js": chained}, files{}, "No file was changed")
}

func TestAFormWithNowhereToGoIsNotSent(t *testing.T) {
	const page = "<form id=\"order\"></form>\n<script src=\"order.js\"></script>\n"
	const script = "order.addEventListener(\"submit\", (event) => {\n  alert(\"Thanks\");\n});\n"
	const request = "The order page reloads."
	expect(t, request, reporting, files{"index.html": page, "order.js": script}, files{"order.js": strings.Replace(script, "  alert", "  event.preventDefault();\n  alert", 1)}, "Changed")
	expect(t, request, reporting, files{"index.html": strings.Replace(page, "<form", `<form action="/buy"`, 1), "order.js": script}, files{}, "No file was changed")
}

func TestPathsThatLeadNowhereFromAFolderAreMended(t *testing.T) {
	const post = "<link rel=\"stylesheet\" href=\"site.css\">\n<a href=\"other.html\">Other</a>\n"
	site := func() files { return files{"site.css": "p {}\n", "other.html": "<p>\n", "blog/other.html": "<p>\n"} }
	mended, given := strings.Replace(post, "site.css", "../site.css", 1), site()
	expect(t, "Create blog/rain.html.", writing("blog/rain.html", post), site(), files{"blog/rain.html": mended}, "Created")
	given["blog/rain.html"] = post
	expect(t, "The rain post has no style.", reporting, given, files{"blog/rain.html": mended}, "Changed")
	const user = "import { price } from \"./old/price.js\";\n"
	expect(t, "Cannot find module '/srv/app/old/price.js'", reporting, files{"price.js": price, "main.js": user}, files{"main.js": strings.Replace(user, "old/", "", 1)}, "Changed")
}
