export const mean = (values: ArrayLike<number> & Iterable<number>) =>
  [...values].reduce((a, b) => a + b) / values.length;
