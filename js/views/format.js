"use strict";

/** Numbers as people read them. Intl.NumberFormat would hold up the start for 30 ms, to list its languages. */
App.Format = (() => {
  /** @param {number} n */
  const grouped = (n) => String(n).replace(/\B(?=(\d{3})+\b)/g, ",");
  /** @param {number} n */
  const whole = (n) => grouped(Math.round(n));
  /** @param {number} n */
  const tenths = (n) => grouped(Math.round(n * 10) / 10);

  /** Such as 1.2K. @param {number} n */
  function short(n) {
    const power = [3, 2, 1].find((power) => n >= 999.95 * 1000 ** (power - 1)) ?? 0;
    return tenths(n / 1000 ** power) + ["", "K", "M", "B"][power];
  }

  /** @param {[size: number, unit: string][]} units largest first @returns {(n: number) => string} */
  const scaled = (units) => (n) => {
    const [size, unit] = units.find(([size]) => n >= size) ?? units[units.length - 1];
    return `${tenths(n / size)} ${unit}`;
  };

  return {
    whole,
    short,
    /** @param {number} share */
    percent: (share) => `${whole(100 * share)}%`,
    bytes: scaled([
      [2 ** 30, "GB"],
      [2 ** 20, "MB"],
      [2 ** 10, "KB"],
      [1, "B"],
    ]),
    seconds: scaled([
      [86400, "d"],
      [3600, "h"],
      [60, "min"],
      [1, "s"],
    ]),
    /** @param {number} n @param {string} noun */
    count: (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`,
  };
})();
