// Builds ButterCup as one file, docs/index.html, that works alone: from disk, or from any path of any site.
// The files that it writes beside it make a site installable.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { main, ROOT } from "./scripts/command.mjs";
import { fold } from "./scripts/fold.mjs";
import { installable } from "./scripts/installable.mjs";
import { pack, replaceFile } from "./scripts/pack.mjs";

/** Every visitor waits for the core, so its gzipped size is held to this many bytes. */
const CORE_LIMIT = 3_400_000;
/** The whole page is one download, and one file to pass on. */
const PAGE_LIMIT = 20_000_000;

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

await main(import.meta.url, async () => {
  const core = (await pack(ROOT)).find(({ name }) => name === "core");
  if (!core) throw new Error("There is no core to build in wasm/cmd/core.");
  if (core.size > CORE_LIMIT) {
    throw new Error(`The core is ${megabytes(core.size)} gzipped, and the limit is ${megabytes(CORE_LIMIT)}.`);
  }
  const site = installable(ROOT, await fold(ROOT));
  const page = site["index.html"];
  if (Buffer.byteLength(page) > PAGE_LIMIT) {
    throw new Error(`The page is ${megabytes(Buffer.byteLength(page))}, and the limit is ${megabytes(PAGE_LIMIT)}.`);
  }
  mkdirSync(join(ROOT, "docs"), { recursive: true });
  for (const [name, text] of Object.entries(site)) replaceFile(join(ROOT, "docs", name), text);
  replaceFile(join(ROOT, "docs/.nojekyll"), "");
  console.log(`docs/index.html: ${megabytes(Buffer.byteLength(page))}; the core is ${megabytes(core.size)} gzipped`);
});
