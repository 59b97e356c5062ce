"use strict";

/** Hands the user a file. The core asks for it with the page call "download". */
App.Download = {
  /** @param {string} filename @param {string} mediaType @param {Uint8Array[]} parts */
  offer(filename, mediaType, parts) {
    // The browser gives no sign of having read the blob, so it is kept for a generous while.
    const KEPT_MS = 60_000;
    const href = URL.createObjectURL(new Blob(/** @type {BlobPart[]} */ (parts), { type: mediaType }));
    App.Dom.make("a", { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  },
};

App.Bridge.provide("download", ({ filename, mediaType }, { blobs }) => App.Download.offer(filename, mediaType, blobs));
