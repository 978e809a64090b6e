import { Ld19Driver } from '../../hardware/ld19/driver.js';
import { POINTS_PER_FRAME } from '../../hardware/ld19/frame.js';

/** The keys of `--json`, apart from the scans. Lengths are in metres. */
export interface CaptureSummary {
  readonly bytes: number;
  readonly frames: number;
  readonly points: number;
  readonly no_returns: number;
  readonly crc_errors: number;
  readonly skipped_bytes: number;
  readonly interruptions: number;
  readonly dropped_scans: number;
  /** Turns a second, by the frames' own account. */
  readonly scan_rate: number;
  /** Null if nothing returned. */
  readonly nearest: number | null;
  readonly farthest: number | null;
}

export interface DecodedCapture {
  readonly summary: CaptureSummary;
  /** The ranges of each whole turn, counter-clockwise from the lidar's front. */
  readonly scans: readonly Float32Array[];
}

/** Reads a capture as the driver would, but keeps every distance, however near or far. */
export function decodeCapture(bytes: Uint8Array, beams: number): DecodedCapture {
  const scans: Float32Array[] = [];
  let [noReturns, speedSum, nearest, farthest] = [0, 0, Infinity, 0];
  const layout = { beams, rangeMin: 0, rangeMax: Infinity, yaw: 0, mirrored: false };
  const driver = new Ld19Driver(layout, {
    scan: ({ ranges }) => scans.push(ranges.slice()),
    frame: ({ speed, distances }) => {
      speedSum += speed;
      for (const distance of distances) {
        if (distance === 0) noReturns++;
        else nearest = Math.min(nearest, distance);
        farthest = Math.max(farthest, distance);
      }
    },
  });
  driver.push(bytes, 0);
  const { frames, crcErrors, skippedBytes } = driver.parser;
  const summary = {
    bytes: bytes.length,
    frames,
    points: frames * POINTS_PER_FRAME,
    no_returns: noReturns,
    crc_errors: crcErrors,
    skipped_bytes: skippedBytes,
    interruptions: driver.interruptions,
    dropped_scans: driver.droppedScans,
    scan_rate: speedSum / frames / 360,
    nearest: farthest > 0 ? nearest / 1000 : null,
    farthest: farthest > 0 ? farthest / 1000 : null,
  };
  return { summary, scans };
}

/** In pieces, since a long capture makes more text than one string should hold. */
export function* formatJson({ summary, scans }: DecodedCapture): Generator<string> {
  yield `${JSON.stringify(summary).slice(0, -1)},"scans":[`;
  for (const [index, ranges] of scans.entries()) {
    const scan = {
      angle_min: 0,
      angle_increment: (2 * Math.PI) / ranges.length,
      ranges: Array.from(ranges, (range) => Math.round(range * 1000) / 1000),
    };
    yield (index > 0 ? ',' : '') + JSON.stringify(scan);
  }
  yield ']}\n';
}

/** What the last scan sees in four directions, by which to check the mounting. */
function describeSides(ranges: Float32Array): string {
  const sides = ['ahead', 'left', 'behind', 'right'].map((side, quarter) => {
    const range = ranges[Math.round((quarter * ranges.length) / 4)];
    return `${side} ${Number.isFinite(range) ? `${range.toFixed(3)} m` : 'nothing'}`;
  });
  return sides.join(', ');
}

export function formatText({ summary, scans }: DecodedCapture): string {
  const { nearest, farthest } = summary;
  const last = scans.at(-1);
  const rows = [
    ['Bytes', `${summary.bytes}, of which ${summary.skipped_bytes} outside frames`],
    ['Frames', `${summary.frames} good, ${summary.crc_errors} damaged`],
    ['Points', `${summary.points}, of which ${summary.no_returns} with no return`],
    ['Distances', nearest === null ? 'none' : `${nearest} to ${farthest} m`],
    ['Spin', `${summary.scan_rate.toFixed(2)} Hz`],
    ['Interruptions', `${summary.interruptions}`],
    ['Scans', `${scans.length} whole, ${summary.dropped_scans} dropped`],
    ...(last ? [['Last scan', `${last.length} beams: ${describeSides(last)}`]] : []),
  ];
  return rows.map(([label, value]) => `${label.padEnd(15)}${value}\n`).join('');
}
