/** Something that the user can act on. Its message is written for them. */
export class Refusal extends Error {
  override name = 'Refusal';
}

export const messageOf = (error: unknown): string =>
  typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);

export const isAbort = (error: unknown): boolean =>
  typeof error === 'object' && error !== null && 'name' in error && error.name === 'AbortError';

/** Runs a task on a file, so that any failure names the file. */
export async function naming<T>(name: string, task: () => T | Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    if (isAbort(error)) throw error;
    throw new Refusal(`${name}: ${messageOf(error)}`, { cause: error });
  }
}
