// The peer, pi, bundled into a page.
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../../../scripts/command.mjs";
import { installPackages } from "../../../scripts/install.mjs";
import { servePage } from "../../lib/browser.mjs";
import { openPage } from "./chromium.mjs";

export const PEER = "pi, which neither saves nor draws,";

installPackages(join(ROOT, "e2e/bench"));
const { outputFiles } = await build({
  entryPoints: [join(ROOT, "e2e/bench/lib/peer-page.mjs")],
  bundle: true,
  minify: true,
  write: false,
  external: ["node:*", "@mistralai/*"], // loaded on demand, and never here
  logLevel: "error",
});

export async function openPeer(browser) {
  return openPage(
    browser,
    await servePage(`<!doctype html><meta charset="utf-8"><script>${outputFiles[0].text}</script>`),
  );
}

/**
 * Runs wherever a contender calls fetch. It hands over each body in reads of 4 KB, as a network would: on one huge
 * read pi is many times slower, which would flatter us. `trips` gathers when each request left and was answered.
 */
export function meterFetch() {
  const plain = self.fetch;
  self.trips = [];
  self.fetch = async (...request) => {
    const left = performance.now();
    const response = await plain(...request);
    self.trips.push({ left, answered: performance.now() });
    const reader = response.body.getReader();
    let rest = new Uint8Array();
    const body = new ReadableStream({
      async pull(controller) {
        if (!rest.length && !(rest = (await reader.read()).value)) return controller.close();
        controller.enqueue(rest.subarray(0, 4096));
        rest = rest.subarray(4096);
      },
    });
    return new Response(body, response);
  };
}
