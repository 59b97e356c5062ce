// The sandbox's guards, tried against this test's own page, key and second loopback server.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { call, open, ways } from "./lib/index.mjs";
import { runTools, sample, startBystander } from "./lib/sandbox.mjs";

const preview = (path) => ["preview", { path }];
const click = (selector) => ["navigate", { action: "click", selector }];

for (const from of ways("disk", "localhost")) {
  describe(`from ${from}`, () => {
    let tab, other;
    before(async () => {
      other = await startBystander();
      tab = await open({ from, provider: "openai", settings: { network: "off" } });
      const pages = Object.entries(sample("guards")).map(([path, bytes]) => [
        path,
        new TextDecoder().decode(bytes).replaceAll("http://other", other.url),
      ]);
      await tab.write(Object.fromEntries(pages));
    });
    after(() => other.close());

    test("a frame cannot read the page, its storage or a key, nor speak for another frame", async () => {
      const [, read, run] = await runTools(
        tab,
        preview("guards/peek.html"),
        ["navigate", { action: "text" }],
        // Meanwhile the preview offers the page a port of its own, as this job's frame does, and answers in its name.
        ["run_js", { code: `return [origin, await (async () => indexedDB.open("x"))().catch((e) => e.name)]` }],
      );
      assert.deepEqual(JSON.parse(read), {
        origin: "null",
        document: "SecurityError",
        api: "SecurityError",
        pageStorage: "SecurityError",
        database: [],
        ownStorage: 0,
        command: 'no such call: "configure"',
        outside: "refused",
      });
      assert.equal(run, `=> ["null", "SecurityError"]`);

      const given = await tab.page
        .frameLocator("#preview")
        .locator("html")
        .evaluate(() => window.given);
      assert.match(given, /peek\.html/);
      assert.ok(!given.includes(tab.model.settings("openai").apiKey));
    });

    test("with the network off, nothing reaches a second server", async () => {
      const worker = `await fetch("${other.url}/job").catch(() => {}); importScripts("${other.url}/import");`;
      const [opened, , , moved, job] = await runTools(
        tab,
        preview("guards/reach.html"),
        click("#link"),
        click("#send"),
        click("#leave"),
        ["run_js", { code: worker }],
      );
      assert.match(opened, /\[blocked\] a request to http:\/\/127\.0\.0\.1:\d+: the network setting is off/);
      assert.match(moved, /navigated in a way that the sandbox blocks/);
      assert.match(job, /\[blocked\] a request to/);
      assert.deepEqual(other.visits, []);
    });

    test("under ask, a host is reached only once it is allowed; turning the network off closes the page", async () => {
      await tab.configure({ network: "ask" });
      await tab.type("Look", [call("preview", { path: "guards/reach.html" }), "Done."]);
      await tab.button("ALLOW").waitFor();
      assert.deepEqual(other.visits, []);
      await tab.button("ALLOW").click();
      await tab.done();
      assert.doesNotMatch(tab.model.last.results[0].text, /\[blocked\]/);
      // The same page does arrive by each of these ways, so the test above could have failed.
      const ways = ["/fetch", "/xhr", "/image", "/css", "/socket", "/beacon", "/events", "/worker"];
      while (!ways.every((way) => other.visits.includes(way))) await other.nextVisit();

      await tab.configure({ network: "off" });
      await tab.page.locator("#preview").waitFor({ state: "detached" });
    });
  });
}
