declare module 'libraw-wasm/dist/libraw.js' {
  export default function start(options: {
    wasmBinary: Uint8Array;
    printErr(text: string): void;
  }): Promise<{ LibRaw: new () => unknown }>;
}
