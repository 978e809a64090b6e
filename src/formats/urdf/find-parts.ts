// Tells which links of a user's URDF are the sensors, and which joints the wheels.
import { position, transformDirection } from '../../math/transform.js';
import type { Wheel } from '../../model/robot.js';
import type { Urdf } from './read-urdf.js';

export type MountName = 'laser' | 'imu' | 'sonar';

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
export function findSensorLink(
  { tree, element }: Urdf,
  mount: MountName,
  frame: string,
): string | undefined {
  const { names, gazeboType } = CLUES[mount];
  const referred = element
    .children('gazebo')
    .filter((gazebo) =>
      gazebo.children('sensor').some((sensor) => gazeboType.test(sensor.attribute('type') ?? '')),
    )
    .flatMap((gazebo) => gazebo.attribute('reference') ?? [])
    .filter((link) => mount !== 'laser' || !SHORT_RANGERS.test(link));
  return [frame, ...names.split(' '), ...referred].find((link) => tree.has(link));
}

/** Its centre is in the URDF's root. */
export interface FoundWheel extends Wheel {
  /** Whether a rising angle rolls the robot backward. */
  readonly reversed: boolean;
}

/** The URDF's counterpart of each wheel, by name or else by place; nothing unless all have one. */
export function findWheels(
  { joints, tree }: Urdf,
  wanted: readonly Wheel[],
): FoundWheel[] | undefined {
  const axles = joints.flatMap(({ name, type, child, axis }) => {
    if (!axis || type === 'prismatic') return [];
    const pose = tree.poseOf(child);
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
