import type { Robot } from '../../model/robot.js';
import type { BoardSettings } from './hardware.js';
import type { RobotFile } from './schema.js';
import type { Warn } from './source.js';

const NAMESPACE = /^([A-Za-z_]\w*(\/[A-Za-z_]\w*)*)?$/;
/** With its start and stop bits. */
const BITS_PER_BYTE = 10;

function readPrefix(given: string, warn: Warn): string {
  const prefix = given.trim().split('/').filter(Boolean).join('/');
  if (NAMESPACE.test(prefix)) return prefix;
  warn(
    'base_controller.topic_prefix',
    `The prefix "${given}" is ignored. Use letters, digits, "_" and "/", and start with a letter.`,
  );
  return '';
}

/** How the base talks to the rest of ROS. */
export function readLink(
  { base_controller: controller, kinematics }: RobotFile,
  { baudrate }: BoardSettings,
  warn: Warn,
): Pick<Robot, 'stampedCmdVel' | 'linkFaults' | 'topicPrefix' | 'reliable'> {
  const { simulation } = controller;
  const wireRate = simulation.transport_rate_limit ? baudrate / BITS_PER_BYTE : Infinity;
  return {
    stampedCmdVel: controller.stamped_cmd_vel ?? kinematics.stamped_cmd_vel ?? 'auto',
    linkFaults: {
      delay: simulation.transport_delay_ms / 1000,
      jitter: simulation.transport_jitter_ms / 1000,
      stall: simulation.control_stall_ms / 1000,
      stallEvery: simulation.control_stall_every_s,
      bytesPerSecond: simulation.transport_bytes_per_s || wireRate,
    },
    topicPrefix: readPrefix(controller.topic_prefix ?? '', warn),
    reliable: controller.qos === 'reliable',
  };
}
