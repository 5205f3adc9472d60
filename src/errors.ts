/** Every failure that reaches a user has a code, and a message that is written for them. */
export type ErrorCode =
  /** The settings are out of range, or don't go together. */
  | 'settings'
  /** The file is of a kind that Degrain doesn't take. */
  | 'unsupported'
  | 'damaged'
  /** Past a limit of Degrain's, or of the format's. */
  | 'too-large'
  | 'memory'
  /** A file, or the browser's storage, could not be read or written. */
  | 'storage'
  | 'download'
  /** A model could not run, or gave a wrong answer. */
  | 'model'
  | 'worker-stopped'
  | 'unexpected';

export class DegrainError extends Error {
  override name = 'DegrainError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause: unknown },
  ) {
    super(message, options);
  }
}

export const notLoaded = (cause: unknown): DegrainError =>
  new DegrainError('download', 'Part of the app could not be loaded. Check the connection.', {
    cause,
  });

export const codeOf = (error: unknown): ErrorCode | undefined =>
  error instanceof DegrainError ? error.code : undefined;

/** For telling a library's faults apart, not for showing. */
export const rawText = (error: unknown): string =>
  String((error as Error | undefined)?.message ?? error);

export const isAbort = (error: unknown): boolean =>
  (error as Error | undefined)?.name === 'AbortError';

/**
 * How libvips, onnxruntime, WebGPU, WASM and the JavaScript engines say it. A thread's abort is
 * "unwind", and a GPU buffer that could not be allocated is invalid when it is next used.
 */
const OUT_OF_MEMORY =
  /(out of|enough|insufficient) memory|alloc|fail\w* to (grow|create.*buffer)|Invalid Buffer|exceeds the max|\bOOM\b|^unwind$|^Aborted|unreachable|memory access out of bounds/im;

/** Puts a library's fault in our words, with `otherwise` unless it is for want of memory. */
export function explained(
  error: unknown,
  code: ErrorCode = 'unexpected',
  otherwise = 'Degrain met a fault of its own.',
): DegrainError {
  if (error instanceof DegrainError) return error;
  return OUT_OF_MEMORY.test(rawText(error))
    ? new DegrainError('memory', 'there is not enough memory.', { cause: error })
    : new DegrainError(code, otherwise, { cause: error });
}

/** Runs a task on a file, so that any failure names the file. */
export async function naming<T>(name: string, task: () => T | Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    if (isAbort(error)) throw error;
    const { code, message, cause } = explained(error);
    throw new DegrainError(code, `${name}: ${message}`, { cause });
  }
}
