// What a test file imports. Whatever its tests opened is closed when they end.
import { after } from "node:test";
import { closeAll } from "./browser.mjs";

export * from "./browser.mjs";
export * from "./model.mjs";

after(closeAll);
