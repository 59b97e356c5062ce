"use strict";

// Tells the core what only the page knows of why a server may be out of reach.
(() => {
  const { Bridge } = App;

  Bridge.provide("probe", async (/** @type {{localServer: string}} */ { localServer }, { signal }) => {
    if (localServer && location.protocol === "https:")
      await fetch(localServer, { mode: "no-cors", signal }).catch(() => {});
    return {
      value: {
        origin: location.protocol === "file:" ? "null" : location.origin,
        userAgent: navigator.userAgent,
        localNetwork: await localNetwork(),
      },
    };
  });

  /** The permission to reach local servers, under whichever name this browser knows it. */
  async function localNetwork() {
    for (const name of ["loopback-network", "local-network-access"]) {
      const status = await navigator.permissions.query({ name: /** @type {PermissionName} */ (name) }).catch(() => {});
      if (status) return status.state;
    }
    return "";
  }
})();
