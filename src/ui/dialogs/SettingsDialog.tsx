import type { ReactNode } from 'react';
import { version } from '../../../package.json';
import { prefer, usePreferences } from '../../state/preferences.ts';
import { useRoute } from '../../state/route.ts';
import { useWorker } from '../../state/worker.ts';
import { Segments } from '../parts/controls.tsx';
import { backendName } from '../parts/text.ts';
import { Dialog } from './Dialog.tsx';

const THEMES = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;
const BACKENDS = [
  ['auto', 'Automatic'],
  ['webgpu', 'WebGPU'],
  ['wasm', 'WASM'],
] as const;

export function SettingsDialog(): ReactNode {
  const { theme, backend } = usePreferences();
  const status = useWorker((state) => state.backend);
  return (
    <Dialog title="Settings">
      <h3>Theme</h3>
      <Segments
        label="Theme"
        value={theme}
        options={THEMES}
        onChange={(value) => prefer({ theme: value })}
      />
      <h3>Back end</h3>
      <Segments
        label="Back end"
        value={backend}
        options={BACKENDS}
        onChange={(value) => prefer({ backend: value })}
      />
      <p className="muted">
        Automatic uses WebGPU where there is a graphics processor, and WASM otherwise.
        {status && ` Now: ${backendName(status)}, ${status.detail}.`}
      </p>
      <h3>Keys</h3>
      <p className="muted">
        In the viewer: arrows pan, + and − zoom, 0 fits and 1 shows actual pixels. Hold O for the
        original.
      </p>
      <p className="muted">
        Degrain {version} ·{' '}
        <a href="#/benchmark" onClick={() => useRoute.setState({ dialog: undefined })}>
          Benchmark
        </a>{' '}
        ·{' '}
        <a href="notices.txt" target="_blank">
          Licences
        </a>
      </p>
    </Dialog>
  );
}
