import { Boxes, CircleCheck, Cpu, MonitorDown, RefreshCw, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { IS_IOS, STORAGE_EXPIRES } from '../../state/device.ts';
import { tell } from '../../state/messages.ts';
import { beginUpdate, useOffline } from '../../state/offline.ts';
import { useRoute, type Screen } from '../../state/route.ts';
import { useWorker } from '../../state/worker.ts';
import { useIsBusy } from '../../state/unsaved.ts';
import { backendName } from '../parts/text.ts';

const HOW_TO_KEEP = `This browser deletes Degrain's files, settings and added models after seven days without a visit. Installing keeps them: choose Share, then Add to ${IS_IOS ? 'Home Screen' : 'Dock'}.`;

function OfflineBadge(): ReactNode {
  const { stored, trouble } = useOffline();
  if (stored === undefined) return null;
  if (stored < 1)
    return (
      <span>
        {trouble
          ? `Not yet offline: ${trouble}`
          : `Saving for offline, ${Math.floor(stored * 100)}%`}
      </span>
    );
  if (STORAGE_EXPIRES)
    return (
      <button className="quiet" onClick={() => tell(HOW_TO_KEEP)}>
        <CircleCheck size={14} /> Ready offline for 7 days. Keep it?
      </button>
    );
  return (
    <span>
      <CircleCheck size={14} /> Ready offline
    </span>
  );
}

function UpdateButton(): ReactNode {
  const busy = useIsBusy();
  return (
    <button
      onClick={beginUpdate}
      disabled={busy}
      title={busy ? 'Available when the current job is done' : 'A new version is ready'}
    >
      <RefreshCw size={15} /> <span className="wide">Update</span>
    </button>
  );
}

export function Header(): ReactNode {
  const screen = useRoute((state) => state.screen);
  const backend = useWorker((state) => state.backend);
  const { update, install } = useOffline();
  const link = (to: Screen, label: string): ReactNode => (
    <a href={`#/${to}`} aria-current={screen === to ? 'page' : undefined}>
      {label}
    </a>
  );
  return (
    <header className="header">
      <h1 className="brand">
        <img src="icons/icon.svg" alt="" width={26} height={26} />{' '}
        <span className="wide">Degrain</span>
      </h1>
      <nav aria-label="Screens">
        {link('photo', 'Photo')}
        {link('playground', 'Playground')}
      </nav>
      <div className="row muted badges">
        <OfflineBadge />
        {backend && (
          <span title={backend.detail} data-testid="backend">
            <Cpu size={14} /> {backendName(backend)}
          </span>
        )}
      </div>
      <div className="row tools">
        {update && <UpdateButton />}
        {install && (
          <button
            onClick={() =>
              install.prompt().finally(() => useOffline.setState({ install: undefined }))
            }
          >
            <MonitorDown size={15} /> <span className="wide">Install</span>
          </button>
        )}
        <button className="quiet" onClick={() => useRoute.setState({ dialog: 'models' })}>
          <Boxes size={17} /> <span className="wide">Models</span>
        </button>
        <button
          className="quiet"
          aria-label="Settings"
          onClick={() => useRoute.setState({ dialog: 'settings' })}
        >
          <Settings size={17} />
        </button>
      </div>
    </header>
  );
}
