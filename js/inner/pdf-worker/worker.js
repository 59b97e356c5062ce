"use strict";

// Reads one PDF, after js/vendor/pdfjs.mjs, and answers a toolchain.PDF. js/pdf.js is the other end.
(() => {
  /** @param {unknown} error */
  const describe = (error) => (error instanceof Error && error.message) || String(error);

  /** Each box or button of a group carries the whole group's value. @param {any} annotation */
  function readField({ fieldName: name, fieldValue, checkBox, exportValue, radioButton, buttonValue }) {
    if (checkBox) return { name, value: fieldValue === exportValue ? "ticked" : "" };
    if (radioButton && fieldValue !== buttonValue) return { name };
    return { name, value: [fieldValue].flat().join(", ") };
  }

  /** @param {any} file @param {number} number */
  async function readPage(file, number) {
    const page = await file.getPage(number);
    /** @type {{items: {str: string, hasEOL: boolean}[]}} */
    const { items } = await page.getTextContent();
    const fields = (await page.getAnnotations()).map(readField);
    page.cleanup();
    return { text: items.map(({ str, hasEOL }) => str + (hasEOL ? "\n" : "")).join(""), fields };
  }

  /** @param {Uint8Array} data */
  async function read(data) {
    let lacksTables = false;
    /** PDF.js asks here for what it would download. */
    class BinaryDataFactory {
      /** @param {{kind: string}} request */
      async fetch({ kind }) {
        lacksTables ||= kind === "cMapUrl";
        throw new Error("Nothing is downloaded.");
      }
    }
    const options = { data, BinaryDataFactory, useWorkerFetch: false, disableFontFace: true, verbosity: 0 };
    const file = await Reflect.get(globalThis, "pdfjs").getDocument(options).promise;
    const pages = [];
    for (let number = 1; number <= file.numPages; number++) {
      pages.push(await readPage(file, number).catch((error) => ({ damage: describe(error) })));
    }
    return { pages, lacksTables };
  }

  onmessage = async ({ data }) => {
    const pdf = await read(data).catch((error) => ({
      locked: error?.name === "PasswordException",
      damage: describe(error),
    }));
    postMessage({ pdf });
  };
})();
