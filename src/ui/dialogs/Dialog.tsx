import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useRoute } from '../../state/route.ts';
import { Messages } from '../shell/Messages.tsx';
import './dialog.css';

export function Dialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      closedby="any"
      onClose={() => useRoute.setState({ dialog: undefined })}
    >
      <div className="stack">
        <form method="dialog" className="row">
          <h2 className="grow">{title}</h2>
          <button className="quiet" aria-label="Close">
            <X size={18} />
          </button>
        </form>
        <Messages />
        {children}
      </div>
    </dialog>
  );
}
