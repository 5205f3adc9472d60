/**
 * Asks the worker for something while a component shows it, stops when none does, and starts again
 * if the worker is replaced.
 */
import { QueryClient, useQuery } from '@tanstack/react-query';
import { settle } from './latest.ts';
import { textOf } from './messages.ts';
import { useWorker } from './worker.ts';

const client = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 0 },
  },
});

export interface Measured<T> {
  /** Of these inputs alone, and partial until it is `done`. */
  value: T | undefined;
  error: string | undefined;
  done: boolean;
}

/** Without `inputs`, nothing is measured. */
export function useMeasured<T>(
  inputs: unknown[] | false | undefined,
  delay: number,
  measure: (signal: AbortSignal, publish: (partial: T) => void) => Promise<T>,
): Measured<T> {
  const queryKey = [inputs, useWorker((state) => state.generation)];
  const queryFn = async ({ signal }: { signal: AbortSignal }): Promise<T> => {
    await settle(signal, delay);
    return measure(signal, (partial) => signal.aborted || client.setQueryData(queryKey, partial));
  };
  const { data, error, isFetching } = useQuery(
    { queryKey, queryFn, enabled: Boolean(inputs) },
    client,
  );
  return { value: data, error: error ? textOf(error) : undefined, done: !isFetching };
}
