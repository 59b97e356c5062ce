/** What the Node runtime needs of a JavaScript engine. js/inner/node-worker makes one of a worker, and the terminal program of its interpreter. */
interface Engine {
  /** See js/vendor/node-libraries.mjs. */
  libraries: Record<string, () => any>;
  /** Asks package node, in Go. */
  ask(name: string, args?: unknown): Promise<{ value?: any; blobs?: Uint8Array[] }>;
  /** Sends package node a note. Notes arrive in order, even while the code never yields. */
  tell(note: { kind: string; [field: string]: unknown }): void;
  /** Evaluates a script in the global scope. Stack traces call it `name`. */
  evaluate(code: string, name: string): any;
  /** Calls `fn` as a task of its own, in place of any call that is still waiting. */
  wakeAfter(ms: number, fn: () => void): void;
  /** Calls `fn` once every rejection so far has reached `onRejection`. Each such call is a task of its own. */
  afterRejections(fn: () => void): void;
  onError(thrown: unknown): void;
  onRejection(reason: unknown, promise: Promise<unknown>): void;
}

/** Node's own functions take nearly anything, and check it as they run. */
type Fn = (...args: any[]) => any;
type Api = Record<string, Fn>;
