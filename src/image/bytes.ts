export type Bytes = Uint8Array<ArrayBuffer>;

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** For finding signatures: one character for each byte, so that positions carry over. */
export const ascii = (bytes: Uint8Array, start = 0, end = bytes.length): string =>
  new TextDecoder('latin1').decode(bytes.subarray(start, end));

export const utf8 = (text: string): Bytes => new TextEncoder().encode(text);

export function concat(...parts: ArrayLike<number>[]): Bytes {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

export const bigEndian16 = (value: number): number[] => [(value >>> 8) & 255, value & 255];
export const bigEndian32 = (value: number): number[] => [
  ...bigEndian16(value >>> 16),
  ...bigEndian16(value),
];
