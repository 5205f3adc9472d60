/** All that the core may use of its platform. Browsers and Node both have these. */
interface AbortSignal {
  readonly aborted: boolean;
  throwIfAborted(): void;
}

declare class TextDecoder {
  constructor(encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  decode(bytes: Uint8Array): string;
}

declare class TextEncoder {
  encode(text: string): Uint8Array<ArrayBuffer>;
}

declare const performance: { now(): number };
declare const crypto: {
  subtle: { digest(algorithm: string, bytes: Uint8Array): Promise<ArrayBuffer> };
};
