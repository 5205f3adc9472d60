import { LoaderCircle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismiss, useMessages } from '../../state/messages.ts';
import { photoOf, useWorkspace } from '../../state/workspace/store.ts';

export function Messages(): ReactNode {
  const messages = useMessages((state) => state.messages);
  const opening = useWorkspace((state) => photoOf(state.arriving[0]?.[0], state));
  return (
    <section className="messages stack" aria-label="Messages" aria-live="polite">
      {opening && (
        <p className="message row">
          <LoaderCircle size={16} className="spin" /> Opening {opening.file.name}…
        </p>
      )}
      {messages.map(({ kind, text }) => (
        <div key={text} className={`message row ${kind}`}>
          <p className="grow" role={kind === 'error' ? 'alert' : undefined}>
            {text}
          </p>
          <button className="quiet" aria-label="Dismiss" onClick={() => dismiss(text)}>
            <X size={16} />
          </button>
        </div>
      ))}
    </section>
  );
}
