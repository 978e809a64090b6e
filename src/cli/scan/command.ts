import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../core/errors.js';
import { MAX_ANGLE } from '../../core/schema.js';
import { checkOutputs, writeOutputs } from '../../core/write-file.js';
import { loadPoses, MAX_COORDINATE, poseNumbers } from '../../formats/poses/load-poses.js';
import { loadRangeSensor } from '../../formats/sensor/load-range-sensor.js';
import { loadWorld } from '../../formats/world/load-world.js';
import type { Pose3D } from '../../math/pose.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import { type BackendChoice, BACKENDS, POSE_STRIDE } from '../../raycast/caster.js';
import { isLevel } from '../../raycast/checks.js';
import { createCaster, MAX_THREADS } from '../../raycast/create-caster.js';
import { isFan } from '../../raycast/pattern.js';
import { createNoiseChain } from '../../sensors/range-sensor.js';
import { visibleScene } from '../../sensors/scene-view.js';
import { ensureAddons } from '../../setup/addons.js';
import { ensureWebGpu } from '../../setup/webgpu.js';
import { isInsideWall } from '../../world/clearance.js';
import type { WorldModel } from '../../world/world.js';
import { parseNumber, parsePath, printWarnings, WORLD_HELP } from '../options.js';
import { describeScan, scanAsJson, scanAsTable } from './report.js';
import { type PosedScan, scansPerBatch, survey, withActors } from './survey.js';
import { cloudFiles, cloudHeaderFor, writeClouds } from './write-clouds.js';

/** Metres: about where a small robot carries its lidar. */
const DEFAULT_HEIGHT = 0.2;
const ALL_EXTRAS = { normals: true, objectIds: true, faceIds: true };

interface Options {
  readonly pose?: Omit<Pose3D, 'roll' | 'pitch'>;
  readonly poses?: string;
  readonly roll: number;
  readonly pitch: number;
  readonly sensor: string;
  readonly output?: string;
  readonly frame: 'world' | 'sensor';
  readonly png?: string;
  readonly backend: BackendChoice;
  readonly threads: 'auto' | number;
  readonly noise: boolean;
  readonly seed: number;
  readonly unknownIsSolid?: boolean;
  readonly allowMissing?: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
}

function parsePose(text: string): Options['pose'] {
  const numbers = text.split(',').map(parseNumber);
  const inBounds = numbers.every((number) => Math.abs(number) <= MAX_COORDINATE);
  if (numbers.length < 3 || numbers.length > 4 || !inBounds) {
    throw new InvalidArgumentError(
      'It must be X,Y,YAW or X,Y,YAW,Z in metres and radians, such as --pose=1,-0.5,1.57. ' +
        'To tilt the sensor, add --roll and --pitch.',
    );
  }
  const [x, y, yaw, z = DEFAULT_HEIGHT] = numbers;
  return { x, y, yaw, z };
}

function numberParser(fits: (value: number) => boolean, wanted: string): (text: string) => number {
  return (text) => {
    if (fits(parseNumber(text))) return parseNumber(text);
    throw new InvalidArgumentError(`It must be ${wanted}.`);
  };
}

const parseSeed = numberParser(Number.isSafeInteger, 'a whole number');
const parseAngle = numberParser((angle) => Math.abs(angle) <= MAX_ANGLE, 'an angle in radians');
const parseThreadCount = numberParser(
  (count) => Number.isInteger(count) && count >= 0 && count <= MAX_THREADS,
  `auto, or a whole number from 0 to ${MAX_THREADS}`,
);
const parseThreads = (text: string): 'auto' | number =>
  text === 'auto' ? text : parseThreadCount(text);

function checkNames({ output, png, poses }: Options): void {
  if (poses && !output) {
    throw new InputError(
      '--poses needs a file to write.',
      'Add --output cloud.pcd or --output cloud.ply.',
    );
  }
  if (output) cloudHeaderFor(output);
  if (png && !/\.png$/i.test(png)) {
    throw new InputError("A picture's name must end in .png.", 'Add it.', { file: png });
  }
}

function readPoseOptions({ pose, poses: file, roll, pitch }: Options): Float64Array {
  if (pose) return Float64Array.from(poseNumbers({ ...pose, roll, pitch }));
  if (!file) throw new InputError('The sensor has no pose.', 'Add --pose=X,Y,YAW or --poses FILE.');
  const { poses, warnings } = loadPoses(file, {
    x: 0,
    y: 0,
    z: DEFAULT_HEIGHT,
    roll,
    pitch,
    yaw: 0,
  });
  printWarnings(warnings);
  return poses;
}

function warnOfPlaces(
  world: WorldModel,
  poses: Float64Array,
  starts: number[],
  level: boolean,
): void {
  const warn = (isWrong: (at: number) => boolean, problem: string): void => {
    const wrong = starts.filter(isWrong);
    if (wrong.length === 0) return;
    const which = `, at ${wrong.length} of the poses from number ${wrong[0] / POSE_STRIDE} on`;
    printWarnings([`The sensor ${problem}${starts.length > 1 ? which : ''}.`]);
  };
  const offWalls = (at: number): boolean => poses[at + 2] < 0 || poses[at + 2] > world.wallHeight;
  warn(
    (at) => !offWalls(at) && isInsideWall(world, poses[at], poses[at + 1]),
    `is ${world.grid ? 'inside a wall' : 'outside the room'}`,
  );
  if (level && world.walls.length > 0) {
    warn(offWalls, `misses the walls, which rise from 0 to ${world.wallHeight} m`);
  }
}

/** Passes the scans on, having drawn the first. */
async function* drawingFirst(
  scans: AsyncIterable<PosedScan>,
  { png: file, force }: Options,
): AsyncGenerator<PosedScan, void> {
  for await (const scan of scans) {
    if (file && scan.number === 0) {
      const { png, key } = (await import('./picture.js')).drawScan(scan);
      await writeOutputs([{ file, content: png, force }]);
      console.error(`${file}: ${key}`);
    }
    yield scan;
  }
}

/** The sensor as this command uses it: standing still, and labelling if there is a cloud to write. */
function loadChosenSensor({ sensor, output, noise }: Options): RangeSensorSpec {
  const spec = loadRangeSensor(sensor);
  printWarnings(spec.warnings);
  return { ...spec, noise: noise ? spec.noise : [], extras: output ? ALL_EXTRAS : spec.extras };
}

async function scan(name: string, options: Options): Promise<void> {
  const { output, png, frame, threads, unknownIsSolid, allowMissing, force, json } = options;
  checkNames(options);
  const spec = loadChosenSensor(options);
  const poses = readPoseOptions(options);
  const scene = withActors(await loadWorld(name, { unknownIsSolid, allowMissing }));
  printWarnings(scene.warnings);
  const starts = Array.from({ length: poses.length / POSE_STRIDE }, (_, i) => i * POSE_STRIDE);
  const files = [...(output ? cloudFiles(output, starts.length) : []), ...(png ? [png] : [])];
  checkOutputs(files.map((file) => ({ file, force })));
  const level = starts.every((at) => isLevel(poses, at));
  warnOfPlaces(scene, poses, starts, level && isFan(spec.pattern));
  if (options.backend !== 'js') await ensureAddons();
  if (options.backend === 'gpu') await ensureWebGpu();
  const seen = visibleScene(scene, spec);
  const caster = await createCaster(seen, spec.pattern, {
    backend: options.backend,
    threads,
    level,
    batch: scansPerBatch(spec, starts.length),
  });
  try {
    if (caster.notice) console.error(caster.notice);
    const noise = createNoiseChain(spec, options);
    const scans = drawingFirst(survey(spec, caster, noise, poses), options);
    const about = { sensor: spec.name, backend: caster.backend };
    const title = `${about.sensor} on the ${about.backend} backend`;
    if (output) {
      const summary = await writeClouds(scans, { output, frame, spec, scene: seen, poses, force });
      const text = `${title}: ${summary.points} points in ${output}`;
      console.log(json ? JSON.stringify({ ...about, ...summary }) : text);
    } else {
      const only = (await scans.next()).value as PosedScan;
      if (json) console.log(JSON.stringify({ ...about, ...scanAsJson(only) }));
      else console.log(`# ${title}: ${describeScan(only)}${png ? '' : `\n${scanAsTable(only)}`}`);
    }
  } finally {
    await caster.dispose();
  }
}

const DETAILS = `
A table of poses is parted by commas, semicolons, tabs or spaces. Its header may
name x, y, z, roll, pitch, yaw, qx, qy, qz and qw, with units as in "x (mm)" or
"yaw_deg". Without a header, a row is x y yaw [z], or x y z roll pitch yaw, or x
y z qx qy qz qw, or a time and those seven.

A cloud is binary. Each point has x, y, z, a normal, label (the object's id),
face_id and pose (from 0). Coordinates are floats, or doubles once a pose lies
over 16 km from the origin.

--json has sensor, backend, rows, columns, range_min, range_max, ranges (null
for no reading) and too_close. A fan adds angle_min and angle_increment, and a
ranger adds range. With --output it has poses, points, files and labels instead.`;

export function define(command: Command): void {
  const frame = new Option('--frame <frame>', "the frame of the cloud's points");
  const poses = new Option('--poses <file>', 'a table of poses, to scan into --output');
  command
    .description('scan a world from one pose or many')
    .addHelpText('after', DETAILS)
    .argument('<world>', WORLD_HELP)
    .option('--pose <x,y,yaw[,z]>', "the sensor's pose, in metres and radians", parsePose)
    .addOption(poses.argParser(parsePath).conflicts('pose'))
    .option('--roll <radians>', 'positive lifts the left side', parseAngle, 0)
    .option('--pitch <radians>', 'positive looks down', parseAngle, 0)
    .option('--sensor <sensor>', 'a preset, or a YAML, SDF or URDF file', 'ld19')
    .option(
      '-o, --output <file>',
      'write labelled points as .pcd or .ply; {n} gives a file a pose',
      parsePath,
    )
    .addOption(frame.choices(['world', 'sensor']).default('world'))
    .option('--png <file>', 'draw the (first) scan', parsePath)
    .option('--force', 'replace files that exist')
    .addOption(new Option('--backend <backend>', 'what casts').choices(BACKENDS).default('auto'))
    .option(
      '--threads <n>',
      'threads that cast: auto, 0 for inline, or a number',
      parseThreads,
      'auto',
    )
    .option('--no-noise', 'give the true ranges')
    .option('--seed <n>', 'the seed of the noise', parseSeed, 0)
    .option('--unknown-is-solid', "treat a map's unknown cells as walls")
    .option('--allow-missing', 'leave out the models and meshes that are missing')
    .option('--json', 'print one JSON value')
    .action(scan);
}
