import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { entriesOf, receive } from '../state/intake.ts';
import { report } from '../state/messages.ts';
import { ensureIsolation, finishUpdate, startOffline, takeSharedFiles } from '../state/offline.ts';
import { usePreferences } from '../state/preferences.ts';
import { warmUp } from '../state/worker.ts';
import { firstPhotoDone, hasUnsavedWork } from '../state/unsaved.ts';
import { startWork } from '../state/workspace/work.ts';
import './base.css';
import { App } from './shell/App.tsx';

declare global {
  interface Window {
    launchQueue?: {
      setConsumer(consume: (launch: { files: FileSystemFileHandle[] }) => void): void;
    };
  }
}

function applyTheme(): void {
  document.documentElement.dataset['theme'] = usePreferences.getState().theme;
}

function takeFiles(files: Promise<File[]>): void {
  files.then((found) => (found.length > 0 ? receive(entriesOf(found)) : undefined)).catch(report);
}

async function start(): Promise<void> {
  applyTheme();
  usePreferences.subscribe(applyTheme);
  const root = createRoot(document.querySelector('#root')!);
  const obstacle = await ensureIsolation();
  if (obstacle) {
    return root.render(
      <main className="obstacle">
        <h1>Degrain can’t run here</h1>
        <p role="alert">{obstacle}</p>
        <p>
          Its picture codecs use threads, which browsers allow only on a cross-origin isolated page.
        </p>
      </main>,
    );
  }
  await finishUpdate(() =>
    root.render(
      <main className="obstacle">
        <p role="status">Updating Degrain…</p>
      </main>,
    ),
  );
  startWork();
  root.render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
  addEventListener('beforeunload', (event) => hasUnsavedWork() && event.preventDefault());
  window.launchQueue?.setConsumer(({ files }) =>
    takeFiles(Promise.all(files.map((file) => file.getFile()))),
  );
  if (navigator.serviceWorker?.controller) takeFiles(takeSharedFiles());
  startOffline(warmUp().then(firstPhotoDone)).catch(report);
}

void start();
