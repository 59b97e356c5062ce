// What the tests of the sandbox share: sample files, a look at a screenshot, and a second server that counts visitors.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { ROOT } from "./browser.mjs";
import { call } from "./model.mjs";

/** The files of e2e/testdata/<name>, under <name>/. */
export function sample(name) {
  const root = join(ROOT, "e2e/testdata");
  const files = readdirSync(join(root, name), { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), new Uint8Array(readFileSync(path))]));
}

/** Has the model make these calls, each [name, args], in one reply. Resolves to the text of each result. */
export async function runTools(tab, ...calls) {
  let results;
  const turn = { calls: calls.flatMap(([name, args = {}]) => call(name, args).calls) };
  const { text } = await tab.send("Go on.", [turn, (request) => (({ results } = request), "Done.")]);
  assert.ok(results, text);
  return results.map((result) => result.text);
}

/** Takes a screenshot with the tool, and keeps it as e2e/output/<name>.png. Gives its size, and the colour at each point. */
export async function look(tab, name, ...points) {
  const { text, images } = await tab.runTool("screenshot", {});
  assert.equal(images.length, 1, text);
  const bytes = new Uint8Array(images[0].bytes);
  mkdirSync(join(ROOT, "e2e/output"), { recursive: true });
  writeFileSync(join(ROOT, "e2e/output", `${name}.png`), bytes);
  const read = async ([bytes, points]) => {
    const bitmap = await createImageBitmap(new Blob([bytes]));
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    pen.drawImage(bitmap, 0, 0);
    const colours = points.map(([x, y]) => new Uint8Array(pen.getImageData(x, y, 1, 1).data.buffer, 0, 3).toHex());
    return { size: [bitmap.width, bitmap.height], colours };
  };
  return { text, ...(await tab.page.evaluate(read, [bytes, points])) };
}

/** A loopback server that admits every origin. `visits` lists the paths asked for. */
export async function startBystander() {
  const visits = [];
  const note = (url) => (visits.push(url), server.emit("visit"));
  const server = createServer(({ url }, response) => {
    note(url);
    response.writeHead(200, { "access-control-allow-origin": "*" }).end("hello");
  });
  server.on("upgrade", ({ url }, socket) => (note(url), socket.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    visits,
    nextVisit: () => once(server, "visit", { signal: AbortSignal.timeout(60_000) }),
    close: () => server.close().closeAllConnections(),
  };
}
