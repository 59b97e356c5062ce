const { log } = console;
process.once("beforeExit", () => setTimeout(log, 1, "more"));
process.on("exit", () => log("exit"));
Promise.resolve().then(() => log("promise"));
process.nextTick(log, "tick");
setTimeout(() => {
  setTimeout(log, 0, "timer");
  setImmediate(() => (log("immediate"), Promise.resolve().then(() => log("between"))));
  setImmediate(log, "second immediate");
  clearTimeout(+setTimeout(log, 0, "cleared"));
  let count = 0;
  const interval = setInterval(() => ++count === 3 && (clearInterval(interval), log("thrice")), 2);
}, 1);
log("main");
