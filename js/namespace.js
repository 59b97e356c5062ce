"use strict";
/* exported App */

/**
 * The page's one namespace. Each script adds at most one member to it. A script takes those that are listed
 * before it with `const { Dom } = App`, and calls a later one as `App.Viewer`. `make lint` checks the order.
 */
const App = {};

/** Set by build/manifest.js: each asset's script, or "" if it is inside this page. @type {Record<string, string> | undefined} */
App.built = undefined;

/** Set by build/manifest.js: the SHA-256 of the unpacked core, in hexadecimal. */
App.coreHash = "";

/** Replaced by js/vendor/editor.mjs. @type {CreateCodeEditor} */
App.createCodeEditor = () => {
  throw new Error("the editor is not loaded");
};

/** Replaced by js/vendor/editor.mjs. @type {ColourCode} */
App.colourCode = async () => {};
