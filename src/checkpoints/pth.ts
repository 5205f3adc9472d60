/** Reads PyTorch's two file formats as data. Nothing that a pickle names is ever run. */
import { unzipSync } from 'fflate';
import pickle from 'pickleparser';
import { DegrainError } from '../errors.ts';
import { ascii, viewOf } from '../image/bytes.ts';
import { damaged, ELEMENTS, isCount, Storage, Tensor } from './tensor.ts';

export const CHECKPOINT_MEGABYTES = 500;
/** After the pickle protocol's two bytes: PyTorch's magic number. */
const LEGACY_MAGIC = [0x8a, 0x0a, 0x6c, 0xfc, 0x9c, 0x46, 0xf9, 0x20, 0x6a, 0xa8, 0x50, 0x19, 0x2e];

export function checkCheckpointSize(bytes: number): void {
  if (bytes > CHECKPOINT_MEGABYTES * 1e6) {
    throw new DegrainError(
      'too-large',
      `the checkpoint is larger than the limit of ${CHECKPOINT_MEGABYTES} MB.`,
    );
  }
}

/** A parser that knows only tensors, and notes the storages that they refer to. */
function parserInto(storages: Map<string, Storage>): InstanceType<typeof pickle.Parser> {
  const storageTypes = new Map<unknown, string>();
  const resolveName = (module: string, name: string): ((...values: never[]) => unknown) => {
    if (module === 'torch' && ELEMENTS.has(name)) {
      const token = (): never => {
        throw damaged('it calls a storage type');
      };
      storageTypes.set(token, name);
      return token;
    }
    switch (`${module}.${name}`) {
      case 'collections.OrderedDict':
        return (entries?: [unknown, unknown][]) => new Map(entries);
      case 'torch._utils._rebuild_tensor':
      case 'torch._utils._rebuild_tensor_v2':
        return (storage, offset, shape, strides) => new Tensor(storage, offset, shape, strides);
      case 'torch._utils._rebuild_parameter':
        return (tensor) => tensor;
      default:
        throw new DegrainError(
          'unsupported',
          `the checkpoint asks for ${`${module}.${name}`.slice(0, 80)}, which is not part of a tensor. Save only the model's state_dict().`,
        );
    }
  };
  const resolveStorage = (id: unknown): Storage => {
    const [kind, type, key, , count, view] = Array.isArray(id) ? (id as unknown[]) : [];
    const element = ELEMENTS.get(storageTypes.get(type) ?? '');
    if (kind !== 'storage' || !element || typeof key !== 'string' || !isCount(count) || view) {
      throw damaged('a storage is malformed');
    }
    if (!storages.has(key)) storages.set(key, new Storage(element, count));
    return storages.get(key)!;
  };
  return new pickle.Parser({
    unpicklingTypeOfDictionary: 'Map',
    nameResolver: { resolve: resolveName },
    persistentResolver: { resolve: resolveStorage },
  });
}

function readZip(bytes: Uint8Array, storages: Map<string, Storage>): unknown {
  let unpacked = 0;
  const entries = unzipSync(bytes, {
    filter: ({ size, originalSize }) => {
      checkCheckpointSize((unpacked += Math.max(size, originalSize)));
      return true;
    },
  });
  const main = Object.keys(entries).find((name) => /^[^/]*\/data\.pkl$/.test(name));
  if (!main)
    throw new DegrainError('unsupported', 'this is a ZIP file, but not a PyTorch checkpoint.');
  const folder = main.slice(0, -'data.pkl'.length);
  if (ascii(entries[`${folder}byteorder`] ?? new Uint8Array()) === 'big') {
    throw new DegrainError('unsupported', 'the checkpoint was saved on a big-endian machine.');
  }
  const root = parserInto(storages).parse(entries[main]!);
  for (const [key, storage] of storages)
    storage.fill(entries[`${folder}data/${key}`] ?? new Uint8Array());
  return root;
}

function readLegacy(bytes: Uint8Array, storages: Map<string, Storage>): unknown {
  const reader = new pickle.BufferReader(bytes);
  reader.skip(2 + LEGACY_MAGIC.length);
  const parser = parserInto(storages);
  // Four pickles: the format's version, the machine, the object, and the order of the storages.
  const [, , root, keys] = Array.from({ length: 4 }, () => parser.read<unknown>(reader));
  let at = reader.position;
  for (const key of keys as string[]) {
    const storage = storages.get(key);
    if (
      !storage ||
      at + 8 > bytes.length ||
      Number(viewOf(bytes).getBigInt64(at, true)) !== storage.count
    ) {
      throw damaged("a storage's length is wrong");
    }
    at += 8 + storage.fill(bytes.subarray(at + 8));
  }
  if (![...storages.values()].every((storage) => storage.filled))
    throw damaged('a storage is missing');
  return root;
}

/** Every dictionary of tensors in the file, outermost first, without wrappers' prefixes. */
function stateDicts(root: unknown): Map<string, Tensor>[] {
  const found = [];
  const containers = new Set([root]);
  for (const container of containers) {
    if (!(container instanceof Map)) continue;
    const tensors = new Map<string, Tensor>();
    for (const [key, value] of Map.prototype.entries.call(container)) {
      if (value instanceof Tensor && typeof key === 'string') {
        tensors.set(key.replace(/^(module\.|_orig_mod\.)+/, ''), value);
      } else containers.add(value);
    }
    if (tensors.size > 0) found.push(tensors);
  }
  return found;
}

const isLegacy = (bytes: Uint8Array): boolean =>
  LEGACY_MAGIC.every((byte, i) => bytes[i + 2] === byte);

/** PyTorch's ZIP begins with its pickle. */
export const startsLikeCheckpoint = (head: Uint8Array): boolean =>
  isLegacy(head) || /^PK.*\/data\.pkl/s.test(ascii(head));

export function readCheckpoint(bytes: Uint8Array): Map<string, Tensor>[] {
  if (bytes.length === 0) throw new DegrainError('damaged', 'the file is empty.');
  checkCheckpointSize(bytes.length);
  const head = ascii(bytes, 0, 256);
  if (/^\s*</.test(head))
    throw new DegrainError(
      'unsupported',
      'this is a web page, not a checkpoint. Download the raw file instead.',
    );
  if (head.startsWith('version https://git-lfs'))
    throw new DegrainError('unsupported', 'this is a Git LFS pointer, not the checkpoint itself.');
  if (!isLegacy(bytes) && !head.startsWith('PK\x03\x04'))
    throw new DegrainError('unsupported', 'this is not a PyTorch checkpoint.');
  try {
    return stateDicts((isLegacy(bytes) ? readLegacy : readZip)(bytes, new Map()));
  } catch (error) {
    throw error instanceof DegrainError ? error : damaged('its structure makes no sense');
  }
}
