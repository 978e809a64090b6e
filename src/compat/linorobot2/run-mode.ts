// Whether a launch simulates the robot or talks to its board. It opens no port.
import { existsSync, realpathSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { findRealDevices, mapDevices } from '../../formats/robot/devices.js';
import { readHardware, SIM_MCUS } from '../../formats/robot/hardware.js';
import { locateKey } from '../../formats/robot/keys.js';
import type { RobotModel } from '../../model/robot.js';
import { type Controller, readRobotKeys } from '../../formats/robot/schema.js';
import type { Devices, Hardware } from '../../model/hardware.js';
import { refuseMixture, refuseRawScan } from './refusals.js';
import { type CheckedRequest, readRequest, type RunRequest, withRequest } from './run-request.js';

export interface Run {
  readonly path: 'simulation' | 'board';
  /** With the request's overrides, and each device as it is in this run. */
  readonly hardware: Hardware;
  /** Whether this computer casts the scan for a board that simulates its wheels. */
  readonly hostLaser: boolean;
  readonly notices: string[];
}

/** All that the choice goes by. */
interface Situation {
  readonly robot: RobotModel;
  readonly request: CheckedRequest;
  readonly controller: Controller;
  readonly hardware: Hardware;
  readonly exists: (path: string) => boolean;
}

const TWIN = 'Add sim_base:=true to simulate its twin, which opens no port';

const isSimMcu = ({ board }: Hardware): boolean =>
  SIM_MCUS.includes(board.name) || SIM_MCUS.includes(board.mcu);

const allSimulated = ({ has }: RobotModel): Devices =>
  mapDevices((device) => (has[device] ? 'simulated' : 'absent'));

function simulation({ robot, hardware }: Situation, ...notices: string[]): Run {
  const devices = allSimulated(robot);
  return { path: 'simulation', hardware: { ...hardware, devices }, hostLaser: false, notices };
}

function refuseSimulation({ robot, request, hardware }: Situation): void {
  if (request.mode === 'real') {
    const wish = request.sim_base ? 'sim_base:=true' : `controller:=${request.controller}`;
    if (!request.sim_base && !SIM_MCUS.includes(request.controller ?? '')) return;
    throw new InputError(
      `[SIM REFUSED] mode:=real never simulates, but ${wish} asks for a simulation.`,
      'Leave out one of the two.',
    );
  }
  if (!hardware.why || request.sim_base) return;
  const isAsked = request.mode === 'sim' || isSimMcu(hardware);
  // Whoever names a world expects a simulation, and must not find the real robot driving off.
  if (!isAsked && request.world === undefined) return;
  throw new InputError(
    `[SIM REFUSED] ${robot.name} is a real robot, because ${hardware.why.reason}.`,
    isAsked ? `${TWIN}.` : `${TWIN}, in that world. Or add mode:=real to drive the robot itself.`,
    hardware.why.location,
  );
}

function noBoard({ robot, request, hardware }: Situation): InputError {
  return new InputError(
    `[NO BOARD] The board of ${robot.name} is not at ${hardware.board.serialPort}.`,
    'Plug it in, or name its port with serial_port:=DEVICE. ' +
      (hardware.real
        ? `${TWIN}, or mode:=real to wait for the board.`
        : 'Leave out require_board:=true to simulate it.'),
    request.serial_port ? undefined : locateKey(robot.yaml, 'base_controller.serial_port'),
  );
}

function devicesOnBoard({ robot, request, controller, hardware }: Situation): Devices {
  if (request.mode === 'real') return findRealDevices(controller, hardware.real);
  const devices = request.mode === 'sim' ? allSimulated(robot) : hardware.devices;
  if (!request.host_laser) return devices;
  return { ...devices, lidar: 'simulated' };
}

/** A board holds only its own room, so in a map or a world that the launch names, this computer casts its scan. */
function usesHostLaser(
  { robot, request, controller, hardware }: Situation,
  devices: Devices,
): boolean {
  const isRealRun = hardware.real || devices.wheels === 'real';
  if (request.host_laser && isRealRun) {
    throw new InputError(
      `[HOST LASER REFUSED] host_laser simulates the scan, but this run of ${robot.name} is real.`,
      `Leave out host_laser:=true. Or ${TWIN.replace('Add', 'add')}.`,
      hardware.why?.location,
    );
  }
  const { world = 'map', world_map: map } = controller.simulation;
  const inMap =
    (request.world ?? request.world_map ?? (world === 'map' ? map : undefined)) !== undefined;
  return request.host_laser === true || (inMap && !isRealRun && devices.lidar === 'simulated');
}

function isOneDevice(...paths: [string, string]): boolean {
  const [one, other] = paths.map((path) => (existsSync(path) ? realpathSync(path) : path));
  return one === other;
}

function onBoard(situation: Situation): Run {
  const { robot, request, controller, exists } = situation;
  let hardware = { ...situation.hardware, devices: devicesOnBoard(situation) };
  const hostLaser = usesHostLaser(situation, hardware.devices);
  if (request.mode === 'auto') refuseMixture(hardware, controller, robot.yaml);
  if (!hostLaser && !isSimMcu(hardware)) refuseRawScan(hardware, request, robot.yaml);

  const { board, lidar, devices } = hardware;
  const notices: string[] = [];
  if (lidar.commMode === 'serial' && devices.lidar !== 'absent' && !hostLaser) {
    if (devices.lidar === 'simulated' && !exists(lidar.serialPort)) {
      hardware = { ...hardware, devices: { ...devices, lidar: 'absent' } };
      notices.push(
        `[bringup] NO /scan: the board's simulated lidar should be at ${lidar.serialPort}, which ` +
          'does not exist. Add host_laser:=true, or name its port with lidar_port:=DEVICE.',
      );
    } else if (board.transport === 'serial' && isOneDevice(lidar.serialPort, board.serialPort)) {
      throw new InputError(
        `The lidar and the board share ${lidar.serialPort}, and would steal each other's bytes.`,
        'Name their ports with lidar_port:= and serial_port:=. "rayrover ports --identify" tells which is which.',
      );
    }
  }
  return { path: 'board', hardware, hostLaser, notices };
}

function chooseForBareModule(situation: Situation): Run {
  const { request, controller, hardware, exists } = situation;
  const { name, mcu, transport, serial_port: port } = controller;
  const namesBoard = (name ?? mcu ?? transport ?? port) !== undefined && !isSimMcu(hardware);
  if (!namesBoard || (request.mode === 'sim' && !request.require_board))
    return simulation(situation);
  const { board } = hardware;
  if (board.transport === 'udp4') {
    return request.require_board
      ? onBoard(situation)
      : simulation(situation, 'The Wi-Fi board is simulated. Add require_board:=true to use it.');
  }
  if (exists(board.serialPort)) return onBoard(situation);
  if (request.require_board) throw noBoard(situation);
  return simulation(situation, `No board is at ${board.serialPort}, so the robot is simulated.`);
}

/** Throws an InputError whose problem starts with a bracketed tag when the run is refused. */
export function chooseRun(
  robot: RobotModel,
  { exists = existsSync, ...given }: RunRequest = {},
): Run {
  const request = readRequest(given);
  const file = withRequest(readRobotKeys(robot.yaml), request);
  const { real, why } = robot.hardware;
  const hardware = { ...readHardware(file, robot.yaml), real, why };
  const situation = { robot, request, controller: file.base_controller, hardware, exists };
  refuseSimulation(situation);
  if (request.sim_base) return simulation(situation);
  if (request.mode === 'real') return onBoard(situation);
  if (!real) return chooseForBareModule(situation);
  const run = onBoard(situation);
  const { transport, serialPort } = hardware.board;
  if (transport === 'serial' && !exists(serialPort)) throw noBoard(situation);
  return run;
}
