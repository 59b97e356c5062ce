const { relative } = require("node:path");
console.log(process.argv.slice(2), require.main === module, this === exports, typeof self, typeof window);
console.log(require("sample/sum").sum(1, 2), require("#data"), require("./data"));
console.log(relative(__dirname, require.resolve("./sum.cjs")), require("fs") === require("node:fs"));
for (const name of ["./absent", "sample/other", "#other", "node:absent"]) {
  try {
    require(name);
  } catch (error) {
    console.log(error.code);
  }
}
import("./counter.mjs").then((counter) => console.log(Object.keys(counter), "import('x')"));
