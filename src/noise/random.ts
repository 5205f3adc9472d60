import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

/** Seeded random numbers. The same seed gives the same numbers in every browser and in Node. */
export class Random {
  readonly #generator;
  #spare = NaN;

  constructor(seed: number) {
    this.#generator = mersenne(seed);
  }

  uniform(): number {
    return uniformFloat64(this.#generator);
  }

  /** Box and Muller's method. */
  normal(): number {
    const spare = this.#spare;
    this.#spare = NaN;
    if (!Number.isNaN(spare)) return spare;
    const radius = Math.sqrt(-2 * Math.log(1 - this.uniform()));
    const angle = 2 * Math.PI * this.uniform();
    this.#spare = radius * Math.sin(angle);
    return radius * Math.cos(angle);
  }

  /** Exact up to a mean of 60, and the rounded normal approximation above. */
  poisson(mean: number): number {
    if (mean > 60) return Math.max(0, Math.round(mean + Math.sqrt(mean) * this.normal()));
    let [count, term] = [0, Math.exp(-mean)];
    for (let rest = this.uniform() - term; rest > 0 && term > 0; rest -= term)
      term *= mean / ++count;
    return count;
  }
}
