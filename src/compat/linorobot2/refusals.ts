// Robots that cannot work on a board as they are described.
import { InputError } from '../../core/errors.js';
import { SIM_FLAGS } from '../../formats/robot/devices.js';
import { RP2_CHIPS } from '../../formats/robot/hardware.js';
import { asBlock, locateKey } from '../../formats/robot/keys.js';
import type { Controller } from '../../formats/robot/schema.js';
import type { YamlFile } from '../../core/validate.js';
import { DEVICES, type Hardware } from '../../model/hardware.js';
import type { CheckedRequest } from './run-request.js';

/** The slowest UART that carries a lidar's bytes beside the 50 Hz topics. */
const RAW_SCAN_BAUDRATE = 1_500_000;

/** Simulated parts report another motion than real ones feel. The sonar does not count. */
export function refuseMixture({ devices }: Hardware, controller: Controller, yaml: YamlFile): void {
  const counted = DEVICES.filter((device) => device !== 'sonar');
  const real = counted.filter((device) => devices[device] === 'real');
  const simulated = counted
    .filter((device) => devices[device] === 'simulated')
    .map((device): [part: string, key: string] => [device, SIM_FLAGS[device]]);
  if (
    controller.sensors.use_sim_depth ||
    asBlock(asBlock(controller).depth_camera).use_sim_depth === true
  ) {
    simulated.push(['depth camera', 'use_sim_depth']);
  }
  if (real.length === 0 || simulated.length === 0) return;
  const [[, first]] = simulated;
  const block = first === SIM_FLAGS.lidar && controller.lidar.use_sim_ld19 ? 'lidar' : 'sensors';
  throw new InputError(
    `[MIXED SIMULATION REFUSED] This robot mixes real parts (${real.join(', ')}) with simulated ` +
      `ones (${simulated.map(([part]) => part).join(', ')}), which would disagree on how it moves.`,
    `For the real robot, set ${simulated.map(([, key]) => key).join(', ')} to false, or add ` +
      'mode:=real. To simulate all of it, add sim_base:=true.',
    locateKey(yaml, `base_controller.${block}.${first}`),
  );
}

export function refuseRawScan(
  { board, lidar, devices }: Hardware,
  request: CheckedRequest,
  yaml: YamlFile,
): void {
  if (lidar.commMode !== 'topic' || devices.lidar === 'absent') return;
  // linorobot2 takes a board with no name for a Pico 2.
  const nativeUsb =
    RP2_CHIPS.includes(board.mcu || board.name || 'pico2') ||
    (board.mcu === 'esp32s3' && board.console !== 'uart0');
  const onWifi = board.transport === 'udp4';
  if (!onWifi && (nativeUsb || board.baudrate >= RAW_SCAN_BAUDRATE)) return;
  throw new InputError(
    `[RAW_SCAN OVER UART REFUSED] The lidar's comm_mode is "topic", but ` +
      `${onWifi ? 'Wi-Fi' : `a UART at ${board.baudrate} baud`} cannot carry its scan that way.`,
    onWifi
      ? 'Use the comm_mode "udp".'
      : `Use the comm_mode "serial" with a port of its own, or run the board at ${RAW_SCAN_BAUDRATE} baud.`,
    request.lidar_comm_mode ? undefined : locateKey(yaml, 'base_controller.lidar.comm_mode'),
  );
}
