// Gives a robot the frames of its owner's URDF.
import type { Pose3D } from '../../math/pose.js';
import {
  compose,
  IDENTITY,
  isSameTransform,
  poseFromTransform,
  position,
  type Transform,
  transformFromPose,
  translation,
} from '../../math/transform.js';
import type { FittedSensor } from '../../model/range-sensor.js';
import type { Geometry, Mount } from '../../model/robot.js';
import { highestPoint } from '../../sensors/sensor-mount.js';
import { type LoadedRobot, refitSensors } from '../robot/load-robot.js';
import { findSensorLink, findWheels, type FoundWheel, type MountName } from './find-parts.js';
import { BASE, FOOTPRINT } from './joint.js';
import { readUrdf, type Urdf } from './read-urdf.js';

/** Metres, or parts of a rotation matrix: what rounding in a file does not explain. */
const SAME_PLACE = 1e-3;
/** Metres by which the URDF's wheels may lie off the robot file's. */
const WHEEL_TOLERANCE = 0.01;

/**
 * The simulation measures mounts from the point above the drive's centre at base_link's height.
 * That is base_link itself, unless the URDF shifts or turns it against the root.
 */
export interface OwnUrdf extends Urdf {
  /** The URDF's root and its base_link, from that point. */
  readonly rootPose: Transform;
  readonly basePose: Transform;
  /** Which of its parts were taken for what. */
  readonly summary: string;
}

export interface DescribedRobot extends LoadedRobot {
  readonly ownUrdf?: OwnUrdf;
}

type Frames = Omit<OwnUrdf, 'summary'>;

function differ(one: Transform, other: Transform): boolean {
  return !isSameTransform(one, other, SAME_PLACE);
}

function linkPose({ tree, rootPose }: Frames, link: string): Pose3D {
  return poseFromTransform(compose(rootPose, tree.poseOf(link)));
}

function fromBase({ basePose }: Frames, pose: Readonly<Pose3D>): Pose3D {
  return poseFromTransform(compose(basePose, transformFromPose(pose)));
}

/** A sensor whose frame is a link of the URDF sits at that link. */
export function placeOnUrdf(
  { geometry, ownUrdf: urdf }: DescribedRobot,
  sensors: readonly FittedSensor[],
): readonly FittedSensor[] {
  if (!urdf) return sensors;
  return sensors.map((sensor) => {
    const { spec, mount, frame } = sensor;
    const hasOwnPose = mount.pose !== geometry.laser && mount.pose !== geometry.sonar;
    const given = hasOwnPose ? fromBase(urdf, mount.pose) : mount.pose;
    const pose = urdf.tree.has(frame) ? linkPose(urdf, frame) : given;
    const warnings = [...spec.warnings];
    if (hasOwnPose && differ(transformFromPose(given), transformFromPose(pose))) {
      warnings.push(`${urdf.file}: ${spec.name} sits at the link "${frame}", not at its own pose.`);
    }
    if (
      mount.pose === geometry.laser &&
      ![frame, geometry.laser.frame].some((link) => urdf.tree.has(link))
    ) {
      warnings.push(
        `${urdf.file}: No link was found for ${spec.name}, so it sits where the robot file says. ` +
          'Name the link as "geometry.laser.frame" there.',
      );
    }
    if (mount.motion && differ(urdf.basePose, IDENTITY)) {
      warnings.push(
        `${urdf.file}: ${BASE} is not straight above "${urdf.root}", ` +
          `so the TF of the moving frame "${frame}" is off by as much.`,
      );
    }
    return { ...sensor, spec: { ...spec, warnings }, mount: { ...mount, pose } };
  });
}

function findDoubts(
  { root }: Urdf,
  found: readonly FoundWheel[] | undefined,
  { wheels }: Geometry,
): string[] {
  if (!found) {
    return [
      `Its ${wheels.length} wheels were not found, so they will not turn. ` +
        'Give each a continuous joint whose axis points left, or check "base_type".',
    ];
  }
  const doubts = found
    .filter(({ reversed }) => reversed)
    .map(({ joint }) => `The axis of "${joint}" points right, so it is shown turning backward.`);
  const [track, driven] = [found, wheels].map(([left, right]) => left.y - right.y);
  if (Math.abs(track - driven) > WHEEL_TOLERANCE) {
    doubts.push(
      `Its wheels are ${+track.toFixed(4)} m apart, but the robot drives as with ${driven} m. ` +
        'Set "lr_wheels_distance" in the robot file.',
    );
  }
  const ahead = found.reduce((sum, { x }) => sum + x, 0) / found.length;
  if (Math.abs(ahead) > WHEEL_TOLERANCE) {
    doubts.push(
      `The middle of its wheels is at x = ${+ahead.toFixed(4)} m, but the robot turns about "${root}".`,
    );
  }
  return doubts;
}

/** The floor's z in the URDF's root: by base_footprint, else by the wheels. */
function findFloor(
  { tree }: Urdf,
  wheels: readonly FoundWheel[] | undefined,
  { baseHeight, wheel }: Geometry,
): number | undefined {
  if (tree.has(FOOTPRINT)) return position(tree.poseOf(FOOTPRINT))[2];
  const wheelRadius = baseHeight + wheel.z;
  return wheels && wheels[0].z - wheelRadius;
}

function findFrames(urdf: Urdf, { baseHeight }: Geometry): Frames {
  const added = translation(0, 0, urdf.root === FOOTPRINT ? baseHeight : 0);
  const base = urdf.tree.has(BASE) ? urdf.tree.poseOf(BASE) : added;
  const rootPose = translation(0, 0, -position(base)[2]);
  return { ...urdf, rootPose, basePose: compose(rootPose, base) };
}

/** @param source A URDF or xacro file. With none here or in the robot file, nothing changes. */
export function adoptUrdf(robot: LoadedRobot, source = ''): DescribedRobot {
  const { geometry: usual, yaml } = robot;
  const chosen = source || usual.urdf;
  if (!chosen) return robot;
  const urdf = findFrames(
    readUrdf(chosen, source ? undefined : yaml.locate(['geometry', 'urdf'])),
    usual,
  );
  const taken: string[] = [];
  const mountOf = (name: MountName): Mount => {
    const link = findSensorLink(urdf, name, usual[name].frame);
    if (!link) return { ...fromBase(urdf, usual[name]), frame: usual[name].frame };
    taken.push(`the ${name} is at "${link}"`);
    return { ...linkPose(urdf, link), frame: link };
  };
  const [, , rootZ] = position(urdf.rootPose);
  const found = findWheels(urdf, usual.wheels);
  const floor = findFloor(urdf, found, usual);
  const baseHeight = floor === undefined ? usual.baseHeight : 0 - (floor + rootZ);
  const refitted = refitSensors(robot, {
    ...usual,
    urdf: urdf.file,
    rootFrame: urdf.root,
    rootHeight: baseHeight + rootZ,
    baseHeight,
    wheels:
      found?.map(({ joint, link, x, y, z }) => ({ joint, link, x, y, z: z + rootZ })) ??
      usual.wheels,
    laser: mountOf('laser'),
    imu: mountOf('imu'),
    sonar: mountOf('sonar'),
  });
  if (found) taken.push(`the wheels are ${found.map(({ joint }) => `"${joint}"`).join(', ')}`);
  const summary = `${urdf.file}: ${[`The root is "${urdf.root}"`, ...taken].join('; ')}.`;
  const adopted = { ...refitted, ownUrdf: { ...urdf, summary } };
  const sensors = placeOnUrdf(adopted, adopted.sensors);
  const tops = sensors.map(({ mount }) => adopted.geometry.baseHeight + highestPoint(mount));
  const hasSetHeight = yaml.document.hasIn(['base_controller', 'simulation', 'robot_height']);
  const doubts = findDoubts(urdf, found, usual).map((doubt) => `${urdf.file}: ${doubt}`);
  return {
    ...adopted,
    sensors,
    height: hasSetHeight ? adopted.height : Math.max(adopted.height, ...tops),
    warnings: [...robot.warnings, ...doubts],
  };
}
