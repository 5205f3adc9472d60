/**
 * Holds a worker's WASM modules to what the device will give. They take no option for it: each
 * reserves 2 or 4 GB of shared memory and a thread for every core, and iOS refuses both.
 */
const PAGE_BYTES = 65_536;
const HANDHELD_PAGES = 2 ** 30 / PAGE_BYTES;
const MOST_THREADS = { desktop: 16, handheld: 4 };

export function restrain(handheld: boolean): void {
  const most = MOST_THREADS[handheld ? 'handheld' : 'desktop'];
  Object.defineProperty(navigator, 'hardwareConcurrency', {
    value: Math.min(navigator.hardwareConcurrency, most),
  });
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, [asked]: [Required<WebAssembly.MemoryDescriptor>]) {
      for (let maximum = Math.min(asked.maximum, handheld ? HANDHELD_PAGES : Infinity); ;) {
        try {
          return new Memory({ ...asked, maximum });
        } catch (error) {
          if (!(maximum > asked.initial)) throw error;
          maximum = Math.max(asked.initial, maximum >> 1);
        }
      }
    },
  });
}
