import { useEffect, useEffectEvent, useState } from 'react';
import { viewNext } from '../../state/workspace/store.ts';
import { undoStroke, useTools } from '../../state/workspace/tools.ts';

/** Hears keys anywhere on the page, except in a dialog or where the user is typing. */
function useKey(type: 'keydown' | 'keyup', listener: (event: KeyboardEvent) => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.target as Element).closest('dialog, [type=text]')) listener(event);
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener(type, (event) => onKey(event), listening);
    return () => listening.abort();
  }, [type]);
}

export function useWorkspaceKeys(): void {
  useKey('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    if (key === 'Escape') useTools.setState({ tool: 'pan' });
    if (key === 'z' && (ctrlKey || metaKey)) undoStroke();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const isTaken =
      defaultPrevented || (target as Element).matches('select, input:not([type=checkbox])');
    if (!step || isTaken || ctrlKey || metaKey || altKey) return;
    event.preventDefault();
    viewNext(step);
  });
}

/** Whether the original is being held in view, which the O key does too. */
export function useHold(): [boolean, (held: boolean) => void] {
  const [held, hold] = useState(false);
  useKey('keydown', (event) => {
    if (event.key.toLowerCase() !== 'o' || event.ctrlKey || event.metaKey) return;
    // A list that has the focus would take the letter as a choice.
    event.preventDefault();
    hold(true);
  });
  useKey('keyup', ({ key }) => key.toLowerCase() === 'o' && hold(false));
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('blur', () => hold(false), listening);
    return () => listening.abort();
  }, []);
  return [held, hold];
}
