const CENTS_PER_DAY = 20;

export function lateFee(daysLate) {
  return Math.max(0, daysLate) * CENTS_PER_DAY;
}
