// Everyday fixes and additions to the shop's package.
import { change, insert, write } from "../jobs/steps.mjs";
import { onProject, returns } from "../projects/project.mjs";

const line = (price, quantity = 1, sku = "assam") => ({ sku, price, quantity });

export const SHOP_UPKEEP_JOBS = onProject("shop", [
  {
    kind: "fix",
    name: "negative amounts",
    ask: "Refunds look odd: fmt(-250) gives $-2.50. It should be -$2.50.",
    judge: (work) =>
      returns(work, "src/money.js", "fmt", [-250, "-$2.50"], [-5, "-$0.05"], [0, "$0.00"], [1999, "$19.99"]).then(() =>
        returns(work, "src/money.js", "percentOf", [995, 10, 100]),
      ),
    solution: change("src/money.js", '"$" + (cents / 100)', '(cents < 0 ? "-$" : "$") + (Math.abs(cents) / 100)'),
  },
  {
    kind: "feature",
    name: "new coupon",
    ask: "we're running a promo, add a coupon SPRING for 15% off",
    followUp: "The STAFF code leaked, please remove that one.",
    judge: (work) =>
      returns(
        work,
        "src/coupons.js",
        "applyCoupon",
        [2000, "SPRING", 1700],
        [2000, "STAFF", 2000],
        [2000, "WELCOME", 1800],
        [2000, "NOPE", 2000],
      ),
    solution: insert("src/coupons.js", "  STAFF", "  SPRING: 15,"),
    followUpSolution: change("src/coupons.js", "  STAFF: 30,\n", ""),
  },
  {
    kind: "fix",
    name: "quantity overwritten",
    plant: { "src/cart.js": (text) => text.replace("line.quantity + item.quantity", "item.quantity") },
    ask: "A customer had 2 sencha in her cart, added 1 more, and ended up with 1 instead of 3. Can you find and fix that?",
    judge: async (work) => {
      const sencha = (quantity) => line(800, quantity, "sencha");
      await returns(
        work,
        "src/cart.js",
        "addItem",
        [[sencha(2), line(1000)], sencha(1), [sencha(3), line(1000)]],
        [[sencha(1)], sencha(4), [sencha(5)]],
        [[line(1000)], sencha(2), [line(1000), sencha(2)]],
      );
      await returns(work, "src/cart.js", "subtotal", [[sencha(2), line(1000)], 2600]);
    },
    solution: change("src/cart.js", "quantity: item.quantity", "quantity: line.quantity + item.quantity"),
  },
  {
    kind: "feature",
    name: "receipt subtotal",
    ask: 'Add a last line to the receipt with the sum of all items, like "Subtotal $26.00".',
    followUp: 'For an empty cart the receipt should only say "No items".',
    judge: (work) =>
      returns(
        work,
        "src/receipt.js",
        "receipt",
        [[line(800, 2, "sencha"), line(1000)], "2 x sencha $16.00\n1 x assam $10.00\nSubtotal $26.00"],
        [[line(250, 3)], "3 x assam $7.50\nSubtotal $7.50"],
        [[], "No items"],
      ),
    solution: [
      ...insert("src/receipt.js", "import { fmt }", 'import { subtotal } from "./cart.js";'),
      ...change("src/receipt.js", '.join("\\n")', '.join("\\n") + `\\nSubtotal ${fmt(subtotal(cart))}`'),
    ],
    followUpSolution: insert("src/receipt.js", "  return cart.map", '  if (cart.length === 0) return "No items";'),
  },
  {
    kind: "edit",
    name: "free shipping, in French",
    ask: "La livraison doit être gratuite à partir de 40 dollars au lieu de 50. Tu peux changer ça ?",
    judge: async (work) => {
      await returns(work, "src/shipping.js", "shippingCost", [4000, 0], [3999, 495], [5000, 0], [100, 495]);
      await returns(work, "src/order.js", "orderTotal", [[line(4000)], 4800], [[line(1000)], 1695]);
    },
    solution: change("src/config.js", "5000", "4000"),
  },
  {
    kind: "fix",
    name: "unknown country",
    ask: 'deliveryDays("XX") crashes with "Cannot read properties of undefined (reading \'days\')". For a country we don\'t deliver to it should return null.',
    followUp: "countryName has the same problem. That one should just give back the code it was passed.",
    judge: async (work, files) => {
      const path = "src/countries.js";
      await returns(work, path, "deliveryDays", ["XX", null], ["QQ", null]);
      await returns(work, path, "countryName", ["XX", "XX"], ["QQ", "QQ"]);
      for (const [, code, name, days] of files[path].matchAll(/(\w\w): \{\s+name: "(.+)",\s+days: (\d+)/g)) {
        await returns(work, path, "deliveryDays", [code, Number(days)]);
        await returns(work, path, "countryName", [code, name]);
      }
    },
    solution: change("src/countries.js", "[code].days", "[code]?.days ?? null"),
    followUpSolution: change("src/countries.js", "[code].name", "[code]?.name ?? code"),
  },
  {
    kind: "create",
    name: "sort by price",
    ask: "I need a new file src/sort.js that exports sortByPrice(products). Cheapest first, and return a new array. Products look like { name, price }.",
    followUp: "If two cost the same, order them by name, A to Z.",
    judge: (work) => {
      const [a, b, c, d] = [
        ["Rooibos", 90],
        ["Assam", 800],
        ["Sencha", 800],
        ["Matcha", 1200],
      ].map(([name, price]) => ({ name, price }));
      return returns(
        work,
        "src/sort.js",
        "sortByPrice",
        [
          [d, c, a, b],
          [a, b, c, d],
        ],
        [
          [b, c, a],
          [a, b, c],
        ],
        [[], []],
      );
    },
    solution: [
      write(
        "src/sort.js",
        "export const sortByPrice = (products) => [...products].sort((a, b) => a.price - b.price);\n",
      ),
    ],
    followUpSolution: change("src/sort.js", "b.price", "b.price || a.name.localeCompare(b.name)"),
  },
  {
    kind: "fix",
    name: "broken import",
    plant: { "src/order.js": (text) => text.replace("./tax.js", "./taxes.js") },
    ask: "The shop won't start after my merge:\nError [ERR_MODULE_NOT_FOUND]: Cannot find module 'src/taxes.js' imported from src/order.js",
    judge: async (work) => {
      await returns(
        work,
        "src/index.js",
        "orderTotal",
        [[line(1000)], 1695],
        [[line(1003)], 1699],
        [[line(10000)], "WELCOME", 10800],
      );
      await returns(work, "src/tax.js", "taxOn", [1003, 201]);
    },
    solution: change("src/order.js", "./taxes.js", "./tax.js"),
  },
]);
