"use strict";

/** Numbers as people read them. Each formatter is made on first use: making one delays the first paint. */
App.Format = (() => {
  /** @param {Intl.NumberFormatOptions} options @returns {(n: number) => string} */
  function numbers(options) {
    /** @type {Intl.NumberFormat | undefined} */
    let formatter;
    return (n) => (formatter ??= new Intl.NumberFormat("en", options)).format(n);
  }

  const whole = numbers({});
  const tenths = numbers({ maximumFractionDigits: 1 });

  /** @param {[size: number, unit: string][]} units largest first @returns {(n: number) => string} */
  const scaled = (units) => (n) => {
    const [size, unit] = units.find(([size]) => n >= size) ?? units[units.length - 1];
    return `${tenths(n / size)} ${unit}`;
  };

  return {
    whole,
    short: numbers({ notation: "compact", maximumFractionDigits: 1 }),
    percent: numbers({ style: "percent" }),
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
