// Guidance with the real sandbox behind its checks. Its steps are tested in Go, in agent/guidance.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "./lib/index.mjs";
import { terminal } from "./lib/terminal.mjs";

const block = (text) => `\`\`\`js\n${text}\`\`\``;
const sum = (start) => `export function sum(list) {\n  return list.reduce((a, b) => a + b, ${start});\n}\n`;
const SOLVE = block("function solve(sales) {\n  return sales.reduce((total, { price }) => total + price, 0);\n}\n");
const SALES = "Sales\r\n\r\ncity;price\r\nOslo;1.200,5\r\nLima;2\r\n";

test("a guided request runs its example, the tests and the page, and is repaired until they pass", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  await tab.write({
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "index.html":
      '<p></p><script type="module">import { sum } from "./sum.js"; document.body.append(sum([4]));</script>',
    "sum.js": sum(1),
    "sum.test.js":
      'import assert from "node:assert"; import test from "node:test"; import { sum } from "./sum.js";\n' +
      'test("nothing is 0", () => assert.strictEqual(sum([]), 0));\n',
    "sales.csv": SALES,
  });
  const hiddenLine = block("return list.length;\n");
  const turns = ["Kind: edit", "sum.js", block(sum(2)), "3", hiddenLine, `It starts at 2.\n${block(sum(0))}`];
  const done = await tab.send("sum([1, 2]) soll 3 ergeben.", turns);
  assert.equal(await tab.read("sum.js"), sum(0));
  assert.match(tab.model.requests[1].text, /sum\(\[1, 2\]\) gives 4[^]*nothing is 0[^]*1 !== 0/);
  assert.match(tab.model.last.text, /`sum\(\[1, 2\]\)` gives 5, but should give 3/);
  assert.equal(
    done.text,
    "Changed `sum.js`. Checked: it loads; `sum([1, 2])` gives 3; index.html opens without an error; `npm test` passes.",
  );
  assert.equal(await tab.page.innerText("#status-guided"), "guidance on");

  const half = (divisor) => block(`export const half = (n) => n / ${divisor};\n`);
  const described = ["Kind: edit", "half.js", half(3), "half(9) -> 4.5", half(2)];
  assert.match((await tab.send("In half.js, half of 9 is to be 4.5.", described)).text, /`half\(9\)` gives 4.5/);

  const money = (text) => block(`export const money = (n) => ${text};\n`);
  const sampled = ["Kind: edit", "money.js", money('n + " EUR"'), "money(5) -> 5 EUR", money('"EUR " + n')];
  assert.match((await tab.send("Write amounts in money.js, like EUR 5.", sampled)).text, /`money\(5\)` gives "EUR 5"/);

  const mean = "/** The sum by the count. */\nexport const mean = (list) => sum(list) / list.length;\n";
  await tab.send("Create mean.js.", ["Kind: edit", "mean.js", block(mean)]);
  assert.equal(await tab.read("mean.js"), `import { sum } from "./sum.js";\n${mean}`);

  const pages = (round) => `export function pages(count) {\r\n  return Math.${round}(count / 10);\r\n}\r\n`;
  await tab.write({ "pages.js": pages("floor") });
  const found = await tab.send("pages(115) should be 12.", ["Kind: edit", "pages.js", block(pages("floor")), "12"]);
  assert.match(found.text, /`pages\(115\)` gives 12.*trying small changes/);
  assert.equal(await tab.read("pages.js"), pages("ceil"));
  await tab.screenshot("guidance-small-changes");

  await tab.send("What is the total price in sales.csv?", ["Kind: answer", SOLVE, "It is 1202.5."]);
  assert.match(tab.model.last.text, /printed:\n1202.5\n/);
  await tab.screenshot("guidance");
});

test("the page that runs a change is the one that is checked, and a counted number is saved as it is", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  const greeting = (text) => `document.title = "${text}";\n`;
  await tab.write({
    "404.html": "<p>The greeting is missing.</p>",
    "index.html": '<p>Welcome</p><script src="hello.js"></script>',
    "hello.js": greeting("Hi"),
    "sales.csv": SALES,
  });
  const done = await tab.send("The greeting in hello.js is Hey.", ["Kind: edit", "hello.js", block(greeting("Hey"))]);
  assert.equal(done.text, "Changed `hello.js`. Checked: index.html opens without an error.");

  const count = block("function solve(sales) {\n  return sales.length;\n}\n");
  await tab.send("Count sales.csv into count.txt.", ["Kind: edit", count, "200"]);
  assert.equal(await tab.read("count.txt"), "2\n");
});

test("a program that writes the result's file is asked for again, and a converted number is kept", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  await tab.write({ "sales.csv": SALES });
  const writes = block('function solve(sales) {\n  fs.writeFileSync("minutes.txt", sales.length);\n}\n');
  const seconds = block("function solve(sales) {\n  return sales.length * 90;\n}\n");
  const request = "Each row of sales.csv takes 90 seconds. Put the minutes into minutes.txt.";
  const done = await tab.send(request, ["Kind: edit", writes, seconds, "3"]);
  assert.equal(await tab.read("minutes.txt"), "3\n");
  assert.doesNotMatch(done.text, /guess/);
  assert.ok(tab.model.requests.some(({ text }) => text.includes("Put the minutes into the return value.")));
});

test("a follow-up to a saved result is worked out too, and does not repeat the last answer", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  await tab.write({ "sales.csv": SALES });
  const gives = (value) => block(`function solve(sales) {\n  return ${value};\n}\n`);
  await tab.send("Put 100 for each row of sales.csv into sum.txt.", ["Kind: edit", gives("sales.length * 100"), "200"]);
  await tab.send("Make that 300 for each.", ["Kind: edit", gives("sales.length * 300"), "sum.txt", block("600\n")]);
  assert.match(tab.model.last.text, /printed:\n600\n/);
  assert.equal(await tab.read("sum.txt"), "600\n");

  const replies = ["Kind: edit", gives("[600, sales.length]"), gives("sales.length"), "2"];
  await tab.send("Now count the rows of sales.csv into count.txt.", replies);
  assert.equal(await tab.read("count.txt"), "2\n");
});

test("each example in words is tried, and a table of their results is no solution", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  const twice = (body) => `export function twice(n) {\n  return ${body};\n}\n`;
  const wrong = block(twice("n + 2"));
  const table = block(twice("{ 2: 4, 7: 14, [-3]: -6 }[n]"));
  const model = ({ messages }) => {
    const question = JSON.stringify(messages.at(-1));
    if (question.includes("What kind")) return "Kind: edit";
    if (question.includes("Which file")) return "twice.js";
    if (question.includes("What is one call")) return "twice(2) -> 4";
    if (question.includes("works for any input")) return block(twice("n * 2"));
    return question.includes("must give") ? table : wrong;
  };
  const done = await tab.send(
    "Create twice.js with twice(n): 2 gives 4, 7 gives 14 and -3 gives -6.",
    Array(14).fill(model),
  );
  assert.match(done.text, /`twice\(2\)` gives 4; `twice\(7\)` gives 14; `twice\(-3\)` gives -6/);
  assert.equal(await tab.read("twice.js"), twice("n * 2"));
});

test("a result's objects of one field become their values, unless the request has their key", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  await tab.write({ "sales.csv": SALES });
  const cities = block("function solve(sales) {\n  return sales.map(({ city }) => ({ city }));\n}\n");
  await tab.send("Which cities are in sales.csv?", ["Kind: answer", cities, "Two."]);
  assert.match(tab.model.last.text, /printed:\n\["Oslo","Lima"\]/);
  await tab.send("Give the records of sales.csv with only the city.", ["Kind: answer", cities, "Two."]);
  assert.match(tab.model.last.text, /printed:\n\[\{"city":"Oslo"\}/);
});

test("a file that the data refers to is joined, and a follow-up's own function is the one that runs", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  await tab.write({ "trips.csv": "to,km\nP1,4\nP2,9\n", "ports.csv": "id,name\nP1,Oslo\nP2,Lima\n" });
  const solve = "function solve(trips, ports) {\n  return ports.find(({ id }) => id === trips[1].to).name;\n}\n";
  await tab.send("Put the name of the last port in trips.csv into a.txt.", ["Kind: edit", block(solve), "Lima"]);
  assert.match(tab.model.last.text, /printed:\nLima\n/);
  const both = block(`${solve}\nfunction distance(trips) {\n  return trips[0].km + trips[1].km;\n}\n`);
  await tab.send("Put the sum of km in trips.csv into b.txt.", ["Kind: edit", both, "13"]);
  assert.match(tab.model.last.text, /printed:\n13\n/);
});

test("a new test that fails is written from the model's calls and what they give, in the project's form", async () => {
  const same = "export function same(a, b) {\n  if (a !== b) throw new Error(`${a} is not ${b}`);\n}\n";
  const forms = [
    ['import test from "node:test";\n\ntest("one", () => {});\n', "  assert.deepEqual(sum([1, 2]), 3);"],
    ['import { same } from "./same.js";\n\nsame(1, 1);\n', "\nsame(sum([1, 2]), 3);"],
  ];
  for (const [sibling, line] of forms) {
    const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
    await tab.write({
      "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
      "sum.js": sum(0),
      "test/one.test.js": sibling,
      "test/same.js": same,
    });
    const jest = block('import { sum } from "../sum.js";\n\nit("adds", () => expect(sum([1, 2])).toBe(4));\n');
    const turns = ["Kind: edit", "test/sum.test.js", "No", jest, "expect(sum([1, 2])).toBe(4);"];
    const done = await tab.send("Test sum() in test/sum.test.js.", turns);
    assert.ok((await tab.read("test/sum.test.js")).includes(line));
    assert.match(done.text, /`npm test` passes\. The test expects what `sum` gives now/);
    assert.equal(await tab.read("sum.js"), sum(0));
    await tab.screenshot("guidance-recorded-test");
  }
});

test("a test that asserts outside any test() is followed to its line and to the code that it runs", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on" } });
  const sorted = (list) => `export function sorted(list) {\n  return ${list}.sort((a, b) => a - b);\n}\n`;
  await tab.write({
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "same.js": "export function same(a, b) {\n  if (a !== b) throw new Error(`${a} is not ${b}`);\n}\n",
    "sorted.js": sorted("list"),
    "page.js": "const list = [];\n",
    "sorted.test.js":
      'import { same } from "./same.js";\nimport { sorted } from "./sorted.js";\n' +
      "const list = [2, 1];\nsame(sorted(list)[0], 1);\nsame(list[0], 2);\n",
  });
  const done = await tab.send("A test fails.", ["Kind: edit", "sorted.js", block(sorted("list"))]);
  assert.match(tab.model.last.text, /same\(list\[0\], 2\);\n✖ sorted.test.js/);
  assert.doesNotMatch(tab.model.last.text, /const list = \[\];/);
  assert.match(done.text, /`npm test` passes/);
  assert.equal(await tab.read("sorted.js"), sorted("list.slice()"));
});

test("failing tests of several modules are mended one after another", async () => {
  const tab = await open({ provider: "llamacpp", settings: { guidance: "on", guidanceWithout: "mutate" } });
  const module = (name, value) => `export function ${name}() {\n  return ${value};\n}\n`;
  const testOf = (name) =>
    `import test from "node:test";\nimport assert from "node:assert";\nimport { ${name} } from "./${name}.js";\n` +
    `test("${name}", () => {\n  assert.equal(${name}(), 7);\n});\n`;
  await tab.write({
    "days.js": module("days", 6),
    "days.test.js": testOf("days"),
    "seas.js": module("seas", 5),
    "seas.test.js": testOf("seas"),
  });
  const replies = ["Kind: edit", "days.js", block(module("days", 7)), "seas.js", block(module("seas", 7))];
  const done = await tab.send("Make the tests pass.", replies);
  assert.equal(done.text, "Changed `days.js`, `seas.js`. Checked: it loads; `node --test` passes.");
  await tab.send("/undo");
  assert.deepEqual([await tab.read("days.js"), await tab.read("seas.js")], [module("days", 6), module("seas", 5)]);
});

test("the terminal answers from data with a program", async (t) => {
  const term = await terminal(t);
  term.model.script(["Kind: edit", block(SALES), "Kind: answer", SOLVE, "It is 1202.5."]);
  await term.start(["new", "s"]).ended;
  writeFileSync(join(term.home, "settings.json"), '{"guidance": "on"}');
  await term.start(["chat", "--session", "s", "Create sales.csv."]).ended;
  const { out } = await term.start(["chat", "--session", "s", "What is the total price in sales.csv?"]).ended;
  assert.equal(out, "It is 1202.5.\n");
  assert.match(term.model.last.text, /printed:\n1202.5\n/);
});
