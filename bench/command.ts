/** Benchmarks of the command line, and of the parts that need no browser. */
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { codecs, openPicture } from '../src/node/files.ts';
import { PICTURE_FORMATS } from '../src/image/formats.ts';
import { readPicture } from '../src/image/read.ts';
import { barePicture, writePicture } from '../src/image/write.ts';
import { compare } from '../src/metrics/metrics.ts';
import { FOLDER, photoFile, photoPixels } from './inputs.ts';
import { interleaved, row, seconds } from './report.ts';

/** Debian's python3-opencv installs for the system's Python. */
const PYTHON = process.env['DEGRAIN_OPENCV_PYTHON'] ?? '/usr/bin/python3';
const NON_LOCAL_MEANS =
  'import cv2, sys; cv2.imwrite(sys.argv[2], cv2.fastNlMeansDenoisingColored(cv2.imread(sys.argv[1]), None, 8, 10, 7, 21))';
const PRINT_PEAK =
  'data:text/javascript,import{isMainThread}from"node:worker_threads";process.on("exit",()=>isMainThread&&console.log(process.resourceUsage().maxRSS))';

/** Returns the process's peak memory in GB. */
export const degrain = (...args: string[]): number =>
  Number(
    execFileSync(process.execPath, ['--import', PRINT_PEAK, 'lib/cli.js', ...args], {
      stdio: 'pipe',
    }),
  ) * 1024e-9;

export async function againstOpenCv(): Promise<void> {
  if (spawnSync(PYTHON, ['-c', 'import cv2']).status !== 0)
    return console.log(`| OpenCV | not run | | ${PYTHON} has no cv2 |`);
  const [input, ours, theirs] = [
    await photoFile(8),
    join(FOLDER, 'ours.jpg'),
    join(FOLDER, 'theirs.jpg'),
  ];
  const times = await interleaved({
    ours: () => seconds(() => degrain(input, '-o', ours)),
    theirs: () => seconds(() => execFileSync(PYTHON, ['-c', NON_LOCAL_MEANS, input, theirs])),
  });
  const clean = await photoPixels(8, false);
  const result = async (time: number, path: string): Promise<string> =>
    `${time.toFixed(1)} s at ${compare(clean, (await openPicture(path)).raster).psnr.toFixed(2)} dB`;
  const note = `${await result(times.ours, ours)} against ${await result(times.theirs, theirs)}`;
  row(
    "Command line against OpenCV's non-local means, 8 MP",
    times.theirs / times.ours,
    '×',
    { atLeast: 4 },
    note,
  );
}

export async function scaling(): Promise<void> {
  const [small, medium, large] = [await photoFile(2), await photoFile(10), await photoFile(100)];
  const out = ['-o', `${FOLDER}/out/`, '--overwrite'];
  let peak = 0;
  const times = await interleaved(
    {
      medium: () => seconds(() => degrain(medium, ...out)),
      large: () => seconds(() => (peak = degrain(large, ...out))),
      one: () => seconds(() => degrain(small, ...out)),
      twenty: () => seconds(() => degrain(...Array<string>(20).fill(small), ...out)),
    },
    1,
  );
  row(
    'Time a pixel, 100 MP against 10 MP',
    times.large / times.medium / 10,
    '×',
    { atMost: 1.1 },
    `${times.large.toFixed(0)} s; one run`,
  );
  row('Peak memory of the command line, 100 MP', peak, ' GB', { atMost: 1.3 });
  row(
    'Time a photo, batch of 20 against one',
    times.twenty / times.one / 20,
    '×',
    { atMost: 1 },
    '2 MP each; one run',
  );
}

export async function metrics(): Promise<void> {
  const [clean, noisy] = [await photoPixels(12, false), await photoPixels(12, true)];
  const { time } = await interleaved({ time: () => seconds(() => compare(clean, noisy)) });
  row('PSNR and SSIM, 12 MP', time, ' s', { atMost: 1.5 });
}

export async function formats(): Promise<void> {
  const [loaded, picture] = [await codecs(), barePicture(await photoPixels(12, true))];
  for (const format of PICTURE_FORMATS) {
    let bytes = new Uint8Array();
    const { write, read } = await interleaved(
      {
        write: () => seconds(() => (bytes = writePicture(loaded.vips, picture, { format }))),
        read: () => seconds(() => readPicture(loaded, bytes)),
      },
      1,
    );
    row(
      `Write 12 MP as ${format}`,
      write,
      ' s',
      undefined,
      `read in ${read.toFixed(1)} s; one run`,
    );
  }
}
