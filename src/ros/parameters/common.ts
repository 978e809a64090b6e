import { BASE_FRAME, FOOTPRINT_FRAME } from '../../model/links.js';
import type { RobotModel } from '../../model/robot.js';
import { parameter, type ParametersOf } from '../../runtime/parameters.js';
import { type Qos, RELIABLE } from '../../runtime/transport.js';

export const WORLD_FRAME = 'world';
export const ODOM_FRAME = 'odom';

/** As tf2's own broadcaster. */
export const TF_QOS: Qos = { ...RELIABLE, depth: 100 };

/** For what one part of a robot tells another, so that a second simulation cannot cut in. */
export const OWN_ROBOT: Qos = { ...RELIABLE, reach: 'nearest' };

export const NOISE_PARAMETERS = {
  seed: parameter('integer', 0, 'Seeds all noise.'),
  noise: parameter('bool', true, 'False makes every reading exact.'),
};

export const FRAME_PARAMETERS = {
  frame_prefix: parameter('string', '', "Goes before each of the robot's frames, as robot1/ does."),
};

/** The frames that a base's messages name. */
export interface BaseFrames {
  readonly odom: string;
  /** The child of `odom`. */
  readonly root: string;
  readonly body: string;
  readonly footprint: string;
  readonly imu: string;
}

export function baseFrames(
  { frame_prefix: prefix }: ParametersOf<typeof FRAME_PARAMETERS>,
  { geometry, names }: RobotModel,
): BaseFrames {
  return {
    odom: prefix + names.odometryFrame,
    root: prefix + geometry.rootFrame,
    body: prefix + BASE_FRAME,
    footprint: prefix + FOOTPRINT_FRAME,
    imu: prefix + geometry.imu.frame,
  };
}

/** Nav2's convention: a robot in a namespace has a transform tree of its own. */
export const OWN_TREE = { '/tf': 'tf', '/tf_static': 'tf_static' };

/**
 * How a robot in a namespace beneath sim_world's is wired.
 * @param worldTopic The full name of sim_world's `world`.
 * @param sharedTf One tree for all robots, whose frames carry the namespace.
 */
export function fleetWiring(
  namespace: string,
  worldTopic: string,
  sharedTf: boolean,
): { remaps: Record<string, string>; framePrefix: string } {
  const fromWorld = { world: worldTopic, shapes: worldTopic.replace(/[^/]*$/, 'shapes') };
  return {
    remaps: { ...fromWorld, ...(!sharedTf && OWN_TREE) },
    framePrefix: sharedTf ? `${namespace.replace(/^\//, '')}/` : '',
  };
}
