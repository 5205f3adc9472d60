import { useEffect, type ReactNode } from 'react';
import { PUBLISHED } from '../../checkpoints/published.ts';
import { isShipped, type Model, type Network } from '../../denoise/catalogue.ts';
import { BASE } from '../../hosting/protocol.ts';
import { report } from '../../state/messages.ts';
import {
  addModel,
  kindOf,
  putToUse,
  reloadModels,
  removeModel,
  useIsInUse,
} from '../../state/models.ts';
import { storeForOffline, useOffline } from '../../state/offline.ts';
import { useWorker } from '../../state/worker.ts';
import { bytesText } from '../../metrics/format.ts';
import { Failure } from '../parts/controls.tsx';
import { GetButton } from '../parts/GetButton.tsx';
import { pick } from '../shell/Intake.tsx';
import { Dialog } from './Dialog.tsx';

function Entry(props: {
  name: string;
  network: (Network & Pick<Model, 'grey' | 'mosaic'>) | undefined;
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
            `${bytesText(network.bytes + ((network.grey ?? network.mosaic)?.bytes ?? 0))} · ${Math.round(network.graphs.denoise.mac / 1000).toLocaleString('en')} k multiply-adds a pixel`}
        </p>
        <p className="muted">{about}</p>
      </div>
      {children}
    </li>
  );
}

function Installed({ model, about }: { model: Model; about: string }): ReactNode {
  const inUse = useIsInUse(model);
  return (
    <Entry name={model.name} network={model} about={about}>
      {!isShipped(model) && (
        <button onClick={() => removeModel(model).catch(report)}>Remove</button>
      )}
      <button aria-pressed={inUse} onClick={() => putToUse(model)}>
        {inUse ? 'In use' : 'Use'}
      </button>
    </Entry>
  );
}

function Included({ models }: { models: Model[] }): ReactNode {
  const { stored, parts } = useOffline();
  // A model may have been used, and so stored, since the last answer.
  useEffect(() => storeForOffline(), []);
  const absent = models.filter(({ id, onDemand }) => !parts?.includes(onDemand ? id : BASE));
  const stateOf = (model: Model): string =>
    parts ? ` · ${absent.includes(model) ? 'Not stored yet' : 'Stored for offline use'}` : '';
  return (
    <>
      <ul>
        {models.map((model) => (
          <Installed
            key={model.id}
            model={model}
            about={`For ${model.noise === 'photo' ? 'real photos' : 'Gaussian noise'}${stateOf(model)}`}
          />
        ))}
      </ul>
      {parts && absent.length > 0 && (
        <button disabled={stored !== 1} onClick={() => storeForOffline(absent.map(({ id }) => id))}>
          Store all for offline use
        </button>
      )}
    </>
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
      {models.length === 0 && (
        <Failure
          text="The list of models has not loaded."
          onRetry={() => reloadModels().catch(report)}
        />
      )}
      <Included models={models.filter(isShipped)} />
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
            <Entry
              key={published.blob}
              name={published.name}
              network={architectures.find(({ id }) => id === published.architecture)}
              about={published.origin}
            >
              <GetButton published={published} />
            </Entry>
          );
        })}
      </ul>
      <h3>Your own</h3>
      {own.length > 0 && (
        <ul>
          {own.map((model) => (
            <Installed key={model.id} model={model} about={`Added from a file: ${kindOf(model)}`} />
          ))}
        </ul>
      )}
      <button onClick={() => pick('file', ([file]) => addModel(file!))}>
        Add a .pth of paper-size DeamNet or VDN
      </button>
    </Dialog>
  );
}
