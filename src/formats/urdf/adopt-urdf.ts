// Stands a URDF or an SDF model on the floor, and tells where a robot file's sensors sit on it.
import { ORIGIN_3D } from '../../math/pose.js';
import {
  compose,
  invertRigid,
  poseFromTransform,
  position,
  transformDirection,
  transformFromPose,
  translation,
} from '../../math/transform.js';
import { BASE_FRAME, FOOTPRINT_FRAME, hasLink, linkInRoot } from '../../model/links.js';
import type { Geometry, Mount } from '../../model/robot.js';
import type { RobotDescription } from './description.js';
import type { FoundWheel } from './find-wheels.js';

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

/** By the robot file's frame, else a usual name, else what a Gazebo sensor is on. */
function findSensorLink(
  urdf: RobotDescription,
  mount: MountName,
  frame: string,
): string | undefined {
  const { names, gazeboType } = CLUES[mount];
  const referred = urdf.sensors
    .filter(({ element }) => gazeboType.test(element.attribute('type') ?? ''))
    .map(({ link }) => link)
    .filter((link) => mount !== 'laser' || !SHORT_RANGERS.test(link));
  return [frame, ...names.split(' '), ...referred].find((link) => hasLink(urdf, link));
}

/** The lowest point of its primitive collision shapes, in the root. */
function findLowest({ links, joints }: RobotDescription): number | undefined {
  const bottoms = links.flatMap(({ name, collisions = [] }) =>
    collisions.flatMap((shape) => {
      if (shape.type === 'mesh') return [];
      const pose = compose(linkInRoot(joints, name), transformFromPose(shape.origin ?? ORIGIN_3D));
      const up = transformDirection([0, 0, 1], invertRigid(pose)).map(Math.abs);
      const { 2: z } = position(pose);
      if (shape.type === 'box')
        return z - shape.size.reduce((sum, side, i) => sum + side * up[i], 0) / 2;
      if (shape.type === 'sphere') return z - shape.radius;
      const rim = shape.type === 'capsule' ? 1 : Math.hypot(up[0], up[1]);
      return z - shape.radius * rim - (shape.length * up[2]) / 2;
    }),
  );
  return bottoms.length > 0 ? Math.min(...bottoms) : undefined;
}

/** In the root. Many a base_footprint is at the axle, so it counts only for wheels of unknown size. */
function findFloor(
  urdf: RobotDescription,
  wheels: readonly FoundWheel[],
  radius: number,
): number | undefined {
  const footprint = hasLink(urdf, FOOTPRINT_FRAME)
    ? position(linkInRoot(urdf.joints, FOOTPRINT_FRAME))[2]
    : undefined;
  if (urdf.anchor) return -urdf.anchor.z;
  if (wheels.length === 0) return findLowest(urdf) ?? footprint;
  const isBelow = footprint !== undefined && wheels.every(({ z }) => z > footprint + radius / 4);
  if (isBelow && wheels.every((wheel) => !wheel.radius)) return footprint;
  return Math.min(...wheels.map((wheel) => wheel.z - (wheel.radius ?? radius)));
}

/**
 * @param radius Of the wheels whose shapes do not show one.
 * @param usual The robot file's own geometry, for whatever the description does not have.
 */
export function adoptUrdf(
  urdf: RobotDescription,
  wheels: readonly FoundWheel[],
  radius: number,
  usual: Geometry,
): Geometry {
  const { root, joints } = urdf;
  const added = translation(0, 0, root === FOOTPRINT_FRAME ? usual.baseHeight : 0);
  const base = hasLink(urdf, BASE_FRAME) ? linkInRoot(joints, BASE_FRAME) : added;
  const rootZ = -position(base)[2];
  const rootPose = translation(0, 0, rootZ);
  const basePose = compose(rootPose, base);
  const [laser, imu, sonar] = (['laser', 'imu', 'sonar'] as const).map((name): Mount => {
    const link = findSensorLink(urdf, name, usual[name].frame);
    const pose = link
      ? compose(rootPose, linkInRoot(joints, link))
      : compose(basePose, transformFromPose(usual[name]));
    return { ...poseFromTransform(pose), frame: link ?? usual[name].frame };
  });
  const floor = findFloor(urdf, wheels, radius);
  const baseHeight = floor === undefined ? usual.baseHeight : 0 - (floor + rootZ);
  return {
    ...{ rootFrame: root, rootHeight: baseHeight + rootZ, baseHeight, rootPose, basePose },
    wheels: wheels.map((wheel) => ({
      ...wheel,
      z: wheel.z + rootZ,
      radius: wheel.radius ?? radius,
    })),
    ...{ laser, imu, sonar },
  };
}
