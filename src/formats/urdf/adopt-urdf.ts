// Gives a robot the links of its owner's URDF, and tells which are its sensors and wheels.
import {
  compose,
  poseFromTransform,
  position,
  transformDirection,
  transformFromPose,
  translation,
} from '../../math/transform.js';
import { BASE_FRAME, FOOTPRINT_FRAME, hasLink, linkInRoot } from '../../model/links.js';
import type { Geometry, Mount, Structure, Wheel } from '../../model/robot.js';
import type { RobotDescription } from './description.js';

type MountName = 'laser' | 'imu' | 'sonar';

const CLUES: Record<MountName, { readonly names: string; readonly gazeboType: RegExp }> = {
  laser: {
    names:
      'laser base_scan base_laser laser_frame laser_link base_laser_link lidar_link lidar ' +
      'lidar_frame rplidar_link scan_link hokuyo_link velodyne',
    gazeboType: /^(gpu_)?(ray|lidar)$/,
  },
  imu: { names: 'imu_link imu base_imu_link base_imu imu_frame', gazeboType: /^imu$/ },
  sonar: { names: 'sonar_link sonar ultrasonic_link ultrasound_link', gazeboType: /^sonar$/ },
};
/** Gazebo models these as lidars too. */
const SHORT_RANGERS = /sonar|ultraso|cliff|(^|_)(ir|tof)(_|$)/i;
/** The cosine of 25 degrees: how nearly an axle must point sideways. */
const SIDEWAYS = 0.9;

/** By the robot file's frame, else a usual name, else what a <gazebo> sensor refers to. */
function findSensorLink(
  urdf: RobotDescription,
  mount: MountName,
  frame: string,
): string | undefined {
  const { names, gazeboType } = CLUES[mount];
  const referred = urdf.element
    .children('gazebo')
    .filter((gazebo) =>
      gazebo.children('sensor').some((sensor) => gazeboType.test(sensor.attribute('type') ?? '')),
    )
    .flatMap((gazebo) => gazebo.attribute('reference') ?? [])
    .filter((link) => mount !== 'laser' || !SHORT_RANGERS.test(link));
  return [frame, ...names.split(' '), ...referred].find((link) => hasLink(urdf, link));
}

/** Its centre is in the URDF's root. */
interface FoundWheel extends Omit<Wheel, 'radius'> {
  /** Whether a rising angle rolls the robot backward. */
  readonly reversed: boolean;
}

/** The URDF's counterpart of each wheel, by name or else by place; nothing unless all have one. */
function findWheels(
  { joints }: RobotDescription,
  wanted: readonly Wheel[],
): FoundWheel[] | undefined {
  const axles = joints.flatMap(({ name, type, child, axis }) => {
    if (!axis || type === 'prismatic') return [];
    const pose = linkInRoot(joints, child);
    const [, leftward] = transformDirection(axis, pose);
    if (Math.abs(leftward) < SIDEWAYS || /cast[eo]r|roller/i.test(name + child)) return [];
    if (type === 'revolute' && !/wheel/i.test(name + child)) return [];
    const [x, y, z] = position(pose);
    return { joint: name, link: child, x, y, z, reversed: leftward < 0 };
  });
  const named = wanted.flatMap(({ joint }) => axles.filter((axle) => axle.joint === joint));
  if (named.length === wanted.length) return named;

  const called = axles.filter(({ joint, link }) => /wheel/i.test(joint + link));
  const likely = called.length >= wanted.length ? called : axles;
  const [left, right] = [1, -1].map((side) => likely.filter(({ y }) => y * side > 0));
  if (Math.min(left.length, right.length) < wanted.length / 2) return undefined;
  const best = (score: (x: number) => number): FoundWheel[] =>
    [left, right].map((side) => side.reduce((a, b) => (score(b.x) > score(a.x) ? b : a)));
  if (wanted.length === 2) return best((x) => -Math.abs(x));
  const corners = [...best((x) => x), ...best((x) => -x)];
  return new Set(corners).size === wanted.length ? corners : undefined;
}

/** Metres by which the URDF's wheels may lie off the robot file's. */
const WHEEL_TOLERANCE = 0.01;

function findDoubts(
  { root }: RobotDescription,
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

/**
 * @param usual The robot file's own geometry, for whatever the URDF does not have.
 * @param warnings Takes what the two disagree on.
 */
export function adoptUrdf(urdf: RobotDescription, usual: Geometry, warnings: string[]): Structure {
  const { file, text, root, links, joints, anchor } = urdf;
  if (anchor) {
    const world = urdf.element.children('link').find((link) => link.attribute('name') === 'world');
    throw (world ?? urdf.element).refuse(
      '"world" is no part of a mobile robot',
      'Remove it and its joint. Odometry places the robot.',
    );
  }
  const added = translation(0, 0, root === FOOTPRINT_FRAME ? usual.baseHeight : 0);
  const base = hasLink(urdf, BASE_FRAME) ? linkInRoot(joints, BASE_FRAME) : added;
  const rootZ = -position(base)[2];
  const rootPose = translation(0, 0, rootZ);
  const basePose = compose(rootPose, base);
  const taken = [`The root is "${root}"`];
  const [laser, imu, sonar] = (['laser', 'imu', 'sonar'] as const).map((name): Mount => {
    const link = findSensorLink(urdf, name, usual[name].frame);
    if (link) taken.push(`the ${name} is at "${link}"`);
    const pose = link
      ? compose(rootPose, linkInRoot(joints, link))
      : compose(basePose, transformFromPose(usual[name]));
    return { ...poseFromTransform(pose), frame: link ?? usual[name].frame };
  });

  const found = findWheels(urdf, usual.wheels);
  if (found) taken.push(`the wheels are ${found.map(({ joint }) => `"${joint}"`).join(', ')}`);
  warnings.push(...findDoubts(urdf, found, usual).map((doubt) => `${file}: ${doubt}`));
  const { radius } = usual.wheels[0];
  const wheels =
    found?.map(({ joint, link, x, y, z }) => ({ joint, link, x, y, z: z + rootZ, radius })) ??
    usual.wheels;
  const floor = hasLink(urdf, FOOTPRINT_FRAME)
    ? position(linkInRoot(joints, FOOTPRINT_FRAME))[2]
    : found && found[0].z - radius;
  const baseHeight = floor === undefined ? usual.baseHeight : 0 - (floor + rootZ);
  const frames = {
    rootFrame: root,
    rootHeight: baseHeight + rootZ,
    baseHeight,
    rootPose,
    basePose,
  };
  return {
    links,
    joints,
    anchor,
    geometry: { ...frames, wheels, laser, imu, sonar },
    ownUrdf: { file, text, summary: `${file}: ${taken.join('; ')}.` },
  };
}
