import type { Memory } from '../core/memory.js';

/** An invertible 32-bit hash in which every input bit affects every output bit. */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

function hashText(text: string, salt: number): number {
  let hash = salt;
  for (let i = 0; i < text.length; i++) hash = scramble(hash ^ text.charCodeAt(i));
  return hash;
}

/** The ziggurat of Marsaglia and Tsang: layers of one area that together cover the normal curve. */
const LAYERS = 256;
const TAIL_START = 3.6541528853610088;
const LAYER_AREA = 4.92867323399e-3;
const bell = (x: number): number => Math.exp((-x * x) / 2);
/** Half widths, from the bottom up. The bottom layer is widened to stand for the tail. */
const WIDTHS = new Float64Array(LAYERS + 1);
WIDTHS.set([LAYER_AREA / bell(TAIL_START), TAIL_START]);
for (let i = 2; i < LAYERS; i++) {
  WIDTHS[i] = Math.sqrt(-2 * Math.log(LAYER_AREA / WIDTHS[i - 1] + bell(WIDTHS[i - 1])));
}
const HEIGHTS = WIDTHS.map(bell);

/** Scales `bits()` to [-1, 1). V8 boxes the doubles of a `symmetric` call that it does not inline. */
export const PER_BIT = 2 ** -31;

/** A seed that can change. A stream takes up the new value at its next sample. */
export interface Seed {
  value: number;
}

/** How a model is told of its noise, and where it keeps its counters and the rest of its state. */
export interface NoiseOptions {
  readonly seed: number | Seed;
  readonly memory?: Memory;
  /** Names the stream, so that two models with one seed differ. */
  readonly source: string;
  readonly noise: boolean;
}

/**
 * Random numbers keyed by seed, source name and sample number. A sample's draws do not depend on
 * which other samples were drawn, so skipping unread output changes nothing else.
 */
export class NoiseStream {
  readonly #seed: Seed;
  readonly #source: string;
  /** The seed that the key was made from. */
  #keyed = NaN;
  /** The four words of an sfc32 generator, and the two of its key. */
  readonly #state = new Int32Array(6);

  constructor(seed: number | Seed, source: string) {
    this.#seed = typeof seed === 'number' ? { value: seed } : seed;
    this.#source = source;
    this.seek(0);
  }

  /** Moves to the first draw of a sample: a tick, a scan or a reading. */
  seek(sample: number): void {
    if (this.#seed.value !== this.#keyed) this.#makeKey();
    const state = this.#state;
    state[0] = scramble(state[4] ^ sample);
    state[1] = scramble(state[5] + state[0]);
    state[2] = scramble(state[1] ^ Math.floor(sample / 2 ** 32) ^ state[4]);
    state[3] = 1;
  }

  #makeKey(): void {
    const name = `${(this.#keyed = this.#seed.value)}/${this.#source}`;
    this.#state.set([hashText(name, 1), hashText(name, 0x9e3779b9 | 0)], 4);
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const state = this.#state;
    const b = state[1];
    const c = state[2];
    const result = (state[0] + b + state[3]++) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + result;
    return result;
  }

  /** Uniform on [0, 1). */
  uniform(): number {
    return this.bits() / 2 ** 32 + 0.5;
  }

  /** Uniform on [-peak, peak), so of variance peak² / 3. */
  symmetric(peak: number): number {
    return (this.bits() / 2 ** 31) * peak;
  }

  /** Standard normal. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Fills the start of `out` as `count` calls of `bits` would, with the state in registers. */
  fillBits(out: Int32Array, count: number): void {
    const state = this.#state;
    let a = state[0];
    let b = state[1];
    let c = state[2];
    let counter = state[3];
    for (let i = 0; i < count; i++) {
      const result = (a + b + counter) | 0;
      counter = (counter + 1) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + result) | 0;
      out[i] = result;
    }
    state[0] = a;
    state[1] = b;
    state[2] = c;
    state[3] = counter;
  }

  /** Fills the start of `block.normals` with standard normals, far faster than `normal` can. */
  fillNormals({ bits, normals }: DrawBlock, count: number): void {
    this.fillBits(bits, count);
    const widths = WIDTHS;
    // A call in this loop would slow every turn of it, so edge cases queue up in the spent bits.
    let edges = 0;
    for (let i = 0; i < count; i++) {
      const word = bits[i];
      const layer = word & 255;
      const x = ((word >> 7) | 1) * 2 ** -24 * widths[layer];
      normals[i] = x;
      if (Math.abs(x) >= widths[layer + 1]) bits[edges++] = (i << 8) | layer;
    }
    for (let i = 0; i < edges; i++) this.#settleEdge(normals, bits[i] >> 8, bits[i] & 255);
  }

  /** For the one draw in 67 that falls where its layer may stick out from under the curve. */
  #settleEdge(normals: Float64Array, i: number, layer: number): void {
    let x = normals[i];
    while (Math.abs(x) >= WIDTHS[layer + 1]) {
      if (layer === 0) {
        const beyond = -Math.log(1 - this.uniform()) / TAIL_START;
        if (this.uniform() >= bell(beyond)) continue;
        x = Math.sign(x) * (TAIL_START + beyond);
        break;
      }
      if (HEIGHTS[layer] + this.uniform() * (HEIGHTS[layer + 1] - HEIGHTS[layer]) < bell(x)) break;
      const bits = this.bits();
      layer = bits & 255;
      x = ((bits >> 7) | 1) * 2 ** -24 * WIDTHS[layer];
    }
    normals[i] = x;
  }
}

/** Room for draws made in bulk, small enough to stay in the processor's nearest cache. */
export class DrawBlock {
  static readonly SIZE = 1024;
  readonly bits = new Int32Array(DrawBlock.SIZE);
  readonly normals = new Float64Array(DrawBlock.SIZE);
}
