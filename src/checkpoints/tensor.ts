/** A tensor in a checkpoint: a strided view of a storage, read only when it is needed. */
import { DegrainError } from '../errors.ts';
import { viewOf } from '../image/bytes.ts';

interface Element {
  size: number;
  read(view: DataView, at: number): number;
}

function half(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 0
      ? fraction * 2 ** -14
      : exponent === 31
        ? NaN
        : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
}

const word = new DataView(new ArrayBuffer(4));
function brainFloat(bits: number): number {
  word.setUint32(0, bits << 16);
  return word.getFloat32(0);
}

/** The integer types appear in the counters of optimisers and batch norms. */
export const ELEMENTS = new Map<string, Element>([
  ['FloatStorage', { size: 4, read: (view, at) => view.getFloat32(at, true) }],
  ['DoubleStorage', { size: 8, read: (view, at) => view.getFloat64(at, true) }],
  ['HalfStorage', { size: 2, read: (view, at) => half(view.getUint16(at, true)) }],
  ['BFloat16Storage', { size: 2, read: (view, at) => brainFloat(view.getUint16(at, true)) }],
  ['LongStorage', { size: 8, read: (view, at) => Number(view.getBigInt64(at, true)) }],
  ['IntStorage', { size: 4, read: (view, at) => view.getInt32(at, true) }],
  ['ByteStorage', { size: 1, read: (view, at) => view.getUint8(at) }],
  ['BoolStorage', { size: 1, read: (view, at) => view.getUint8(at) }],
]);

export const isCount = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;
const areCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length <= 8 && value.every(isCount);

export const damaged = (what: string): DegrainError =>
  new DegrainError('damaged', `the checkpoint is truncated or damaged (${what}).`);

/** Private fields throughout, since a pickle can set the public properties of any object. */
export class Storage {
  readonly #element: Element;
  readonly #count: number;
  #view: DataView | undefined;

  constructor(element: Element, count: number) {
    this.#element = element;
    this.#count = count;
    Object.freeze(this);
  }

  get count(): number {
    return this.#count;
  }

  get filled(): boolean {
    return this.#view !== undefined;
  }

  /** Takes its data from the start of `bytes`, and returns how many that was. */
  fill(bytes: Uint8Array): number {
    const length = this.#count * this.#element.size;
    if (bytes.length < length) throw damaged("a tensor's data is cut short");
    this.#view = viewOf(bytes);
    return length;
  }

  at(index: number): number {
    return this.#element.read(this.#view!, index * this.#element.size);
  }
}

export class Tensor {
  readonly #storage: Storage;
  readonly #offset: number;
  readonly #shape: number[];
  readonly #strides: number[];

  constructor(storage: unknown, offset: unknown, shape: unknown, strides: unknown) {
    const wellFormed =
      storage instanceof Storage && isCount(offset) && areCounts(shape) && areCounts(strides);
    if (!wellFormed || shape.length !== strides.length) throw damaged('a tensor is malformed');
    const last = shape.reduce((sum, side, axis) => sum + (side - 1) * strides[axis]!, offset);
    if (!shape.includes(0) && last >= storage.count)
      throw damaged('a tensor reaches past its data');
    [this.#storage, this.#offset, this.#shape, this.#strides] = [
      storage,
      offset,
      [...shape],
      [...strides],
    ];
    Object.freeze(this);
  }

  get shape(): number[] {
    return [...this.#shape];
  }

  /** Row-major. Check the shape first: strides of 0 let a small file claim any size. */
  values(): Float32Array {
    const [shape, strides] = [this.#shape, this.#strides];
    const values = new Float32Array(shape.reduce((product, side) => product * side, 1));
    let to = 0;
    const walk = (axis: number, from: number): void => {
      if (axis === shape.length) values[to++] = this.#storage.at(from);
      else for (let i = 0; i < shape[axis]!; i++) walk(axis + 1, from + i * strides[axis]!);
    };
    walk(0, this.#offset);
    return values;
  }
}
