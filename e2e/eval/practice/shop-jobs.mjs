// Jobs on a package with tests.
import assert from "node:assert/strict";
import { change, insert, write } from "../jobs/steps.mjs";
import { onProject, returns, sameText } from "../projects/project.mjs";

const SENCHA = { sku: "sencha", price: 800, quantity: 2 };
const ASSAM = { sku: "assam", price: 1000, quantity: 1 };

export const SHOP_JOBS = onProject("shop", [
  {
    kind: "fix",
    name: "failing test",
    plant: { "src/paging.js": (text) => text.replace("Math.ceil", "Math.floor") },
    ask: "npm test fails since this morning. Please fix the code, the tests are right.",
    judge: async (work) => {
      await returns(work, "src/paging.js", "pageCount", [[1, 2, 3], 2, 2], [[1, 2, 3, 4], 2, 2], [[1], 5, 1]);
      await returns(work, "src/paging.js", "pageOf", [[1, 2, 3], 2, 2, [3]]);
    },
    solution: change("src/paging.js", "Math.floor", "Math.ceil"),
  },
  {
    kind: "feature",
    name: "remove from cart",
    ask: "Add a function removeItem(cart, sku) to src/cart.js. It returns a new cart without that product.",
    followUp: "Export it from src/index.js too.",
    judge: async (work) => {
      for (const path of ["src/cart.js", "src/index.js"]) {
        await returns(work, path, "removeItem", [[SENCHA, ASSAM], "sencha", [ASSAM]], [[ASSAM], "mint", [ASSAM]]);
      }
      await returns(work, "src/index.js", "subtotal", [[SENCHA, ASSAM], 2600]);
      await returns(work, "src/index.js", "addItem", [[ASSAM], ASSAM, [{ ...ASSAM, quantity: 2 }]]);
      await returns(work, "src/index.js", "orderTotal", [[ASSAM], 1695]);
    },
    solution: insert(
      "src/cart.js",
      "export function subtotal",
      "export const removeItem = (cart, sku) => cart.filter((line) => line.sku !== sku);",
    ),
    followUpSolution: change("src/index.js", "addItem,", "addItem, removeItem,"),
  },
  {
    kind: "edit",
    name: "long file",
    ask: "Parcels to Norway now take 9 days. Update src/countries.js.",
    judge: (work, files) =>
      sameText(work, "src/countries.js", files["src/countries.js"].replace(/(?<="Norway",\s+days: )6/, "9")),
    solution: change("src/countries.js", '"Norway",\n    days: 6', '"Norway",\n    days: 9'),
  },
  {
    kind: "fix",
    name: "stock, in German",
    ask: "reserve() lässt den Bestand negativ werden. Wenn nicht genug auf Lager ist, soll die Funktion einen Error mit dem Text „out of stock“ werfen.",
    judge: async (work) => {
      await returns(work, "src/stock.js", "reserve", [{ a: 3, b: 1 }, "a", 3, { a: 0, b: 1 }]);
      await assert.rejects(work.call("src/stock.js", "reserve", { a: 3 }, "a", 4), /out of stock/);
    },
    solution: insert("src/stock.js", "  return { ...", '  if (stock[sku] < quantity) throw new Error("out of stock");'),
  },
  {
    kind: "create",
    name: "module on another",
    ask: "Create src/points.js with a function loyaltyPoints(cart): one point for each full 100 cents of the cart's subtotal. Use the subtotal function that we already have.",
    judge: async (work) => {
      await returns(work, "src/points.js", "loyaltyPoints", [[SENCHA], 16], [[{ ...ASSAM, price: 299 }], 2], [[], 0]);
      assert.match(work.text("src/points.js"), /import[^;]*subtotal/);
    },
    solution: [
      write(
        "src/points.js",
        'import { subtotal } from "./cart.js";\nexport const loyaltyPoints = (cart) => Math.floor(subtotal(cart) / 100);\n',
      ),
    ],
  },
]);
