// What the slam and navigation launches share: the robot as bringup will start it.
import type { StackOptions } from '../../src/compat/nav2/placement.js';
import { InputError } from '../../src/core/errors.js';
import { findLidar, type RobotModel } from '../../src/model/robot.js';
import { readYamlFile } from '../../src/formats/yaml/yaml-file.js';
import {
  type Action,
  type Actions,
  group,
  include,
  type LaunchContext,
} from '../../src/launcher/index.js';
import {
  loadSensors,
  ROBOT_PARAMETERS,
  SENSOR_PARAMETERS,
} from '../../src/ros/parameters/robot-source.js';
import { parseSpeed } from '../../src/ros/topics/sim-clock.js';
import { joinNamespaces } from '../../src/runtime/names.js';
import { BRINGUP_ARGUMENTS, type BringupArguments } from './bringup-arguments.js';
import { resolveNodeParameters } from './node-parameters.js';
import { type RobotSetup, setUpRobot } from './robot-setup.js';
import bringup from '../bringup.launch.js';

export interface StackSetup extends RobotSetup {
  /** With the sensors and the kind of `cmd_vel` that the arguments ask for. */
  readonly robot: RobotModel;
  /** @param file The user's own params file, if they gave one. */
  options(file: string | undefined): StackOptions;
}

export function setUpStack(args: BringupArguments, context: LaunchContext): StackSetup {
  const setup = setUpRobot(args);
  const schema = { ...ROBOT_PARAMETERS, ...SENSOR_PARAMETERS };
  const { stamped_cmd_vel: stamped } = args;
  const robot = {
    ...setup.robot,
    sensors: loadSensors(resolveNodeParameters('sim_laser', schema, args, setup)),
    stampedCmdVel: stamped === 'auto' ? setup.robot.stampedCmdVel : stamped === 'true',
  };
  if (!findLidar(robot)) {
    throw new InputError(
      `${robot.name} has no sensor that publishes a LaserScan, so it cannot map or navigate.`,
      'Give it a 2D lidar, for example with sensors:=ld19.',
    );
  }
  if (parseSpeed(args.speed) === Infinity) {
    throw new InputError(
      'speed:=max would leave Nav2 and SLAM Toolbox behind, since no clock waits for them.',
      'Give a factor such as speed:=2.',
    );
  }
  return {
    ...setup,
    robot,
    options: (file) => ({
      namespace: joinNamespaces(setup.namespace).slice(1),
      framePrefix: setup.framePrefix,
      odometryFrame: robot.names.odometryFrame,
      useSimTime: setup.shared.use_sim_time,
      own: file === undefined ? undefined : { yaml: readYamlFile(file, 'params file'), path: [] },
      share: (rosPackage) => context.share(rosPackage),
      notify: (notice) => context.log.warn(notice),
    }),
  };
}

/** Names every package that is missing at once, with the command that installs them. */
export function requirePackages(needed: readonly string[], context: LaunchContext): void {
  const missing = [...new Set(needed)].filter((name) => !context.hasPackage(name));
  if (missing.length === 0) return;
  const { distro } = context;
  const debs = missing.map((name) => (/^(nav2|dwb|opennav)_/.test(name) ? 'navigation2' : name));
  const names = [...new Set(debs)].map(
    (name) => `ros-${distro ?? '$ROS_DISTRO'}-${name.replaceAll('_', '-')}`,
  );
  throw new InputError(
    `This launch needs ${missing.join(', ')}, which ` +
      (distro ? `the ROS 2 ${distro} in use lacks.` : 'cannot run without ROS 2.'),
    `On a ROS 2 from packages, run: sudo apt install ${names.join(' ')}\n` +
      '       Then source its setup.bash, and launch again.',
  );
}

/**
 * Bringup with the arguments that the user gave, and beside it `actions`, in the robot's namespace.
 * @param decided Arguments to add.
 */
export function besideRobot(
  args: BringupArguments,
  { given }: LaunchContext,
  { namespace, remaps, shared }: RobotSetup,
  actions: Actions,
  decided: Partial<BringupArguments> = {},
): Action[] {
  const forwarded = Object.entries(args).filter(
    ([name]) => given.has(name) && name in BRINGUP_ARGUMENTS,
  );
  return [
    include(bringup, {
      arguments: { odom_tf: true, ...Object.fromEntries(forwarded), ...decided },
    }),
    // The servers' own helper nodes have no block in a params file, and must keep the same time.
    group({ namespace, remaps, parameters: { use_sim_time: shared.use_sim_time } }, actions),
  ];
}
