"use strict";
/* exported Host */

/** @typedef {{value?: any, blobs?: Uint8Array<ArrayBuffer>[]}} Reply */
/** @typedef {(name: string, args?: any, blobs?: Uint8Array<ArrayBuffer>[]) => Promise<Reply>} Asker */
/** @typedef {{kind: string, [field: string]: unknown}} Note One thing that happened; see sandbox.Note in Go. */

/**
 * The only line out of the sandbox, from a frame or a worker. js/sandbox/frame.js is the other end.
 * Whatever arrives there is treated as the word of the sandboxed code itself.
 */
const Host = (() => {
  let unanswered = 0;

  /**
   * Questions and notes over one port, in both directions.
   * @param {MessagePort} port
   * @param {Asker} serve answers the other end's questions
   * @param {(note: Note) => void} [hear] takes the other end's notes
   */
  function line(port, serve, hear) {
    /** @type {Map<number, {resolve: (reply: Reply) => void, reject: (error: Error) => void}>} */
    const waiting = new Map();
    let lastId = 0;

    port.onmessage = async ({ data }) => {
      if (data.note) return hear?.(data.note);
      if (data.answer) {
        const caller = waiting.get(data.answer);
        waiting.delete(data.answer);
        return data.error ? caller?.reject(new Error(data.error)) : caller?.resolve(data);
      }
      try {
        const { value, blobs } = await serve(data.name, data.args, data.blobs);
        port.postMessage({ answer: data.ask, value, blobs });
      } catch (error) {
        port.postMessage({ answer: data.ask, error: (error instanceof Error && error.message) || String(error) });
      }
    };
    return {
      /** @type {Asker} */
      ask: (name, args, blobs) =>
        new Promise((resolve, reject) => {
          waiting.set(++lastId, { resolve, reject });
          port.postMessage({ ask: lastId, name, args, blobs });
        }),
      /** @param {Note} note */
      tell: (note) => port.postMessage({ note }),
    };
  }

  /** @type {{ask: Asker, tell: (note: Note) => void}} */
  let other;

  /** Counts a piece of work as unfinished until it settles. @template T @param {Promise<T>} work */
  function track(work) {
    unanswered++;
    return work.finally(() => unanswered--);
  }

  return {
    line,
    track,
    /** @param {typeof other} end */
    connect: (end) => void (other = end),
    /** @type {Asker} */
    ask: (name, args, blobs) => track(other.ask(name, args, blobs)),
    /** @param {Note} note */
    tell: (note) => other.tell(note),
    busy: () => unanswered > 0,
  };
})();
