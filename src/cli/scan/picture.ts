import { encodePng } from '../../formats/image/write-png.js';
import { isFan } from '../../raycast/pattern.js';
import { type SphericalPattern } from '../../model/ray-pattern.js';
import type { Scan } from '../../sensors/range-sensor.js';

type Colour = readonly number[];

/** Pixels. */
const SIZE = 800;
const LEAST_HEIGHT = 128;
const [UNSEEN, SEEN, GRID] = [
  [205, 209, 214],
  [255, 255, 255],
  [170, 180, 195],
];
const [RETURN, SENSOR] = [
  [200, 30, 45],
  [20, 80, 200],
];
const [NO_RETURN, TOO_CLOSE] = [
  [0, 0, 0],
  [255, 0, 255],
];
/** From near to far, ever darker. */
const RAMP = [
  [255, 245, 150],
  [245, 165, 60],
  [205, 75, 80],
  [115, 45, 130],
  [30, 40, 105],
];

class Canvas {
  readonly data: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
    colourAt: (x: number, y: number) => Colour,
  ) {
    this.data = new Uint8Array(3 * width * height);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) this.data.set(colourAt(x, y), 3 * (y * width + x));
    }
  }

  dot(x: number, y: number, radius: number, colour: Colour): void {
    for (let dy = -radius; dy <= radius; dy++) {
      for (let dx = -radius; dx <= radius; dx++) {
        this.data.set(colour, 3 * (Math.round(y + dy) * this.width + Math.round(x + dx)));
      }
    }
  }
}

function rangeExtent(ranges: Float32Array): { nearest: number; farthest: number } {
  const valid = ranges.filter(Number.isFinite);
  return {
    nearest: valid.reduce((a, b) => Math.min(a, b), Infinity),
    farthest: valid.reduce((a, b) => Math.max(a, b), 0),
  };
}

/** The sensor's plane from above, ahead being up. Grid lines are a power of ten metres apart. */
function topView(pattern: SphericalPattern, ranges: Float32Array): [Canvas, string] {
  const { angleMin, angleIncrement, rangeMax } = pattern;
  const middle = SIZE / 2;
  const reach = rangeExtent(ranges).farthest || rangeMax;
  const scale = (middle - 20) / reach;
  const spacing = 10 ** Math.floor(Math.log10(reach / 2));
  const onGrid = (offset: number): boolean =>
    Math.floor(offset / scale / spacing) !== Math.floor((offset - 1) / scale / spacing);
  const perTurn = (2 * Math.PI) / Math.abs(angleIncrement);
  const canvas = new Canvas(SIZE, SIZE, (x, y) => {
    const [ahead, left] = [middle - y, middle - x];
    if (onGrid(ahead) || onGrid(left)) return GRID;
    const steps = (Math.atan2(left, ahead) - angleMin) / angleIncrement + 0.5;
    const range = ranges[Math.floor(((steps % perTurn) + perTurn) % perTurn)];
    return Math.hypot(ahead, left) < Math.min(range, rangeMax) * scale ? SEEN : UNSEEN;
  });
  ranges.forEach((range, beam) => {
    if (!Number.isFinite(range)) return;
    const [angle, pixels] = [angleMin + beam * angleIncrement, range * scale];
    canvas.dot(middle - pixels * Math.sin(angle), middle - pixels * Math.cos(angle), 1, RETURN);
  });
  canvas.dot(middle, middle, 4, SENSOR);
  for (let ahead = 0; ahead < 16; ahead++) canvas.dot(middle, middle - ahead, 1, SENSOR);
  return [canvas, `from above, ahead is up, ${spacing} m a square`];
}

function shade(share: number): Colour {
  const along = share * (RAMP.length - 1);
  const step = Math.min(Math.floor(along), RAMP.length - 2);
  return RAMP[step].map((from, i) => from + (RAMP[step + 1][i] - from) * (along - step));
}

/** A block of pixels for each ray, as the sensor sees them: up is up, and left is left. */
function rangeImage({ spec: { pattern }, ranges }: Scan): [Canvas, string] {
  const { rows, columns } = pattern;
  const topDown = Array.from({ length: rows }, (_, row) => row);
  const spherical = pattern.model === 'spherical' ? pattern : undefined;
  if (spherical) topDown.sort((a, b) => spherical.elevations[b] - spherical.elevations[a]);
  const mirrored = spherical && spherical.angleIncrement > 0;
  const wide = Math.max(1, Math.round(SIZE / Math.max(rows, columns)));
  const high = columns > 8 * SIZE ? 1 : Math.max(wide, Math.ceil(LEAST_HEIGHT / rows));
  const { nearest, farthest } = rangeExtent(ranges);
  const span = Math.log1p(farthest) - Math.log1p(nearest) || 1;
  const canvas = new Canvas(columns * wide, rows * high, (x, y) => {
    const column = Math.floor(x / wide);
    const row = topDown[Math.floor(y / high)];
    const range = ranges[row * columns + (mirrored ? columns - 1 - column : column)];
    if (!Number.isFinite(range)) return range > 0 ? NO_RETURN : TOO_CLOSE;
    return shade((Math.log1p(range) - Math.log1p(nearest)) / span);
  });
  const key = `yellow is ${nearest.toFixed(2)} m, blue ${farthest.toFixed(2)} m, black no return`;
  return [canvas, nearest <= farthest ? key : 'no returns'];
}

/** A PNG of a scan, and the words that explain it. */
export function drawScan(scan: Scan): { png: Uint8Array; key: string } {
  const { pattern } = scan.spec;
  const [{ width, height, data }, key] = isFan(pattern)
    ? topView(pattern, scan.ranges)
    : rangeImage(scan);
  return { png: encodePng(width, height, data), key };
}
