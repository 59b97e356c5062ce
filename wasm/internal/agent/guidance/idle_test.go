package guidance_test

import (
	"strings"
	"testing"

	. "buttercup/wasm/internal/app/apptest"
)

func TestAFunctionThatNothingCallsIsNoFixButMayBeWanted(t *testing.T) {
	after := price + "\nexport function fairCost(n) {\n  return n * 3;\n}\n"
	given := files{"a.js": price}
	expect(t, "Customers pay too little.", writing("a.js", after, "What is that", "Bug report"), given, files{}, "No file was changed")
	expect(t, "缺少一个算价钱的函数。", writing("a.js", after, "What is that", "Bug report", "a new function?", "Yes"), given, files{"a.js": after}, "Changed")
	expect(t, "I need what customers should pay.", writing("a.js", after, "What is that", "Question"), given, files{"a.js": after}, "Changed")
}

func TestSortedImportsAreNoChangeButAnotherKindOfImportIs(t *testing.T) {
	const user = "import { price, tax } from \"./price.js\";\n\nexport const all = (n) => price(n) + tax(n);\n"
	given, sorted := files{"a.js": user, "price.js": price}, strings.Replace(user, "price, tax", "tax, price", 1)
	expect(t, "Round the sum in a.js.", writing("a.js", sorted), given, files{}, "No file was changed")
	expect(t, "Reorder the imports of a.js.", writing("a.js", sorted), given, files{"a.js": sorted}, "Changed")

	byDefault := strings.Replace(cart, "{ price }", "price", 1)
	given = files{"a.js": cart, "price.js": "export default (n) => n;\n"}
	expect(t, "a.js crashes on load.", writing("a.js", byDefault), given, files{"a.js": byDefault}, "Changed `a.js`. Nothing")
}

func TestAModelsTrialCallIsDroppedUnlessItIsTheChange(t *testing.T) {
	const trial = "\n// Example usage:\nconsole.log(price(2));\n"
	expect(t, "Make price() triple it.", writing("a.js", triple+trial), files{"a.js": price}, files{"a.js": triple}, "Changed")
	expect(t, "price() 改成三倍，并打印一个例子。", writing("a.js", triple+trial, "printed or logged", "Yes"), files{"a.js": price}, files{"a.js": triple + trial}, "Changed")
	expect(t, "Show a sample when a.js loads.", writing("a.js", price+trial), files{"a.js": price}, files{"a.js": price + trial}, "Changed")
}

func TestACommentIsNoFixUnlessTheFaultIsInOne(t *testing.T) {
	after := "// The price is right.\n" + price
	model := writing("a.js", after, "What is that", "Bug report")
	expect(t, "Customers pay too little.", model, files{"a.js": price}, files{}, "No file was changed")
	expect(t, "price() in a.js gives too little.", model, files{"a.js": price}, files{}, "No file was changed")
	model = writing("a.js", after, "What is that", "Bug report", "mention a comment", "Yes")
	expect(t, "顶部的注释丢了。", model, files{"a.js": price}, files{"a.js": after}, "Changed")
}

func TestAFileThatAQuestionOnlyMentionsIsNotCreated(t *testing.T) {
	model := func(says string) Turn {
		return writing("out.txt", "2\n", "What kind", "Kind: answer", "written into out.txt", says, "Reply to the user", "Nothing makes it.")
	}
	expect(t, "Why is there no out.txt?", model("No"), files{"a.js": price}, files{}, "Nothing makes it.")
	expect(t, "Where is console.log used?", model("Yes"), files{"a.js": price}, files{}, "Nothing makes it.")
	expect(t, "What is 1 + 1? Into out.txt.", model("Yes"), files{"a.js": price}, files{"out.txt": "2\n"}, "out.txt")
}
