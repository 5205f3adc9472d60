import { useEffect, useEffectEvent, useState } from 'react';
import { isAbort, messageOf } from '../../errors.ts';

export interface Outcome<T> {
  value?: T;
  error?: string;
  done?: boolean;
}

/**
 * Runs a task whenever `key` changes, after `delay` ms. What it returns belongs to the current
 * key alone, so a stale result never shows. A task may publish values on the way.
 */
export function useTask<T>(
  key: string,
  task: (publish: (value: T) => void, signal: AbortSignal) => Promise<T>,
  delay = 0,
): Outcome<T> {
  const [state, setState] = useState<Outcome<T> & { key: string }>();
  const start = useEffectEvent(task);
  useEffect(() => {
    const stop = new AbortController();
    let settled = false;
    const keep = (outcome: Outcome<T>): void => {
      if (!settled && !stop.signal.aborted) setState({ key, ...outcome });
      settled ||= outcome.done === true;
    };
    const timer = setTimeout(() => {
      start((value) => keep({ value }), stop.signal).then(
        (value) => keep({ value, done: true }),
        (error: unknown) => isAbort(error) || keep({ error: messageOf(error), done: true }),
      );
    }, delay);
    return () => {
      stop.abort();
      clearTimeout(timer);
      setState(undefined);
    };
  }, [key, delay]);
  return state?.key === key ? state : {};
}
