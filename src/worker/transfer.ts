/** What comlink does not carry by itself: an AbortSignal, as an argument, and an error's code. */
import { transferHandlers, type TransferHandler } from 'comlink';
import { DegrainError, type ErrorCode } from '../errors.ts';

const signals: TransferHandler<AbortSignal, MessagePort | undefined> = {
  canHandle: (value) => value instanceof AbortSignal,
  serialize(signal) {
    if (signal.aborted) return [undefined, []];
    const { port1, port2 } = new MessageChannel();
    signal.addEventListener('abort', () => port1.postMessage('abort'));
    return [port2, [port2]];
  },
  deserialize(port) {
    if (!port) return AbortSignal.abort();
    const controller = new AbortController();
    port.addEventListener('message', () => {
      controller.abort();
      port.close();
    });
    port.start();
    return controller.signal;
  },
};

const plain = transferHandlers.get('throw')!;
const errors: TransferHandler<
  { value: unknown },
  { code?: ErrorCode; message: string; cause: string }
> = {
  canHandle: (thrown): thrown is { value: unknown } => plain.canHandle(thrown),
  serialize(thrown) {
    if (!(thrown.value instanceof DegrainError)) return plain.serialize(thrown) as never;
    const { code, message, cause } = thrown.value;
    return [{ code, message, cause: cause ? String(cause) : '' }, []];
  },
  deserialize(sent) {
    if (!sent.code) return plain.deserialize(sent) as never;
    throw new DegrainError(sent.code, sent.message, { cause: sent.cause });
  },
};

transferHandlers.set('signal', signals as never).set('throw', errors as never);
