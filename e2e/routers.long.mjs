// Published routers and IndexedDB libraries, unchanged, in a preview.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startCdn } from "./cdn/server.mjs";
import { open } from "./lib/index.mjs";
import { runTools } from "./lib/sandbox.mjs";

const go = (action, more) => ["navigate", { action, ...more }];
const project = (name, dependencies, main) => ({
  [`${name}/index.html`]: `<div id="root"></div><script type="module" src="/src/main.jsx"></script>`,
  [`${name}/package.json`]: JSON.stringify({ dependencies }),
  [`${name}/src/main.jsx`]: main,
});

const react = (app) => [
  { react: "19.3.1", "react-dom": "19.3.1", "react-router": "7.18.8" },
  `import { createRoot } from "react-dom/client";
  import * as R from "react-router";
  const Home = () => <p>Home page <R.Link to="/users/7?tab=posts">Visit</R.Link></p>;
  const User = () => <p>User {R.useParams().id} {R.useSearchParams()[0].get("tab")}</p>;
  const routes = <><R.Route path="/" element={<Home />} /><R.Route path="/users/:id" element={<User />} /></>;
  createRoot(document.getElementById("root")).render(${app});`,
];
const vue = (history) => [
  { vue: "3.5.48", "vue-router": "5.7.7" },
  `import { createApp, h } from "vue";
  import * as R from "vue-router";
  const Home = { render: () => h("p", ["Home page ", h(R.RouterLink, { to: "/users/7?tab=posts" }, () => "Visit")]) };
  const User = { render: ({ $route }) => h("p", ["User", $route.params.id, $route.query.tab].join(" ")) };
  const routes = [{ path: "/", component: Home }, { path: "/users/:id", component: User }];
  createApp({ render: () => h(R.RouterView) }).use(R.createRouter({ history: R.${history}, routes })).mount("#root");`,
];
const ROUTERS = {
  BrowserRouter: react("<R.BrowserRouter><R.Routes>{routes}</R.Routes></R.BrowserRouter>"),
  createBrowserRouter: react("<R.RouterProvider router={R.createBrowserRouter(R.createRoutesFromElements(routes))} />"),
  HashRouter: react("<R.HashRouter><R.Routes>{routes}</R.Routes></R.HashRouter>"),
  createWebHistory: vue("createWebHistory()"),
  createWebHistoryWithBase: vue("createWebHistory(import.meta.env.BASE_URL)"),
  createWebHashHistory: vue("createWebHashHistory()"),
};

let cdn, tab;
before(async () => {
  cdn = await startCdn({ published: true });
  tab = await open({ provider: "anthropic", model: { window: 1_000_000 }, settings: cdn.settings });
});
after(() => cdn.close());

for (const [name, app] of Object.entries(ROUTERS)) {
  test(`${name} starts at /, follows a link, goes back and keeps its route over a reload`, async () => {
    await tab.write(project(name, ...app));
    const visit = go("click", { selector: "text=Visit" });
    const [opened, visited, back, , reloaded, backAgain] = await runTools(
      tab,
      ...[["preview", { path: name }], visit, go("back"), visit, go("reload"), go("back")],
    );
    assert.match(opened, /No errors\.[^]*Text: Home page/);
    assert.match(visited, /\/users\/7\?tab=posts[^]*User 7 posts/);
    assert.match(back, /Home page/);
    assert.match(reloaded, /Text: User 7 posts/);
    assert.match(backAgain, /Text: Home page/);
    assert.doesNotMatch([visited, back, reloaded, backAgain].join("\n"), /\[(error|uncaught|missing)\]/);
  });
}

test("Dexie and idb-keyval keep their data over a reload", async () => {
  const main = `import Dexie from "dexie";
    import { get, update } from "idb-keyval";
    const db = new Dexie("garden");
    db.version(1).stores({ plants: "++id, name" });
    await db.transaction("rw", db.plants, async () => db.plants.add({ name: "Clover" + (await db.plants.count()) }));
    await update("visits", (n = 0) => n + 1);
    root.textContent = (await db.plants.where("name").startsWith("Cl").keys()) + " " + (await get("visits"));`;
  await tab.write(project("stores", { dexie: "4.4.7", "idb-keyval": "6.3.0" }, main));
  const [first, second] = await runTools(tab, ["preview", { path: "stores" }], go("reload"));
  assert.match(first, /No errors\.\nText: Clover0 1/);
  assert.match(second, /Text: Clover0,Clover1 2/);
});
