// The whole game, with no DOM. Lengths are in pixels, times in seconds.
export const TUNING = {
  width: 640,
  height: 480,
  floor: 440,
  reach: 50,
  speed: 480,
  fall: 140,
  fallPerPoint: 6,
  gap: 1.1,
  lives: 3,
};
export const STEP = 1 / 60;

/** @typedef {ReturnType<typeof newGame>} Game */

/** @param {"ready" | "playing" | "over"} phase */
export function newGame(phase) {
  return { phase, x: TUNING.width / 2, stars: [], score: 0, lives: TUNING.lives, untilNext: 0, flash: 0 };
}

/** Advances one STEP. @param {Game} game @param {number} steer from -1 to 1 @param {() => number} random */
export function update(game, steer, random) {
  if (game.phase !== "playing") return;
  const { width, floor, reach, speed, fall, fallPerPoint, gap } = TUNING;
  game.x = Math.max(reach, Math.min(game.x + steer * speed * STEP, width - reach));
  game.flash = Math.max(0, game.flash - STEP);
  if ((game.untilNext -= STEP) <= 0) {
    game.stars.push({ x: reach + random() * (width - 2 * reach), y: 0 });
    game.untilNext = gap;
  }
  for (const star of game.stars) {
    star.y += (fall + fallPerPoint * game.score) * STEP;
    if (star.y < floor) continue;
    if (Math.abs(star.x - game.x) <= reach + 10) Object.assign(game, { score: game.score + 1, flash: 0.15 });
    else game.lives--;
  }
  game.stars = game.stars.filter((star) => star.y < floor);
  if (game.lives <= 0) game.phase = "over";
}
