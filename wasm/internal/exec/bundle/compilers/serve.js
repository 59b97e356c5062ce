/**
 * Makes the function that the sandbox calls. It answers each input with a compile.go `compiled`, as JSON.
 * A compiler throws an error with `file`, `line` and `column` where it knows them.
 * @param {(input: any, tools: Record<string, any>) => unknown} compile
 * @param {Record<string, any>} tools The modules that the compiler needs, by name.
 */
export default (compile, tools) => async (/** @type {unknown[]} */ inputs) => {
  const results = [];
  for (const input of inputs) {
    try {
      results.push(await compile(input, tools));
    } catch (/** @type {any} */ error) {
      const [line, column] = [error?.line, error?.column].map((number) => Number(number) || 0);
      results.push({ fault: { text: String(error?.message ?? error), file: String(error?.file ?? ""), line, column } });
    }
  }
  return JSON.stringify(results);
};
