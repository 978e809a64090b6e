import { describeLocation } from '../../core/errors.js';
import type { RobotModel } from '../../model/robot.js';
import { ownSource, place, type StackOptions } from './placement.js';
import { readNode, template } from './read-block.js';
import { assign, mapTexts, overlay, paramsText, type Settings } from './settings.js';

export const EKF_NODE = 'ekf_filter_node';
const INPUT = /^(odom|imu|pose|twist)\d+$/;
/** The robot's own topics, written as absolute ones. */
const RAW = /^\/(odom\/unfiltered|imu\/data)$/;
const GRAVITY = 'imu0_remove_gravitational_acceleration';
/** The place of the absolute heading among an input's 15 switches. */
const YAW = 5;

export interface EkfOptions extends StackOptions {
  /** Whether the IMU's heading comes from a magnetometer. By default, if the robot has one. */
  readonly useMag?: boolean;
  /** The frame that the EKF moves, which must be the root of the robot's tree. */
  readonly rootFrame?: string;
}

function fitToImu(settings: Settings, hasImu: boolean, useMag: boolean): void {
  for (const name of settings.keys()) if (!hasImu && /^imu0(_|$)/.test(name)) settings.delete(name);
  if (!settings.has('imu0')) return;
  const switches = settings.get('imu0_config')?.value;
  if (!useMag && Array.isArray(switches)) {
    assign(settings, { imu0_config: switches.map((on, i) => i !== YAW && on === true) });
  }
  // Without this, odom would start turned to magnetic east, and not along the robot.
  if (useMag && !settings.has('imu0_relative')) assign(settings, { imu0_relative: true });
  assign(settings, { [GRAVITY]: false });
}

/** The wheels count x and y from the heading at the start, which a compass knows nothing of. */
function mixesHeadings(settings: Settings): boolean {
  const isOn = (name: string, index = 0): boolean =>
    [settings.get(name)?.value].flat()[index] === true;
  const fromWheels = isOn('odom0_config') && !isOn('odom0_differential');
  return (
    fromWheels && isOn('imu0_config', YAW) && !isOn('imu0_relative') && !isOn('imu0_differential')
  );
}

/** The params file of robot_localization's EKF, which fuses `odom/unfiltered` and `imu/data`. */
export function ekfParams(robot: RobotModel, options: EkfOptions = {}): string {
  const source = ownSource(robot, 'ekf', options);
  const given = readNode(source, options, EKF_NODE);
  const settings = readNode(template('ekf'), {}, EKF_NODE);
  overlay(settings, given);
  // A block that names its inputs is whole, and takes only the types of its values from ours.
  if ([...given.keys()].some((name) => INPUT.test(name))) {
    for (const name of settings.keys()) if (!given.has(name)) settings.delete(name);
  }

  assign(settings, { base_link_frame: options.rootFrame ?? robot.geometry.rootFrame });
  for (const name of ['odom_frame', 'world_frame']) {
    if (!settings.has(name)) settings.set(name, settings.get('odom_frame') ?? { value: 'odom' });
  }
  fitToImu(settings, robot.has.imu, options.useMag ?? robot.has.magnetometer);
  if (mixesHeadings(settings)) {
    options.notify?.(
      `${describeLocation(source.yaml.locate(source.path))}: The EKF takes its position from the ` +
        'wheels and its heading from magnetic east, so odom will move askew and spoil ' +
        'localisation. Set "imu0_relative: true", or launch with use_mag:=false.',
    );
  }
  place(settings, options);
  if (options.anyNamespace) mapTexts(settings, INPUT, (topic) => topic.replace(RAW, '$1'));
  const namespace = options.anyNamespace ? '**' : options.namespace;
  const nodes = new Map([[EKF_NODE, settings]]);
  return paramsText(`robot_localization's EKF for ${robot.name}.`, nodes, namespace);
}
