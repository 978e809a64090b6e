import { findRobotFile } from '../../src/compat/linorobot2/find-robot.js';
import type { RobotModel } from '../../src/model/robot.js';
import { OWN_TREE } from '../../src/ros/parameters/common.js';
import type { Profile } from '../../src/ros/parameters/profiles.js';
import { loadNodeRobot } from '../../src/ros/parameters/robot-source.js';
import { parseSpeed } from '../../src/ros/topics/sim-clock.js';
import type { BringupArguments } from './bringup-arguments.js';
import { valuesMeantFor } from './params-file-values.js';

/** What bringup's arguments and the robot file settle between them. */
export interface RobotSetup {
  readonly robot: RobotModel;
  readonly profile: Profile;
  readonly namespace: string;
  readonly remaps: Readonly<Record<string, string>>;
  readonly framePrefix: string;
  /** The parameters that every node of the robot takes. */
  readonly shared: { config_file?: string; urdf?: string; bridge?: string; use_sim_time: boolean };
}

export function setUpRobot(args: BringupArguments): RobotSetup {
  const { params = '' } = valuesMeantFor('sim_base_node', args.namespace, args.params_file);
  const source = {
    config_file: findRobotFile(args) || String(params) || undefined,
    urdf: args.urdf,
    bridge: args.bridge,
  };
  const robot = loadNodeRobot(source);
  // linorobot2's convention: one tree for all robots, whose frames carry the prefix.
  const prefix = args.namespace ? '' : robot.topicPrefix;
  return {
    robot,
    profile: args.profile ?? (args.sim_base || args.sim_mcu ? 'linorobot2' : 'nav2'),
    namespace: args.namespace || prefix,
    remaps: args.namespace ? OWN_TREE : {},
    framePrefix: prefix && `${prefix}/`,
    shared: {
      ...source,
      use_sim_time: args.use_sim_time || args.governor === true || parseSpeed(args.speed) !== 1,
    },
  };
}
