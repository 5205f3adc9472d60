import { DegrainError } from '../errors.ts';

export const SAMPLES = {
  coffee: { title: 'Coffee', credit: 'Rachel Michetti' },
  chelsea: { title: 'Cat', credit: 'Stefan van der Walt' },
  camera: { title: 'Camera', credit: 'Lav Varshney' },
};

export type Sample = keyof typeof SAMPLES;
export const SAMPLE_IDS = Object.keys(SAMPLES) as Sample[];

export async function sampleFile(sample: Sample): Promise<File> {
  const response = await fetch(`samples/${sample}.png`).catch(() => undefined);
  if (!response?.ok)
    throw new DegrainError('download', 'The sample could not be loaded. Check the connection.');
  return new File([await response.blob()], `${sample}.png`);
}
