/** Runs the named benchmarks, or all of them, and prints a Markdown table. */
import { availableParallelism, cpus } from 'node:os';
import { againstOpenCv, formats, metrics, scaling } from './command.ts';
import { commandFeatures, pageFeatures } from './features.ts';
import { batch, checkpoints, pageFormats } from './files.ts';
import { firstScreen, networks, overhead, pipeline, playground, viewer } from './page.ts';
import { integers, precision } from './precision.ts';
import { rawQuality, rawSpeed } from './raw.ts';
import { threads } from './threads.ts';
import { firstVisit } from './visit.ts';

const ALL: Record<string, () => Promise<void>> = {
  networks,
  pipeline,
  overhead,
  viewer,
  playground,
  batch,
  checkpoints,
  'page-formats': pageFormats,
  'first-screen': firstScreen,
  'first-visit': firstVisit,
  'page-features': pageFeatures,
  features: commandFeatures,
  opencv: againstOpenCv,
  scaling,
  threads,
  metrics,
  formats,
  'raw-quality': rawQuality,
  'raw-speed': rawSpeed,
  int8: integers,
  fp16: precision,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ALL);
if (!names.every((name) => name in ALL))
  throw new Error(`Choose from ${Object.keys(ALL).join(', ')}.`);

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}\n`);
console.log('| Measure | Result | Target | Note |\n| --- | --- | --- | --- |');
for (const name of names) await ALL[name]!();
process.exit();
