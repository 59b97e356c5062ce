package guidance_test

import "testing"

func TestAModuleIsSplitByCode(t *testing.T) {
	const double, fifth = "export function price(n) {\n  return n * 2;\n}\n", "export function tax(n) {\n  return n / 5;\n}\n"
	const user = "\nexport const total = (n) => price(n) + tax(n);\n"
	expect(t, "Split money.js into cost.js and vat.js: tax goes to vat.js, and price to cost.js.", renaming("money.js -> vat.js"),
		files{"money.js": price, "cart.js": "import { price, tax } from \"./money.js\";\n" + user},
		files{"vat.js": fifth, "cost.js": double, "cart.js": "import { tax } from \"./vat.js\";\nimport { price } from \"./cost.js\";\n" + user}, "Removed `money.js`")
}

func TestAPageIsRenamedThoughAFunctionHasItsNewName(t *testing.T) {
	expect(t, "Rename cost.html to tax.html.", renaming("cost.html -> tax.html"),
		files{"cost.html": "<h1>Cost</h1>\n", "money.js": price, "sitemap.txt": "https://example.com/cost.html\n"},
		files{"tax.html": "<h1>Cost</h1>\n", "sitemap.txt": "https://example.com/tax.html\n"}, "Removed `cost.html`")
}
