/** By Stirling's series, after shifting the argument up to where that is good to about 1e-13. */
export function logGamma(x: number): number {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The chance that a Beta(a, b) variable is at most `x`, by the hypergeometric series, whose terms are all positive. */
export function betaBelow(x: number, a: number, b: number): number {
  if (x <= 0 || x >= 1) return Number(x >= 1);
  // Past the mean the terms would grow first, and the other tail is the accurate one.
  if (x > (a + 1) / (a + b + 2)) return 1 - betaBelow(1 - x, b, a);
  let total = 0;
  for (let term = 1, n = 0; total + term > total; n++) {
    total += term;
    term *= (x * (a + b + n)) / (a + 1 + n);
  }
  return (
    (total / a) * Math.exp(a * Math.log(x) + b * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b))
  );
}

/** The chance of at most `events` in `trials` at a given rate. Neither need be a whole number. */
export function binomialAtMost(events: number, trials: number, rate: number): number {
  return events >= trials ? 1 : betaBelow(1 - rate, trials - events, events + 1);
}
