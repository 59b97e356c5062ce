const { log } = console;
const { Readable, Transform, promises } = require("stream");
log(new Map([[1, { a: [new Set("x")] }]]), util().format("%s:%d:%j", "a", 1, {}), Buffer.from("é?>").toString("base64url"));
function util() {
  return require("util");
}
log(util().parseArgs({ args: ["-f", "x"], options: { f: { type: "string" } } }).values.f, util().isDeepStrictEqual([1], ["1"]));
for (const name of ["md5", "sha1", "sha256", "sha512"]) log(require("crypto").createHash(name).update("é").digest("base64"));
log(require("crypto").createHmac("sha256", "k").update("x").digest("hex"));
const zlib = require("zlib");
log(String(zlib.gunzipSync(zlib.gzipSync("abc"))), String(zlib.inflateSync(Buffer.from("eJxLTEoGAAJNASc=", "base64"))));
log(require("path").parse("/a/b.c"), require("url").pathToFileURL("/a b#").href, require("querystring").stringify({ a: [1, 2] }));
log(require("vm").runInNewContext("a + 1", { a: 1 }), require("os").EOL.length);
try {
  require("assert/strict").deepEqual({ a: 1 }, { a: "1" });
} catch ({ code, actual, expected }) {
  log(code, actual, expected);
}
(async () => {
  const upper = new Transform({ transform: (chunk, _, done) => done(null, String(chunk).toUpperCase()) });
  await promises.pipeline(Readable.from(["a", "b"]), upper, zlib.createGzip(), zlib.createGunzip(), async (chunks) => {
    for await (const chunk of chunks) log(String(chunk));
  });
  const emitter = new (require("events"))();
  setImmediate(() => emitter.emit("x", 1));
  log(await require("events").once(emitter, "x"), await util().promisify(setTimeout)(1, "slept"));
  log(await WebAssembly.compile(Buffer.from("0061736d01000000", "hex")).then(() => "compiled"));
})();
