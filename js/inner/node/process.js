"use strict";
/* exported Process */

/** The life of the process: its output, its faults and its end. `object` is the one that scripts know as `process`. */
const Process = (() => {
  /** So many writes go out singly, and can be seen though the code then hangs. Later ones are gathered. */
  const [SINGLE_WRITES, CHUNK] = [2000, 1 << 16];
  const UNSETTLED_AWAIT = 13;
  /** Unwinds the script's stack once the process is over. */
  const ENDED = Object.freeze({ ended: true });
  /** @type {any} */
  let object;
  let [over, exiting, mainSettled, toldOfEnd, sent, writes] = [false, false, false, false, 0, 0];
  let gathered = { fd: 1, text: "" };
  /** Asked in turn when the loop is empty. One that has found more to do returns true. @type {(() => boolean)[]} */
  const whenDrained = [];

  /** @param {Uint8Array} bytes @returns {string} */
  const base64 = (bytes) =>
    /** @type {any} */ (bytes).toBase64?.() ?? Builtins.get("buffer").Buffer.from(bytes).toString("base64");

  /** Notes are numbered, so that Go can tell if one was dropped. @param {string} kind @param {object} [fields] */
  const send = (kind, fields) => engine.tell({ kind, number: ++sent, ...fields });

  function flush() {
    if (gathered.text) send("output", gathered);
    gathered = { fd: gathered.fd, text: "" };
  }

  /** @param {number} fd @param {string | Uint8Array} data */
  function write(fd, data) {
    if (over) return;
    if (fd !== gathered.fd || typeof data !== "string") flush();
    if (typeof data !== "string") return send("output", { fd, data: base64(data) });
    if (++writes > SINGLE_WRITES && !gathered.text) Loop.timers.setTimeout(flush, 20).unref();
    gathered = { fd, text: gathered.text + data };
    if (writes <= SINGLE_WRITES || gathered.text.length >= CHUNK) flush();
  }

  function halt() {
    flush();
    over = true;
    Loop.stop();
  }

  /** @param {number} [code] */
  function end(code) {
    if (over) return;
    if (code !== undefined) object.exitCode = code;
    if (!exiting) {
      exiting = object._exiting = true;
      try {
        object.emit("exit", Number(object.exitCode ?? 0));
      } catch (error) {
        uncaught(error);
      }
    }
    if (over) return;
    halt();
    send("exit", { status: Number(object.exitCode ?? 0) & 255, changes: Files.changes() });
  }

  /** Gives this run up, and has Go start another once `fetching` is done. @param {() => Promise<unknown>} fetching @returns {never} */
  function restart(fetching) {
    if (!over) {
      halt();
      const again = () => send("restart");
      fetching().then(again, again);
    }
    throw ENDED;
  }

  /** @param {unknown} error */
  function uncaught(error, origin = "uncaughtException") {
    if (over) return;
    try {
      object.emit("uncaughtExceptionMonitor", error, origin);
      if (!exiting && object.emit("uncaughtException", error, origin)) return Loop.wake();
      write(2, Stacks.describeUncaught(error));
      end(1);
    } catch (second) {
      write(2, `${second instanceof Error ? second.stack : "Uncaught exception"}\n`); // it may be inspect that failed
      end(7);
    }
  }

  /** @param {unknown} reason @param {Promise<unknown>} promise */
  function rejected(reason, promise) {
    if (over || object.emit("unhandledRejection", reason, promise)) return;
    const wrapped = () => {
      const shown = Builtins.get("util").inspect(reason);
      return codedError("ERR_UNHANDLED_REJECTION", `A promise was rejected with the reason ${shown}, and not handled.`);
    };
    uncaught(reason instanceof Error ? reason : wrapped(), "unhandledRejection");
  }

  function drained() {
    if (whenDrained.some((more) => more())) return Loop.wake();
    if (!toldOfEnd && object.listenerCount("beforeExit")) {
      toldOfEnd = true;
      Loop.wake();
      return void object.emit("beforeExit", Number(object.exitCode ?? 0));
    }
    if (mainSettled || object.exitCode !== undefined) return end();
    write(2, "Warning: Detected unsettled top-level await\n");
    end(UNSETTLED_AWAIT);
  }

  /** @param {Job} job */
  function start(job) {
    object = makeProcessObject(job);
    engine.onError = uncaught;
    engine.onRejection = (reason, promise) => Loop.call(() => rejected(reason, promise));
  }

  return {
    ...{ start, write, restart, uncaught, drained, whenDrained, base64 },
    get object() {
      return object;
    },
    /** @param {number} [code] @returns {never} */
    exit(code) {
      end(code);
      throw ENDED;
    },
    /** @param {Promise<unknown>} main */
    awaitMain(main) {
      main.catch(uncaught).finally(() => (mainSettled = true));
      Loop.wake();
    },
    /**
     * Runs another process, which writes to the same output. It sees the files as they were when this one began.
     * @param {Partial<Job>} job @returns {Promise<{status: number, reports: any[]}>}
     */
    async spawn(job) {
      flush();
      const env = Object.entries(object.env).map(([name, value]) => `${name}=${value}`);
      const whole = { program: "node", dir: object.cwd(), ...job, env: [...env, ...(job.env ?? [])] };
      return (await Loop.hold(engine.ask("spawn", { job: whole, after: sent }))).value;
    },
    /** Leaves a value for the process that spawned this one. @param {unknown} report */
    report: (report) => void (over || send("report", { report })),
  };
})();
