import type { Run } from '../../src/compat/linorobot2/run-mode.js';
import { InputError } from '../../src/core/errors.js';
import { findLidarModel } from '../../src/hardware/ld19/models.js';
import type { ParameterValues } from '../../src/launcher/actions.js';
import type { LaunchContext } from '../../src/launcher/index.js';
import type { Hardware } from '../../src/model/hardware.js';
import type { BringupArguments } from './bringup-arguments.js';
import { driverValues } from './lidar-driver.js';
import {
  descriptionValues,
  type NodeTable,
  scanValues,
  sensorValues,
  worldValues,
} from './node-values.js';
import type { RobotSetup } from './robot-setup.js';

/** A board on Wi-Fi sends from another host. */
const EVERY_INTERFACE = '0.0.0.0';

function refuseSimulatedParts(args: BringupArguments, { shared, profile }: RobotSetup): void {
  const wish = [
    shared.use_sim_time && (args.use_sim_time ? 'use_sim_time:=true' : `speed:=${args.speed}`),
    profile === 'loopback' && 'profile:=loopback',
    ...(['sim_depth', 'sim_tof', 'emulate_lidar'] as const).map(
      (name) => args[name] && `${name}:=true`,
    ),
  ].find(Boolean);
  if (!wish) return;
  throw new InputError(
    `${wish} is for a simulation, but this launch drives a board.`,
    `Leave it out${args.params_file ? ` of the arguments and of ${args.params_file}` : ''}, or add sim_base:=true to simulate the robot.`,
  );
}

function warnOfOtherDomain({ board }: Hardware, { log, distro }: LaunchContext): void {
  const ours = Number(process.env.ROS_DOMAIN_ID || 0);
  if (!distro || (board.domainId ?? ours) === ours) return;
  log.warn(
    `The board is in ROS domain ${board.domainId}, but this launch is in ${ours}, so they ` +
      `cannot hear each other. Run: export ROS_DOMAIN_ID=${board.domainId}`,
  );
}

export function agentValues(args: BringupArguments, board: Hardware['board']): ParameterValues {
  const { agent, agent_executable, reset_board, board_topic } = args;
  const { transport, serialPort, baudrate, udpPort } = board;
  const link =
    transport === 'serial' ? { serial_port: serialPort, baudrate } : { udp_port: udpPort };
  return { agent, agent_executable, reset_board, board_topic, transport, ...link };
}

function lidarValues(
  args: BringupArguments,
  setup: RobotSetup,
  { lidar, devices }: Hardware,
  { log }: LaunchContext,
): ParameterValues | false {
  if (!args.lidar_driver) return false;
  // A board that simulates its lidar sends an LD19's frames, whatever the model.
  const model = devices.lidar === 'simulated' ? 'LD19' : findLidarModel(lidar.model)?.name;
  if (!model) {
    log.warn(
      `rayrover has no driver for the lidar "${lidar.model}". Start its own, with the frame ${setup.robot.geometry.laser.frame}.`,
    );
    return false;
  }
  return driverValues(args, setup, model, lidar, args.lidar_address ?? EVERY_INTERFACE);
}

/** @param filtered Whether an EKF will publish `odom` and its transform. */
export function realRobot(
  args: BringupArguments,
  setup: RobotSetup,
  context: LaunchContext,
  { hardware, hostLaser, filtered }: Run & { readonly filtered: boolean },
): NodeTable {
  refuseSimulatedParts(args, setup);
  warnOfOtherDomain(hardware, context);
  const { seed, noise, backend, threads, duration } = args;
  const part = { ...setup.shared, frame_prefix: setup.framePrefix || undefined };
  const hasLidar = args.lidar && hardware.devices.lidar !== 'absent';
  const hostCasts = hasLidar && hostLaser;
  if (!hostCasts && (args.world ?? args.world_map) !== undefined) {
    context.log.warn(
      'This launch drives a board, so nothing is simulated in the world that it names. ' +
        'To simulate the robot there, use sim_base:=true.',
    );
  }
  return {
    agent_supervisor: args.micro_ros && agentValues(args, hardware.board),
    ld19: hasLidar && !hostCasts && lidarValues(args, setup, hardware, context),
    sim_laser: hostCasts && {
      ...part,
      ...worldValues(args),
      ...sensorValues(args),
      ...scanValues(args, setup),
      seed,
      noise,
      backend,
      threads,
      pose_source: 'odom',
      sonar: false,
    },
    odom_relay: !filtered && part,
    bringup: { ...descriptionValues(args, setup), lidar: hasLidar, duration },
  };
}
