import { InputError } from '../../core/errors.js';

/** A lidar that sends the LD19's frames. */
export interface LidarModel {
  readonly name: string;
  readonly baudRate: number;
  readonly samplesPerSecond: number;
  /** Metres. */
  readonly rangeMin: number;
  readonly rangeMax: number;
  /** The default length of a scan: about the points of one turn at 10 Hz. */
  readonly beams: number;
}

/** What these lidars report for a white wall, which every simulated surface is to them. */
export const WHITE_INTENSITY = 200;

export const LD19: LidarModel = {
  name: 'LD19',
  baudRate: 230_400,
  samplesPerSecond: 4500,
  rangeMin: 0.02,
  rangeMax: 12,
  beams: 456,
};

export const LIDAR_MODELS: readonly LidarModel[] = [
  LD19,
  { ...LD19, name: 'LD06' },
  { ...LD19, name: 'STL-19P', samplesPerSecond: 5000, rangeMin: 0.03, beams: 500 },
  {
    name: 'STL-27L',
    baudRate: 921_600,
    samplesPerSecond: 21_600,
    rangeMin: 0.03,
    rangeMax: 25,
    beams: 2160,
  },
];

/** Takes any case and punctuation, with or without the vendor's prefix: `LDLiDAR_STL27L`, `ld06`. */
export function findLidarModel(name: string): LidarModel | undefined {
  return LIDAR_MODELS.find((model) => bareName(model.name) === bareName(name));
}

function bareName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
    .replace(/^(ldlidar|ldrobot)/, '');
}

/** As `findLidarModel`, for a name that the user gave. */
export function requireLidarModel(name: string): LidarModel {
  const model = findLidarModel(name);
  if (model) return model;
  throw new InputError(
    `"${name}" is no lidar that the ld19 driver reads.`,
    `Give one of ${LIDAR_MODELS.map((known) => known.name).join(', ')}.`,
  );
}
