import { useEffect, useState, type ReactNode } from 'react';
import { isShipped, type Model } from '../../denoise/catalogue.ts';
import { durationText } from '../../metrics/format.ts';
import { speedOf } from '../../state/models.ts';
import { useWorker } from '../../state/worker.ts';
import { Notices } from './controls.tsx';

/** How slow a paper-size model is on this device. Says nothing of a shipped one. */
export function CostNotice({ model }: { model: Model }): ReactNode {
  const device = useWorker((state) => state.backend?.device);
  const [speed, setSpeed] = useState<number>();
  useEffect(() => void (device && speedOf(model.id).then(setSpeed, () => {})), [model.id, device]);
  if (isShipped(model) || !speed) return null;
  const time = durationText((model.graphs.denoise.mac * 1e6) / speed);
  const colour = model.channels === 1 ? ', and three times that in colour' : '';
  return <Notices texts={[`${model.name} takes about ${time} a megapixel here${colour}.`]} />;
}
