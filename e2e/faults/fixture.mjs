// Does some work in the page and prints both of its stores, as a fixture for e2e/format.test.mjs.
// Run it once for each new format, into e2e/testdata/stored/. Never write a fixture again: it stands for users' data.
import { closeAll, open } from "../lib/browser.mjs";
import { call } from "../lib/model.mjs";
import { png } from "../lib/media.mjs";

async function dump() {
  const ids = await App.DatabasePlace.list();
  const objects = (await App.DatabasePlace.read(ids)).map((bytes, i) => [ids[i], bytes.toBase64()]);
  return {
    local: Object.fromEntries(Object.entries(localStorage).filter(([key]) => key !== "bc:reserve")),
    database: { meta: { root: await App.DatabasePlace.root() }, objects: Object.fromEntries(objects) },
  };
}

const tab = await open({ provider: "anthropic" });
await tab.write({
  "notes/é.txt": "héllo\r\n",
  "long.txt": "A line that deflates.\n".repeat(500),
  "raw.bin": new Uint8Array([0, 255, 128]),
  ...Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`many/${n}.txt`, `${n % 2}`])),
});
const steps = Array.from({ length: 9 }, (_, n) => call("write", { path: "count.txt", content: `${n}`, append: true }));
await tab.send("Count to eight", [{ reasoning: "Nine digits.", ...steps[0] }, ...steps.slice(1), "**Counted.**"]);
await tab.send("/compact", ["The digits were written."]);
tab.model.script(["A grey square."]);
await tab.page.evaluate(
  (picture) => App.Bridge.command("send", { line: "What is this?" }, [Uint8Array.fromBase64(picture)]),
  png(8, 8).toString("base64"),
);
await tab.send("Tidy up", [call("delete", { path: "long.txt" }), "Deleted."]);
await tab.send("/undo");
await tab.send("/workspace new second");
await tab.write({ "other.txt": "elsewhere" });
await tab.send("/workspace switch main");
// An address that no browser resolves, so that opening the fixture contacts nothing.
const settings = { baseUrl: "https://models.test", apiKey: "not-a-real-key", maxSteps: 77, theme: "dark" };
await tab.page.evaluate((all) => App.Bridge.command("set", all), settings);
console.log(JSON.stringify(await tab.page.evaluate(dump), null, 1));
await closeAll();
