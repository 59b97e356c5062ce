// Jobs on a package with tests.
import assert from "node:assert/strict";
import { change, insert } from "../jobs/steps.mjs";
import { onProject, returns } from "../projects/project.mjs";

const SENCHA = { sku: "sencha", price: 800, quantity: 2 };
const ASSAM = { sku: "assam", price: 1000, quantity: 1 };

export const SHOP = onProject("shop", [
  {
    kind: "fix",
    name: "search",
    ask: 'Customers who search for "earl" do not find the product "Earl Grey". The product search should ignore case.',
    followUp: "Good. It should also ignore spaces before and after what they typed.",
    judge: async (work) => {
      const [earl, green] = [{ name: "Earl Grey" }, { name: "green tea" }];
      const finds = (query, ...found) => [[earl, green], query, found];
      const cases = [finds("earl", earl), finds("TEA", green), finds("  Earl g ", earl), finds("mint")];
      await returns(work, "src/search.js", "findProducts", ...cases);
    },
    solution: change("src/search.js", ".includes(query)", ".toLowerCase().includes(query.toLowerCase())"),
    followUpSolution: change("src/search.js", "query.to", "query.trim().to"),
  },
  {
    kind: "rename",
    name: "three files",
    renamed: "fmt",
    ask: "fmt is a poor name. Rename that function to formatPrice everywhere.",
    judge: async (work) => {
      await returns(work, "src/money.js", "formatPrice", [1250, "$12.50"]);
      await returns(work, "src/receipt.js", "receipt", [[SENCHA], "2 x sencha $16.00"]);
      await returns(work, "src/label.js", "priceLabel", [{ name: "Assam", price: 1000 }, "Assam: $10.00"]);
      assert.ok(!(await work.exports("src/money.js")).includes("fmt"), "fmt is still exported");
    },
    solution: ["money", "receipt", "label"].flatMap((name) => change(`src/${name}.js`, "fmt", "formatPrice")),
  },
  {
    kind: "feature",
    name: "coupon",
    ask: "Add a coupon SUMMER that gives 15 percent off.",
    followUp: "People type it as summer or Summer. Make all the codes work in any case. An order may have no code.",
    judge: async (work) => {
      const cases = Object.entries({ SUMMER: 850, summer: 850, Welcome: 900, STAFF: 700, other: 1000 });
      await returns(work, "src/coupons.js", "applyCoupon", ...cases.map(([code, cents]) => [1000, code, cents]));
      await returns(work, "src/order.js", "orderTotal", [[ASSAM], 1695]);
    },
    solution: insert("src/coupons.js", "  STAFF", "  SUMMER: 15,"),
    followUpSolution: change("src/coupons.js", "[code]", "[code?.toUpperCase()]"),
  },
  {
    kind: "edit",
    name: "release",
    ask: "Shipping should be free from $75 instead of $50.",
    followUp: "Now set the version in package.json to 1.5.0, and add a 1.5.0 entry about that change to CHANGELOG.md.",
    judge: async (work, files) => {
      await returns(work, "src/shipping.js", "shippingCost", [7499, 495], [7500, 0]);
      const expected = { ...JSON.parse(files["package.json"]), version: "1.5.0" };
      assert.deepEqual(JSON.parse(work.text("package.json")), expected);
      const log = work.text("CHANGELOG.md");
      for (const part of [/1\.5\.0[^#]*shipping/i, /1\.4\.2\s+- Round tax/, /1\.4\.1\s+- Add/]) assert.match(log, part);
    },
    solution: change("src/config.js", "5000", "7500"),
    followUpSolution: [
      ...change("package.json", "1.4.2", "1.5.0"),
      ...insert("CHANGELOG.md", "## 1.4.2", "## 1.5.0\n\n- Shipping is free from 75 dollars.\n"),
    ],
  },
]);
