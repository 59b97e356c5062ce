const fs = require("fs");
const { log } = console;
const code = (fn) => {
  try {
    fn();
  } catch (error) {
    return error.code;
  }
};
fs.mkdirSync("out/a/b", { recursive: true });
fs.writeFileSync("out/a/b/x.txt", "é");
for (const more of "123") fs.appendFileSync("out/a/b/x.txt", more);
fs.cpSync("out/a", "out/copy", { recursive: true });
fs.renameSync("out/a", "out/moved");
log(fs.readdirSync("out", { recursive: true }).sort(), fs.statSync("out/copy/b/x.txt").size, fs.existsSync("out/a"));
log([() => fs.readFileSync("no"), () => fs.readFileSync("out"), () => fs.mkdirSync("out"), () => fs.rmdirSync("out")].map(code));
log([() => fs.writeFileSync("no/x", ""), () => fs.statSync("loop.cjs/x"), () => fs.openSync("loop.cjs", "wx")].map(code));
const fd = fs.openSync("out/copy/b/x.txt", "r+");
fs.writeSync(fd, "X", 3);
fs.closeSync(fd);
fs.createReadStream("out/copy/b/x.txt").pipe(fs.createWriteStream("out/piped")).on("close", async () => {
  log(await fs.promises.readFile("out/piped", "utf8"), fs.readFileSync("out/moved/b/x.txt"));
  fs.rm("out", { recursive: true }, (error) => log(error, fs.existsSync("out")));
});
