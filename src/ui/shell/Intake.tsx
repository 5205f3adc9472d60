/**
 * The ways in for files that work on every screen: the picker, dropping and pasting. No picker has
 * an `accept` list, because with one a phone hands over a copy that is converted or has lost its GPS.
 */
import { useEffect, useState, type ReactNode } from 'react';
import { droppedEntries, entriesOf, receive } from '../../state/intake.ts';
import { report } from '../../state/messages.ts';

export const pickPhotos = (): void => document.querySelector<HTMLInputElement>('#photos')!.click();

/** Opens the browser's picker for one purpose. */
export function pick(kind: 'file' | 'folder', use: (files: File[]) => Promise<unknown>): void {
  const input = document.createElement('input');
  Object.assign(input, {
    type: 'file',
    webkitdirectory: kind === 'folder',
  });
  input.addEventListener(
    'change',
    () => input.files!.length > 0 && use([...input.files!]).catch(report),
  );
  input.click();
}

export const pickFolder = (): void => pick('folder', (files) => receive(entriesOf(files)));

const hasFiles = (event: DragEvent): boolean =>
  event.dataTransfer?.types.includes('Files') ?? false;

export function Intake(): ReactNode {
  const [dropping, setDropping] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = <Type extends keyof WindowEventMap>(
      type: Type,
      listener: (event: WindowEventMap[Type]) => void,
    ): void => addEventListener(type, listener, { signal: listening.signal });
    on('dragover', (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      setDropping(true);
    });
    on('dragleave', (event) => event.relatedTarget ?? setDropping(false));
    on('drop', (event) => {
      setDropping(false);
      if (!hasFiles(event)) return;
      event.preventDefault();
      droppedEntries(event).then(receive).catch(report);
    });
    on('paste', ({ clipboardData }) => {
      if (clipboardData?.files.length) receive(entriesOf(clipboardData.files)).catch(report);
    });
    return () => listening.abort();
  }, []);
  return (
    <>
      <input
        id="photos"
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files!.length > 0) receive(entriesOf(target.files!)).catch(report);
          target.value = '';
        }}
      />
      {dropping && <div className="dropping">Drop to open</div>}
    </>
  );
}
