// `make run`: serves the page's own files to this computer alone.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { main, ROOT } from "./command.mjs";

/** @type {Record<string, string>} */
export const MEDIA_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

/** No part of a path may start with a dot, so none leaves these folders. */
const PAGE_FILE = /^\/(index\.html|(css|js|build|updates)(\/\w[\w.-]*)+)$/;

/**
 * @param {string} root
 * @param {number} port 0 takes a free one
 * @returns {Promise<{url: string, close: () => void}>}
 */
export async function serve(root, port) {
  const server = createServer(async (request, response) => {
    const path = (request.url ?? "").split("?")[0].replace(/^\/$/, "/index.html");
    const type = PAGE_FILE.test(path) && MEDIA_TYPES[extname(path)];
    const body = type && (await readFile(join(root, path)).catch(() => null));
    if (!body) return void response.writeHead(404).end("Not found\n");
    response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-cache" }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause) => {
    if (cause.code !== "EADDRINUSE") throw cause;
    throw new Error(`Port ${port} is in use. Stop what uses it, or choose another: make run PORT=${port + 1}`, {
      cause,
    });
  });
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://localhost:${address.port}`, close: () => server.close().closeAllConnections() };
}

await main(import.meta.url, async () => {
  const { url } = await serve(ROOT, Number(process.argv[2]));
  console.log(`ButterCup is at ${url} (Ctrl+C stops it)`);
});
