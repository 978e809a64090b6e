import { DrawBlock, type NoiseStream } from '../../math/noise.js';
import type { Readings } from '../readings.js';

export interface NoiseParameter {
  readonly description: string;
  readonly min: number;
  readonly max: number;
  /** A parameter without one must be given. */
  readonly default?: number;
}

/** Changes one scan in place. A miss is Infinity. */
export type NoiseStage = (readings: Readings, draws: NoiseStream) => void;

/** The readers of YAML and SDF both take a model's keys and limits from `parameters`. */
export interface NoiseModel<Name extends string> {
  readonly parameters: Readonly<Record<Name, NoiseParameter>>;
  create(values: Readonly<Record<Name, number>>, rangeMax: number): NoiseStage;
}

/** Metres. */
export const MAX_ERROR = 10_000;

/** A stage leaves nothing here between calls, so a whole fleet's sensors keep one block in cache. */
export const SHARED_BLOCK = new DrawBlock();
