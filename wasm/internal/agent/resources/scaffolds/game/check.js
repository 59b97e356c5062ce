// Plays the rules with no page. Run it with run_agent.
import { newGame, STEP, TUNING, update } from "./rules.js";

/** Ten seconds in which every star falls in the middle. @param {number} steer */
function play(steer) {
  const game = newGame("playing");
  for (let time = 0; time < 10; time += STEP) update(game, steer, () => 0.5);
  return game;
}

export default function check() {
  const [still, fleeing] = [play(0), play(-1)];
  const facts = {
    "a catch scores": still.score > 0 && still.lives === TUNING.lives,
    "misses end the game": fleeing.phase === "over" && fleeing.score === 0,
    "the wall holds": fleeing.x === TUNING.reach,
  };
  for (const [fact, holds] of Object.entries(facts)) if (!holds) throw new Error(`Not true: ${fact}`);
  return `${Object.keys(facts).length} cases passed`;
}
