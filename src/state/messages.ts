/** Things to tell the user that belong to no one screen. */
import { create } from 'zustand';
import { explained, isAbort } from '../errors.ts';

export interface Message {
  kind: 'error' | 'notice';
  text: string;
}

export const useMessages = create<{ messages: Message[] }>(() => ({ messages: [] }));

export function dismiss(text: string): void {
  useMessages.setState(({ messages }) => ({
    messages: messages.filter((message) => message.text !== text),
  }));
}

export function dismissErrors(): void {
  useMessages.setState(({ messages }) => ({
    messages: messages.filter(({ kind }) => kind !== 'error'),
  }));
}

export function tell(text: string, kind: Message['kind'] = 'notice'): void {
  dismiss(text);
  useMessages.setState(({ messages }) => ({ messages: [...messages.slice(-2), { kind, text }] }));
}

/** What to show. The console gets what a library said, for a bug report. */
export function textOf(error: unknown): string {
  const { message, cause } = explained(error);
  if (cause) console.warn(cause);
  return message;
}

/** Work that was cancelled or superseded is no failure. */
export function report(error: unknown): void {
  if (!isAbort(error)) tell(textOf(error), 'error');
}
