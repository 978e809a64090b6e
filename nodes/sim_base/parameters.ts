import { InputError } from '../../src/core/errors.js';
import { CONTROL_PERIOD } from '../../src/drive/wheel-pid.js';
import type { FittedSensor } from '../../src/model/range-sensor.js';
import type { LinkFaults, RobotModel } from '../../src/model/robot.js';
import { FRAME_PARAMETERS, NOISE_PARAMETERS } from '../../src/ros/parameters/common.js';
import { PROFILE_PARAMETERS } from '../../src/ros/parameters/profiles.js';
import { ROBOT_PARAMETERS, SENSOR_PARAMETERS } from '../../src/ros/parameters/robot-source.js';
import {
  SIM_WORLD_PARAMETERS,
  START_PARAMETERS,
  WORLD_PARAMETERS,
} from '../../src/ros/parameters/world-source.js';
import { GOVERNOR_PARAMETERS } from '../../src/ros/topics/governor.js';
import { CLOCK_PARAMETERS } from '../../src/ros/topics/sim-clock.js';
import type { NodeContext, NodeParameters } from '../../src/runtime/node.js';
import { parameter, type ParameterSpec } from '../../src/runtime/parameters.js';
import { CHARGE_PARAMETERS } from '../battery/run-battery.js';

/** Milliseconds. It bounds what a delayed link holds in memory. */
const MAX_FAULT_MS = 60_000;

/** Hz. */
export const MAX_RATE = 500;

function faultMs(description: string): ParameterSpec<'double'> {
  return parameter('double', -1, `${description} Negative means the robot file's.`, {
    max: MAX_FAULT_MS,
  });
}

export const BASE_PARAMETERS = {
  ...ROBOT_PARAMETERS,
  ...PROFILE_PARAMETERS,
  ...NOISE_PARAMETERS,
  ...FRAME_PARAMETERS,
  ...SENSOR_PARAMETERS,
  cmd_vel_topic: parameter(
    'string',
    'cmd_vel',
    'Where commands come. A drive plugin or a controller sets the default.',
  ),
  stamped_cmd_vel: parameter(
    'string',
    'auto',
    'TwistStamped (true), Twist (false), or as the robot file says and else the publishers (auto).',
    { choices: ['auto', 'true', 'false'] },
  ),
  cmd_vel_timeout: parameter(
    'double',
    0.2,
    "Seconds from the last command until the robot stops. An imported drive brings its own, and Gazebo's plugins have none.",
    {
      min: CONTROL_PERIOD,
      live: true,
    },
  ),
  rate: parameter(
    'double',
    1 / CONTROL_PERIOD,
    "Of control and publishing, in Hz. The PID's gains are per tick.",
    { min: 5, max: MAX_RATE },
  ),
  publish_tf: parameter(
    'bool',
    true,
    'Publish odom to base_link. Off in the linorobot2 profile, as under any EKF.',
    { live: true },
  ),
  publish_odom: parameter(
    'bool',
    true,
    'Publish odom. Off in the linorobot2 profile, which has odom/unfiltered.',
  ),
  publish_battery: parameter('bool', false, 'Do the work of the battery node too.'),
  ...CHARGE_PARAMETERS,
  publish_initial_pose: parameter('bool', false, 'Send the true pose to AMCL on initialpose.'),
  transport_delay_ms: faultMs('How late odometry and the IMU arrive.'),
  transport_jitter_ms: faultMs('How much that varies, to each side.'),
  control_stall_ms: faultMs('How long the control loop stalls.'),
  control_stall_every_s: parameter(
    'double',
    -1,
    "Seconds between stalls. Negative means the robot file's.",
  ),
  control_stall_on_command_change: parameter(
    'bool',
    false,
    'Stall whenever the command changes instead.',
  ),
  measured_dt: parameter(
    'bool',
    true,
    'Steps are always 1/rate, and late ones are made up. A stall needs true.',
  ),
  ...GOVERNOR_PARAMETERS,
  ...WORLD_PARAMETERS,
  ...START_PARAMETERS,
  ...SIM_WORLD_PARAMETERS,
  ...CLOCK_PARAMETERS,
};

export type BaseParameters = NodeParameters<typeof BASE_PARAMETERS>;
export type BaseContext = NodeContext<BaseParameters>;

/** What a base is loaded with. */
export interface Rig {
  readonly robot: RobotModel;
  readonly sensors: readonly FittedSensor[];
  readonly faults: LinkFaults;
}

/** The robot file's faults, but for those that a parameter gives. */
export function readLinkFaults(
  parameters: BaseParameters,
  { linkFaults: filed }: RobotModel,
): LinkFaults {
  const seconds = (milliseconds: number, otherwise: number): number =>
    milliseconds < 0 ? otherwise : milliseconds / 1000;
  const faults = {
    delay: seconds(parameters.transport_delay_ms, filed.delay),
    jitter: seconds(parameters.transport_jitter_ms, filed.jitter),
    stall: seconds(parameters.control_stall_ms, filed.stall),
    stallEvery: seconds(1000 * parameters.control_stall_every_s, filed.stallEvery),
    bytesPerSecond: filed.bytesPerSecond,
  };
  if (faults.stall > 0 && !parameters.measured_dt) {
    throw new InputError(
      'A control stall needs measured_dt, since the robot moves on while its loop stands.',
      'Set measured_dt:=true, or control_stall_ms:=0.',
    );
  }
  return faults;
}
