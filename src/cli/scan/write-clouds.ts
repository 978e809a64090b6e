import { extname } from 'node:path';
import { SingleBar } from 'cli-progress';
import { InputError } from '../../core/errors.js';
import { writeInPieces } from '../../core/write-file.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import { NO_HIT, POSE_STRIDE } from '../../raycast/caster.js';
import { FIRST_OBJECT_ID, type Scene, WALLS_ID } from '../../world/scene.js';
import { CLOUD_HEADERS, quoted } from './cloud-formats.js';
import { LabelledPoints } from './labelled-points.js';
import type { PosedScan } from './survey.js';

/** In a file's name, this stands for the pose's number, and gives each pose a file. */
const NUMBER_MARK = '{n}';
/** Metres. Beyond it, single precision is coarser than a millimetre. */
const FLOAT_REACH = 16_384;
const ORIGIN = Float64Array.of(0, 0, 0, 0, 0, 0, 1);

export interface CloudJob {
  readonly output: string;
  readonly frame: 'world' | 'sensor';
  readonly spec: RangeSensorSpec;
  readonly scene: Scene;
  readonly poses: Float64Array;
  readonly force?: boolean;
}

export interface CloudSummary {
  poses: number;
  points: number;
  files: string[];
  /** Object names by label. */
  labels: Record<number, string>;
}

export function cloudHeaderFor(file: string): NonNullable<(typeof CLOUD_HEADERS)[string]> {
  const header = CLOUD_HEADERS[extname(file).toLowerCase()];
  if (header) return header;
  throw new InputError("A cloud's name must end in .pcd or .ply.", 'Add one of them.', { file });
}

export function cloudFiles(output: string, poseCount: number): string[] {
  return Array.from({ length: output.includes(NUMBER_MARK) ? poseCount : 1 }, (_, number) =>
    output.replaceAll(NUMBER_MARK, String(number).padStart(6, '0')),
  );
}

function listLabels(
  { walls, objects = [] }: Scene,
  { noise }: RangeSensorSpec,
): Record<number, string> {
  const labels: Record<number, string> = walls.length > 0 ? { [WALLS_ID]: 'walls' } : {};
  objects.forEach(({ name }, i) => (labels[FIRST_OBJECT_ID + i] = name));
  if (noise.some(({ type }) => type === 'uniform_dust')) labels[NO_HIT] = 'dust';
  return labels;
}

function progressBar(): SingleBar {
  return new SingleBar({
    format: '{bar} {value}/{total} poses, {eta_formatted} left',
    barsize: 30,
    etaBuffer: 1000,
    linewrap: true,
    noTTYOutput: true,
  });
}

/** Writes the scans as labelled points: all in one file, or a file for each. */
export async function writeClouds(
  scans: AsyncIterator<PosedScan, void>,
  { output, frame, spec, scene, poses, force }: CloudJob,
): Promise<CloudSummary> {
  const total = poses.length / POSE_STRIDE;
  const labels = listLabels(scene, spec);
  const wide = frame === 'world' && poses.some((value) => Math.abs(value) > FLOAT_REACH);
  const comments = [
    `sensor ${quoted(spec.name)}, in the ${frame} frame`,
    ...Object.entries(labels).map(([label, name]) => `label ${label} ${quoted(name)}`),
  ];
  const header = (points: number): Uint8Array =>
    Buffer.from(`${cloudHeaderFor(output)(points, { wide, comments }).join('\n')}\n`);
  const encoder = new LabelledPoints(spec.pattern, wide);
  const files = cloudFiles(output, total);
  const summary: CloudSummary = { poses: total, points: 0, files, labels };
  const perFile = total / files.length;
  const bar = total > 1 ? progressBar() : undefined;
  bar?.start(total, 0);
  try {
    for (const file of files) {
      await writeInPieces(file, { force }, async (write) => {
        let points = 0;
        write(header(0));
        for (let i = 0; i < perFile; i++) {
          const scan = (await scans.next()).value as PosedScan;
          const records = encoder.encode(scan, frame === 'world' ? scan.pose : ORIGIN, scan.number);
          write(records);
          points += records.length / encoder.recordBytes;
          bar?.increment();
        }
        write(header(points), 0);
        summary.points += points;
      });
    }
  } finally {
    bar?.stop();
  }
  return summary;
}
