// The launch arguments that choose a run, and what they replace in the robot file.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { expectation } from '../../core/validate.js';
import { choice, flag, lowerCase } from '../../core/schema.js';
import { LINK_VALUES } from '../../formats/robot/controller-schema.js';
import { CHIPS, SIM_MCUS } from '../../formats/robot/hardware.js';
import type { RobotFile } from '../../formats/robot/schema.js';

/** linorobot2's launch arguments. One that is unset, empty or the number 0 leaves the file's value. */
export interface RunRequest {
  /** `auto`, `sim` or `real`. */
  readonly mode?: string;
  readonly sim_base?: boolean | string;
  readonly controller?: string;
  /** Only `bare_<mcu>` counts here, as the name of a board. */
  readonly robot?: string;
  readonly world?: string;
  readonly world_map?: string;
  readonly host_laser?: boolean | string;
  readonly require_board?: boolean | string;
  readonly transport?: string;
  readonly serial_port?: string;
  readonly baudrate?: number | string;
  readonly udp_port?: number | string;
  readonly lidar_port?: string;
  readonly lidar_baud?: number | string;
  readonly lidar_comm_mode?: string;
  readonly lidar_raw_topic?: string;
  readonly lidar_udp_port?: number | string;
  /** Whether a serial port is there. */
  readonly exists?: (path: string) => boolean;
}

const requestSchema = z
  .object({
    sim_base: flag,
    controller: z.preprocess(lowerCase, z.string()),
    robot: z.string(),
    world: z.string(),
    world_map: z.string(),
    host_laser: flag,
    require_board: flag,
    transport: LINK_VALUES.transport,
    serial_port: z.string(),
    baudrate: LINK_VALUES.baudrate,
    udp_port: LINK_VALUES.udpPort,
    lidar_port: z.string(),
    lidar_baud: LINK_VALUES.baudrate,
    lidar_comm_mode: LINK_VALUES.commMode,
    lidar_raw_topic: z.string(),
    lidar_udp_port: LINK_VALUES.udpPort,
  })
  .partial()
  .extend({ mode: choice(['auto', 'sim', 'real']).prefault('auto') });

export type CheckedRequest = z.output<typeof requestSchema>;

export function readRequest(request: RunRequest): CheckedRequest {
  const given = Object.fromEntries(Object.entries(request).filter(([, value]) => value));
  const { data, error } = requestSchema.safeParse(given, { error: expectation });
  if (data) return data;
  const [{ path, message }] = error.issues;
  const name = String(path[0]);
  throw new InputError(
    `The argument "${name}" must be ${message}, but is ${JSON.stringify(given[name])}.`,
    'Correct it, or leave it out.',
  );
}

function boardNamedBy({ controller, robot }: CheckedRequest): string | undefined {
  return (controller ?? /^bare_\w+$/.exec(robot ?? '')?.[0])?.replace(/^bare_/, '');
}

export function withRequest(file: RobotFile, request: CheckedRequest): RobotFile {
  const { base_controller: given } = file;
  const name = boardNamedBy(request);
  // The file's chip gives way to a board that is a chip, and the Sim MCU to any board.
  const dropsChip =
    name !== undefined &&
    name !== lowerCase(given.name) &&
    (CHIPS.includes(name) || SIM_MCUS.includes(given.mcu?.toLowerCase() ?? ''));
  const base_controller = {
    ...given,
    name: name ?? given.name,
    mcu: dropsChip ? undefined : given.mcu,
    transport: request.transport ?? given.transport,
    serial_port: request.serial_port ?? given.serial_port,
    baudrate: request.baudrate ?? given.baudrate,
    udp_port: request.udp_port ?? given.udp_port,
    lidar: {
      ...given.lidar,
      serial_port: request.lidar_port ?? given.lidar.serial_port,
      baudrate: request.lidar_baud ?? given.lidar.baudrate,
      comm_mode: request.lidar_comm_mode ?? given.lidar.comm_mode,
      raw_scan_topic: request.lidar_raw_topic ?? given.lidar.raw_scan_topic,
      udp_port: request.lidar_udp_port ?? given.lidar.udp_port,
    },
  };
  return { ...file, base_controller };
}
