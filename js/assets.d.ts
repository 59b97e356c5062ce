interface Window {
  /** Set by build/manifest.js: each asset's script, or "" when the asset is inside this page. */
  BUTTERCUP_BUILT?: Record<string, string>;
}

interface Uint8ArrayConstructor {
  fromBase64(text: string): Uint8Array<ArrayBuffer>;
}
