/** The screens that most visits never open. They share one chunk, so there is one load to retry. */
export { default as Benchmark } from '../benchmark/BenchmarkScreen.tsx';
export { default as Playground } from '../playground/PlaygroundScreen.tsx';
