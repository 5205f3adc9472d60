/**
 * Asks the worker for something while a component shows it, stops when none does, and starts again
 * if the worker is replaced.
 */
import { hashKey, QueryClient, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { settle } from './latest.ts';
import { textOf } from './messages.ts';
import { useWorker } from './worker.ts';

const client = new QueryClient({
  defaultOptions: { queries: { networkMode: 'always', retry: false, staleTime: Infinity } },
});

export interface Measured<T> {
  /** Of these inputs alone, and partial until it is `done`. */
  value: T | undefined;
  error: string | undefined;
  done: boolean;
  retry(): unknown;
}

/** Without `inputs`, nothing is measured. With `keep`, a finished value outlasts its component. */
export function useMeasured<T>(
  inputs: unknown[] | false | undefined,
  delay: number,
  measure: (signal: AbortSignal, publish: (partial: T) => void) => Promise<T>,
  keep = false,
): Measured<T> {
  const queryKey = [inputs, useWorker((state) => state.generation)];
  const [partial, setPartial] = useState<{ key: string; value: T; signal: AbortSignal }>();
  const key = hashKey(queryKey);
  const queryFn = async ({ signal }: { signal: AbortSignal }): Promise<T> => {
    await settle(signal, delay);
    return measure(signal, (value) => signal.aborted || setPartial({ key, value, signal }));
  };
  const { data, error, isFetching, refetch } = useQuery(
    { queryKey, queryFn, enabled: Boolean(inputs), gcTime: keep ? Infinity : 0 },
    client,
  );
  return {
    value: data ?? (partial?.key === key && !partial.signal.aborted ? partial.value : undefined),
    error: error && !isFetching ? textOf(error) : undefined,
    done: !isFetching,
    retry: refetch,
  };
}
