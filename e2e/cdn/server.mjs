// A stand-in for jsDelivr on loopback: the real packages of this folder's node_modules, or any that is
// published, in the CDN's layout.
import { existsSync } from "node:fs";
import { readFile, readdir, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import semver from "semver";
import { fetchPackage, fetchReleases } from "./published.mjs";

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
  const own = paths.filter((path) => !path.startsWith(join(folder, "node_modules", sep)));
  return Promise.all(own.sort().map(describe));
}

/** The installed package, if it fits the range. A plain file server knows no ranges. */
async function installed(name, asked, { plain }) {
  const folder = join(modules, name);
  const { version } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const fits = !asked || asked === version || (!plain && (asked === "latest" || semver.satisfies(version, asked)));
  if (!fits) throw new Error("not here");
  return { folder, version };
}

const sizes = new Map();
/** Resolves to a package's size in MB. */
function sizeOf(folder) {
  const add = (files) => files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
  if (!sizes.has(folder)) sizes.set(folder, listing(folder).then(add));
  return sizes.get(folder);
}

/** Resolves to a status, a type and a body. Throws for a 404. */
async function answer(pathname, options) {
  const [, api, name, asked, file = ""] = route.exec(decodeURIComponent(pathname));
  const json = (status, data) => [status, types[".json"], JSON.stringify(data)];
  if (api !== "npm" && options.plain) throw new Error("no data API");
  const { folder, version } = await (options.published ? fetchPackage(name, asked) : installed(name, asked, options));
  if (!(join(folder, file) + sep).startsWith(folder + sep)) throw new Error("outside the package");
  if (api !== "npm" && !asked) {
    const only = { tags: { latest: version }, versions: [{ version }] };
    return json(200, { type: "npm", name, ...(options.published ? await fetchReleases(name) : only) });
  }
  if (options.limitMb && (await sizeOf(folder)) > options.limitMb) {
    const message = `Package size exceeded the configured limit of ${options.limitMb} MB.`;
    return api === "npm" ? [403, "text/plain", message] : json(403, { status: 403, message });
  }
  if (api === "npm") return [200, types[extname(file)] ?? "text/plain", await readFile(join(folder, file))];
  if (asked !== version) throw new Error("the data API lists exact versions only");
  return json(200, { type: "npm", name, version, files: await listing(folder) });
}

/**
 * Starts the server. Spread `settings` into `buttercup.configure`; `requests` lists the paths asked for.
 * @param {object} [options] They are read at each request, so a test may change them.
 * @param {number} [options.delay] Milliseconds before each answer.
 * @param {boolean} [options.published] Serve any published package and version, fetched with npm.
 * @param {boolean} [options.plain] Be a plain file server: no ranges, and no data API.
 * @param {number} [options.limitMb] Refuse a larger package with jsDelivr's 403.
 */
export async function startCdn(options = {}) {
  if (!existsSync(modules)) throw new Error("the test packages are missing: run `npm ci` in e2e/cdn");
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://cdn");
    requests.push(pathname);
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("cache-control", "no-store"); // so that only ButterCup's own cache can make a test pass offline
    if (options.delay) await sleep(options.delay);
    try {
      const [status, type, body] = await answer(pathname, options);
      response.writeHead(status, { "content-type": type }).end(body);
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
