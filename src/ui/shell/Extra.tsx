/** Loads a screen on demand. If that or drawing it fails, the rest of the app stays as it was. */
import { Suspense, use, type ReactNode } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { notLoaded, rawText } from '../../errors.ts';
import { textOf } from '../../state/messages.ts';
import { Failure } from '../parts/controls.tsx';

type Extras = typeof import('./extras.ts');

let loading: Promise<Extras> | undefined;

/** Some browsers remember a failed import until the page is reloaded, but name its address. */
const load = (): Promise<Extras> =>
  import('./extras.ts')
    .catch((error: unknown) => {
      const [address] = /\S+\.js$/.exec(rawText(error)) ?? [];
      if (!address) throw error;
      return import(/* @vite-ignore */ `${address}?${Date.now()}`) as Promise<Extras>;
    })
    .catch((cause: unknown) => Promise.reject(notLoaded(cause)));

const extras = (): Promise<Extras> => (loading ??= load());

function Loaded({ name }: { name: keyof Extras }): ReactNode {
  const Screen = use(extras())[name];
  return <Screen />;
}

function Fallback({ error, resetErrorBoundary }: FallbackProps): ReactNode {
  const retry = async (): Promise<void> => {
    await loading?.catch(() => (loading = undefined));
    resetErrorBoundary();
  };
  return (
    <main className="obstacle">
      <Failure text={textOf(error)} onRetry={retry} />
    </main>
  );
}

export function Extra({ name }: { name: keyof Extras }): ReactNode {
  return (
    <ErrorBoundary FallbackComponent={Fallback}>
      <Suspense>
        <Loaded name={name} />
      </Suspense>
    </ErrorBoundary>
  );
}
