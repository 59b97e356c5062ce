/** What this worker uses of Go's wasm_exec.js. */
declare class Go {
  exit: (code: number) => void;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
