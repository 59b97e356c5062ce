"use strict";

// The page call "download": hands the user a file that the core has made.
Bridge.provide(
  "download",
  (/** @type {{filename: string, mediaType: string}} */ { filename, mediaType }, { blobs }) => {
    // The browser gives no sign of having read the blob, so it is kept for a generous while.
    const KEPT_MS = 60_000;
    const href = URL.createObjectURL(new Blob(/** @type {BlobPart[]} */ (blobs), { type: mediaType }));
    Dom.make("a", { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  },
);
