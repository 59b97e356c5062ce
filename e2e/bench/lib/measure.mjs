// Takes medians, and prints each beside its baseline.
import { loadavg } from "node:os";

export const RUNS = Number(process.env.BUTTERCUP_RUNS ?? 7);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;

/**
 * Runs the contenders in turn, RUNS times over, so that a busy moment of the machine meets them all.
 * Each resolves to named figures. The result has each figure's median, and under `worst` its highest.
 */
export async function interleave(contenders, runs = RUNS) {
  const samples = Object.entries(contenders).map(([name, trial]) => ({ name, trial, all: [] }));
  for (let run = 0; run < runs; run++) {
    for (const { trial, all } of run % 2 ? samples.toReversed() : samples) all.push(await trial(run));
  }
  const digest = (all, pick) =>
    Object.fromEntries(Object.keys(all[0]).map((figure) => [figure, pick(all.map((one) => one[figure]))]));
  const highest = (values) => Math.max(...values);
  return Object.fromEntries(
    samples.map(({ name, all }) => [name, { ...digest(all, median), worst: digest(all, highest) }]),
  );
}

export function heading(text) {
  console.log(`${text} (load ${loadavg()[0].toFixed(1)})`);
}

export function note(text) {
  console.log(`  ${text}`);
}

/** Prints a figure and whether it meets its target. A miss fails the run, once all has been printed. */
export function verdict(text, met) {
  note(`${text}: ${met ? "met" : "MISSED"}`);
  if (!met) process.exitCode = 1;
}

/** For a target of the form "at most so many times the baseline". */
export function compare([name, figure], [baseName, base], most, unit = ms) {
  const times = `${(figure / base).toFixed(2)} times, at most ${most}`;
  verdict(`${name} ${unit(figure)}; ${baseName} ${unit(base)}; ${times}`, figure <= most * base);
}
