export const mean = (values: ArrayLike<number> & Iterable<number>) =>
  [...values].reduce((a, b) => a + b) / values.length;
export const rms = (values) => Math.sqrt(mean(values.map((value) => value * value)));
