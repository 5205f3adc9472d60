import type { ReactNode } from 'react';
import { PUBLISHED, type Published } from '../../checkpoints/published.ts';
import { isShipped, type Model, type Network } from '../../denoise/catalogue.ts';
import { report } from '../../state/messages.ts';
import { addModel, getPublished, removeModel, useDownloads } from '../../state/models.ts';
import { useWorker } from '../../state/worker.ts';
import { chooseModelForAll, useWorkspace, viewedPhoto } from '../../state/workspace/store.ts';
import { bytesText } from '../../metrics/format.ts';
import { pick } from '../shell/Intake.tsx';
import { Dialog } from './Dialog.tsx';

function Entry(props: {
  name: string;
  network: (Network & Pick<Model, 'grey'>) | undefined;
  about: string;
  children: ReactNode;
}): ReactNode {
  const { name, network, about, children } = props;
  return (
    <li className="row" aria-label={name}>
      <div className="grow">
        <p className="name">{name}</p>
        <p className="muted">
          {network &&
            `${bytesText(network.bytes + (network.grey?.bytes ?? 0))} · ${Math.round(network.graphs.denoise.mac / 1000).toLocaleString('en')} k multiply-adds a pixel`}
        </p>
        <p className="muted">{about}</p>
      </div>
      {children}
    </li>
  );
}

function Installed({ model, about }: { model: Model; about: string }): ReactNode {
  const inUse = useWorkspace((state) => (viewedPhoto(state)?.choices ?? state).model === model.id);
  return (
    <Entry name={model.name} network={model} about={about}>
      {!isShipped(model) && (
        <button onClick={() => removeModel(model.id).catch(report)}>Remove</button>
      )}
      <button aria-pressed={inUse} onClick={() => chooseModelForAll(model.id)}>
        {inUse ? 'In use' : 'Use'}
      </button>
    </Entry>
  );
}

function Available({
  published,
  network,
}: {
  published: Published;
  network: Network | undefined;
}): ReactNode {
  const download = useDownloads((state) => state[published.blob]);
  return (
    <Entry name={published.name} network={network} about={published.origin}>
      {download ? (
        <>
          <button onClick={() => download.stop.abort()}>Cancel</button>
          <progress
            aria-label={`Downloading ${published.name}`}
            value={download.received}
            max={network?.bytes}
          />
        </>
      ) : (
        <button onClick={() => getPublished(published).catch(report)}>Get</button>
      )}
    </Entry>
  );
}

export function ModelsDialog(): ReactNode {
  const { models, architectures } = useWorker();
  const own = models.filter(
    (model) => !isShipped(model) && !PUBLISHED.some(({ blob }) => blob === model.id),
  );
  return (
    <Dialog title="Models">
      <h3>Included</h3>
      <ul>
        {models.filter(isShipped).map((model) => (
          <Installed
            key={model.id}
            model={model}
            about={`Degrain's own weights, for ${model.noise === 'photo' ? 'real photos' : 'Gaussian noise'}`}
          />
        ))}
      </ul>
      <h3>The authors’ checkpoints</h3>
      <p className="muted">
        The papers’ exact networks, which are much slower. “Get” downloads one from GitHub and keeps
        it in this browser.
      </p>
      <ul>
        {PUBLISHED.map((published) => {
          const model = models.find(({ id }) => id === published.blob);
          return model ? (
            <Installed key={published.blob} model={model} about={published.origin} />
          ) : (
            <Available
              key={published.blob}
              published={published}
              network={architectures.find(({ id }) => id === published.architecture)}
            />
          );
        })}
      </ul>
      <h3>Your own</h3>
      {own.length > 0 && (
        <ul>
          {own.map((model) => (
            <Installed key={model.id} model={model} about="Added from a file" />
          ))}
        </ul>
      )}
      <button onClick={() => pick('file', ([file]) => addModel(file!))}>
        Add a .pth of paper-size DeamNet or VDN
      </button>
    </Dialog>
  );
}
