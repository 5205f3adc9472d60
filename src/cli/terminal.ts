/** Messages and progress, on standard error. */
import { debuglog } from 'node:util';
import { explained } from '../errors.ts';

/** File names can hold control characters, which a terminal would act on. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, '�');

/** Shows a line that the next message replaces. Only a terminal gets it. */
export function status(text: string): void {
  if (!process.stderr.isTTY) return;
  process.stderr.write(`\r\x1b[K${printable(text).slice(0, (process.stderr.columns || 80) - 1)}`);
}

export function tell(text: string): void {
  status('');
  console.error(printable(text));
}

export function fail(error: unknown): void {
  const { message, cause } = explained(error);
  tell(`degrain: ${message}`);
  if (cause) debuglog('degrain')('%O', cause);
  process.exitCode = 1;
}
