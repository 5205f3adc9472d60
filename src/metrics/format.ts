export const psnrText = (psnr: number): string =>
  psnr === Infinity ? '∞' : Number.isNaN(psnr) ? 'n/a' : psnr.toFixed(2);
export const ssimText = (ssim: number): string => (Number.isNaN(ssim) ? 'n/a' : ssim.toFixed(4));

export function durationText(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const bytesText = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
