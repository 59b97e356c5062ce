"use strict";
/* exported makeSnapshots */

/** The snapshot matchers of one test file. @param {string} filepath @param {Record<string, any>} settings @param {() => any} currentTest */
async function makeSnapshots(filepath, { runner, update, updateSnapshot, ci, snapshotFormat }, currentTest) {
  const [library, { NodeSnapshotEnvironment }, { format }] = await Promise.all(
    ["@vitest/snapshot", "@vitest/snapshot/environment", "@vitest/pretty-format"].map((it) =>
      Borrowed.load("@vitest/snapshot", it),
    ),
  );
  const jest = runner === "jest";
  const snapshotEnvironment = new NodeSnapshotEnvironment();
  snapshotEnvironment.getHeader = () =>
    jest
      ? "// Jest Snapshot v1, https://goo.gl/fbAQLP"
      : "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html";
  const client = new library.SnapshotClient();
  const mode = update || updateSnapshot ? "all" : ci || Process.object.env.CI ? "none" : "new";
  await client.setup(filepath, { updateSnapshot: mode, snapshotEnvironment, snapshotFormat });

  /** @param {any} matcher its `this` @param {string} message @param {string} actual @param {string} expected */
  function mismatch(matcher, message, actual, expected) {
    const diff = jest ? `\n\n${matcher.utils.diff(expected, actual)}` : "";
    return { pass: false, message: () => message + diff, actual, expected };
  }
  /** @param {any} matcher @param {unknown} received @param {any[]} args properties, if any, and then a string */
  function prepare(matcher, received, args) {
    if (matcher.isNot) throw new Error('Snapshot matchers cannot be used with "not"');
    if (typeof args[0] !== "object") return [received, args[0]];
    /** @type {Fn} */
    const merge = (value, shape) => {
      if (!shape || typeof shape !== "object" || shape.asymmetricMatch) {
        if (!matcher.equals(value, shape)) throw new Error("Snapshot properties mismatched");
        return shape;
      }
      const merged = Object.entries(shape).map(([key, part]) => [key, merge(value?.[key], part)]);
      return Object.assign(Array.isArray(value) ? [...value] : { ...value }, Object.fromEntries(merged));
    };
    return [merge(received, args[0]), args[1]];
  }
  /** @param {any} matcher @param {any} received */
  function thrownBy(matcher, received) {
    try {
      if (matcher.promise) throw received;
      received();
    } catch (error) {
      return jest ? /** @type {Error} */ (error).message : error;
    }
    throw new Error("Received function did not throw");
  }

  /** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
  const matchers = {
    toMatchSnapshot(value, ...args) {
      const [received, hint] = prepare(this, value, args);
      const test = currentTest();
      const testName = namesOf(test).join(jest ? " " : " > ") + (hint ? (jest ? ": " : " > ") + hint : "");
      const { pass, key, actual, expected } = client
        .getSnapshotState(filepath)
        .match({ testId: test.id, testName, received });
      return pass ? { pass } : mismatch(this, `Snapshot \`${key}\` mismatched`, actual?.trim(), expected?.trim() ?? "");
    },
    toMatchInlineSnapshot(value, ...args) {
      const [received, written] = prepare(this, value, args);
      const options = { escapeRegex: true, escapeString: false, printBasicPrototype: false, printFunctionName: false };
      const actual = format(received, { ...options, plugins: library.getSerializers(), ...snapshotFormat }).trim();
      if (written === undefined)
        unavailable("Writing an inline snapshot", `put this in the call yourself:\n\`${actual}\`\n`)();
      const expected = library.stripSnapshotIndentation(written).trim();
      return actual === expected ? { pass: true } : mismatch(this, "Inline snapshot mismatched", actual, expected);
    },
    toThrowErrorMatchingSnapshot(received, ...args) {
      return matchers.toMatchSnapshot.call(this, thrownBy(this, received), ...args);
    },
    toThrowErrorMatchingInlineSnapshot(received, ...args) {
      return matchers.toMatchInlineSnapshot.call(this, thrownBy(this, received), ...args);
    },
    toMatchFileSnapshot: unavailable("toMatchFileSnapshot", "this test runner lacks it"),
  };

  return {
    matchers,
    addSerializer: library.addSerializer,
    /** Forgets an earlier try of a test. @param {any} test */
    begin: (test) => client.clearTest(filepath, test.id),
    /** Saves the file. @param {any[]} tests those that did not pass keep their snapshots @returns {Promise<any>} */
    finish(tests) {
      const unfinished = tests.filter((test) => test.result?.state !== "pass");
      for (const test of unfinished) client.skipTest(filepath, namesOf(test).join(jest ? " " : " > "));
      return client.finish(filepath);
    },
  };
}
