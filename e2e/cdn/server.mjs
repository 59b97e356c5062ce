// A stand-in for jsDelivr on loopback: the real packages of this folder's node_modules, in the CDN's layout.
import { existsSync } from "node:fs";
import { readFile, readdir, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, relative, sep } from "node:path";

const modules = join(import.meta.dirname, "node_modules");
const types = { ".js": "text/javascript", ".mjs": "text/javascript", ".json": "application/json", ".css": "text/css" };
const route = /^\/(npm|v1\/packages\/npm)\/((?:@[^/]+\/)?[^/@]+)(?:@([^/]+))?(\/.*)?$/;

async function listing(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const describe = async (path) => ({
    name: "/" + relative(folder, path).replaceAll(sep, "/"),
    size: (await stat(path)).size,
  });
  return Promise.all(paths.sort().map(describe));
}

/** Like a plain file server, it knows a package by its name or its exact version, and no ranges. Throws for a 404. */
async function answer(pathname) {
  const [, api, name, asked, file = ""] = route.exec(decodeURIComponent(pathname));
  const folder = join(modules, name);
  const { version } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  if ((asked && asked !== version) || !join(folder, file).startsWith(modules + sep)) throw new Error("not here");
  if (api === "npm") return [types[extname(file)] ?? "text/plain", await readFile(join(folder, file))];
  const data = asked
    ? { version, files: await listing(folder) }
    : { tags: { latest: version }, versions: [{ version }] };
  return [types[".json"], JSON.stringify({ type: "npm", name, ...data })];
}

/** Starts the server. Spread `settings` into `buttercup.configure`; `requests` lists the paths asked for. */
export async function startCdn() {
  if (!existsSync(modules)) throw new Error("the test packages are missing: run `npm ci` in e2e/cdn");
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://cdn");
    requests.push(pathname);
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("cache-control", "no-store"); // so that only ButterCup's own cache can make a test pass offline
    try {
      const [type, body] = await answer(pathname);
      response.writeHead(200, { "content-type": type }).end(body);
    } catch {
      response.writeHead(404).end("not found");
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    requests,
    settings: { cdnUrl: `${origin}/npm`, cdnDataUrl: `${origin}/v1` },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
