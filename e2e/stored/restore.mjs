// Puts the fixtures of e2e/testdata/stored back where a user would have them.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

/** The address of the model in every fixture. No such host exists; the tests answer for it. */
export const MODEL_URL = "https://models.test";
/** A site that the user has allowed. */
export const SITE_URL = "https://docs.test";

/** The path of a fixture, such as "90acd07/backup.zip". */
export const fixture = (name) => fileURLToPath(new URL(`../testdata/stored/${name}`, import.meta.url));

export function readFixture(name) {
  const data = readFileSync(fixture(name));
  return JSON.parse(name.endsWith(".gz") ? gunzipSync(data) : data);
}

/** Has a browser context send what is meant for MODEL_URL to a scripted model, and answer for SITE_URL. */
export async function routeModel(context, model) {
  await context.route(`${SITE_URL}/**`, (route) =>
    route.fulfill({ body: "A page.", headers: { "Access-Control-Allow-Origin": "*" } }),
  );
  await context.route(
    `${MODEL_URL}/**`,
    (route) =>
      route
        .fetch({ url: route.request().url().replace(MODEL_URL, model.url) })
        .then((response) => route.fulfill({ response }))
        .catch(() => {}), // the page has gone
  );
}

/** Runs on the page's origin, and uses none of the page's code, which may have changed since. */
export async function writeStores({ local, database }) {
  localStorage.clear();
  Object.assign(localStorage, local);
  await new Promise((onsuccess) => Object.assign(indexedDB.deleteDatabase("bc:store"), { onsuccess }));
  if (!database) return;
  const request = indexedDB.open("bc:store", 1);
  request.onupgradeneeded = () => {
    const [meta, objects] = ["meta", "objects", "cache"].map((name) => request.result.createObjectStore(name));
    meta.put(database.meta.root, "root");
    for (const [id, bytes] of Object.entries(database.objects)) objects.put(Uint8Array.fromBase64(bytes), id);
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}

/** The reverse of writeStores. It leaves out the filler and the owner's mark. */
export async function readStores() {
  const local = Object.fromEntries(Object.entries(localStorage).filter(([key]) => key !== "bc:reserve"));
  if (!(await indexedDB?.databases())?.length) return { local };
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const db = await result(indexedDB.open("bc:store"));
  const table = (name) => db.transaction(name).objectStore(name);
  const [root, ids, all] = await Promise.all(
    [table("meta").get("root"), table("objects").getAllKeys(), table("objects").getAll()].map(result),
  );
  db.close();
  const objects = Object.fromEntries(ids.map((id, i) => [id, all[i].toBase64()]));
  return { local, database: { meta: { root }, objects } };
}

/** Runs a function on the origin of the page at `url`, without starting ButterCup. */
export async function onOrigin(page, url, work, argument) {
  await page.goto(`${url}css/theme.css`);
  return page.evaluate(work, argument);
}

/** Changes the model's address in the records of a home that hold one. */
export function readdress(home, from, to) {
  for (const name of readdirSync(home, { recursive: true })) {
    if (!/choice\.json$|inbox.*\.json$/.test(name)) continue;
    writeFileSync(join(home, name), readFileSync(join(home, name), "utf8").replaceAll(from, to));
  }
}

/** Unpacks a home for a terminal, with the permissions and the times that its files had. */
export function restoreHome(term, archive) {
  mkdirSync(term.home, { recursive: true });
  execFileSync("tar", ["-xzpf", archive, "--no-same-owner", "--warning=no-timestamp", "-C", term.home]);
  readdress(term.home, MODEL_URL, term.model.url);
}
