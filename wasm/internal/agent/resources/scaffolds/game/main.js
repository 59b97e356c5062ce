import { newGame, STEP, TUNING, update } from "./rules.js";

const { width, height, floor, reach } = TUNING;
const STEER = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };
const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
const status = document.querySelector("p");
/** @type {Map<string | number, number>} each held key's or finger's direction */
const held = new Map();
let game = newGame("ready");
let [paused, last, owed] = [false, 0, 0];

function start() {
  paused = false;
  if (game.phase !== "playing") game = newGame("playing");
}

addEventListener("keydown", (event) => {
  if (event.code === "Space") start();
  else if (event.code in STEER) held.set(event.code, STEER[event.code]);
  else return;
  event.preventDefault();
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("pointerdown", (event) => {
  start();
  held.set(event.pointerId, event.clientX < innerWidth / 2 ? -1 : 1);
});
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => held.delete(event.pointerId));
addEventListener("blur", () => {
  held.clear();
  paused = game.phase === "playing";
});

function draw() {
  pen.fillStyle = "#18224a";
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = "#facc15";
  for (const { x, y } of game.stars) {
    pen.beginPath();
    pen.arc(x, y, 10, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.fillStyle = game.flash ? "#fff" : "#38bdf8";
  pen.fillRect(game.x - reach, floor, 2 * reach, 14);

  const banner = paused ? "Paused" : { ready: "Catch the stars", over: "Game over" }[game.phase];
  Object.assign(pen, { fillStyle: "#fff", font: "bold 44px system-ui", textAlign: "center" });
  pen.fillText(banner ?? "", width / 2, height / 2);
  const text =
    `Score ${game.score} · Lives ${game.lives}` + (banner ? ` · ${banner}: Space or tap to play, ← → to move` : "");
  if (status.textContent !== text) status.textContent = text;
}

/** @param {number} now in milliseconds */
function frame(now) {
  owed += paused ? 0 : Math.min((now - last) / 1000, 0.25);
  last = now;
  const steer = Math.sign([...held.values()].reduce((a, b) => a + b, 0));
  for (; owed >= STEP; owed -= STEP) update(game, steer, Math.random);
  draw();
  requestAnimationFrame(frame);
}
frame(0);
