import { dirname, join } from 'node:path';
import { isSerialDevice } from '../../nodes/sim_laser/emulator-link.js';
import { InputError } from '../../src/core/errors.js';
import { findLidarModel, LD19 } from '../../src/hardware/ld19/models.js';
import type { ParameterValues } from '../../src/launcher/actions.js';
import type { LaunchContext } from '../../src/launcher/index.js';
import type { Hardware } from '../../src/model/hardware.js';
import {
  firstWith,
  loadSensors,
  ROBOT_PARAMETERS,
  SENSOR_PARAMETERS,
} from '../../src/ros/parameters/robot-source.js';
import { firstBeam, fullTurn } from '../../src/ros/parameters/scan-layout.js';
import { parseSpeed } from '../../src/ros/topics/sim-clock.js';
import type { BringupArguments } from './bringup-arguments.js';
import { sensorValues } from './node-values.js';
import { valuesMeantFor } from './params-file-values.js';
import type { RobotSetup } from './robot-setup.js';

const LOOPBACK = '127.0.0.1';

/** What has the driver publish the scan that the same launch would simulate. */
function layoutValues(args: BringupArguments, setup: RobotSetup): ParameterValues {
  const { robot, shared, framePrefix, profile, namespace } = setup;
  const filed = valuesMeantFor('sim_laser_node', namespace, args.params_file);
  const defaults = Object.entries({ ...ROBOT_PARAMETERS, ...SENSOR_PARAMETERS }).map(
    ([name, spec]) => [name, spec.default] as const,
  );
  const given = Object.entries({ ...shared, ...sensorValues(args), ...filed }).filter(
    ([, value]) => value !== undefined,
  );
  const values = Object.fromEntries([...defaults, ...given]) as Parameters<typeof loadSensors>[0];
  const lidar = firstWith(loadSensors(values), 'laser_scan');
  const turn = lidar && fullTurn(lidar, { profile });
  return {
    topic_name: lidar?.spec.outputs.find(({ type }) => type === 'laser_scan')?.topic,
    frame_id: framePrefix + (lidar ?? robot.geometry.laser).frame,
    angle_min: turn?.angleMin ?? firstBeam({ profile }),
    bins: turn?.columns,
    range_min: turn?.rangeMin,
    range_max: turn?.rangeMax,
  };
}

/** The `ld19` node's parameters. `address` is where it listens for UDP. */
export function driverValues(
  args: BringupArguments,
  setup: RobotSetup,
  model: string,
  link: Hardware['lidar'],
  address: string,
): ParameterValues {
  const carriers = {
    serial: { port_name: link.serialPort, port_baudrate: link.baudrate },
    udp: { server_ip: address, server_port: link.udpPort },
    topic: { raw_scan_topic: link.rawScanTopic },
  };
  return {
    ...setup.shared,
    ...layoutValues(args, setup),
    product_name: model,
    comm_mode: link.commMode,
    ...carriers[link.commMode],
  };
}

/** What makes a simulated scan take the hardware's path: the emulator's parameters, and the driver's. */
export function emulatedLidar(
  args: BringupArguments,
  setup: RobotSetup,
  context: LaunchContext,
  { lidar }: Hardware,
): { emulator: ParameterValues; driver: ParameterValues | false } {
  if (lidar.commMode !== 'topic' && parseSpeed(args.speed) === Infinity) {
    throw new InputError(
      `speed:=max would overrun the lidar's ${lidar.commMode} link, since the clock does not wait for it.`,
      'Give a factor, or lidar_comm_mode:=topic.',
    );
  }
  const address = args.lidar_address ?? LOOPBACK;
  // Never the robot file's port, where the real lidar may be.
  const wired = args.lidar_port !== undefined && isSerialDevice(args.lidar_port);
  const port = (): string =>
    args.lidar_port ?? join(dirname(context.temporaryFile('lidar', '')), 'ld19');
  const serialPort = lidar.commMode === 'serial' ? port() : '';
  const emulators = {
    serial: {
      emulate: wired ? 'serial' : 'pty',
      emulator_port: serialPort,
      emulator_baud: args.lidar_baud,
    },
    udp: { emulate: 'udp', emulator_address: address, emulator_udp_port: lidar.udpPort },
    topic: { emulate: 'topic', raw_scan_topic: lidar.rawScanTopic },
  };
  const model = findLidarModel(lidar.model) ?? LD19;
  // The far end of a wire is another computer's to read.
  const readHere = args.lidar_driver && !(wired && lidar.commMode === 'serial');
  return {
    emulator: emulators[lidar.commMode],
    driver: readHere && driverValues(args, setup, model.name, { ...lidar, serialPort }, address),
  };
}
