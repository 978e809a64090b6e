// Wires one pack in the state to its topics.
import type { FittedSensor } from '../../src/model/range-sensor.js';
import type { RobotModel } from '../../src/model/robot.js';
import { BatteryPack, type PackState } from '../../src/power/battery-pack.js';
import { sumIdleCurrent } from '../../src/power/idle-current.js';
import {
  baseFrames,
  FRAME_PARAMETERS,
  NOISE_PARAMETERS,
  OWN_ROBOT,
} from '../../src/ros/parameters/common.js';
import { isFirmware, PROFILE_PARAMETERS } from '../../src/ros/parameters/profiles.js';
import { batteryReporter } from '../../src/ros/topics/battery-state.js';
import { onRobot, openBlock, type Simulated, whileAbsent } from '../../src/ros/topics/join.js';
import { Traffic } from '../../src/ros/topics/traffic.js';
import { followWorld } from '../../src/ros/topics/world-messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { parameter, type ParametersOf } from '../../src/runtime/parameters.js';
import type { Subscription } from '../../src/runtime/transport.js';
import { Power } from '../../src/sim/power.js';
import { detectDocks } from './detect-docks.js';

const REPORT_SECONDS = 1;
const NEWS: Record<PackState, string> = {
  discharging: 'Running on the pack.',
  charging: 'Docked, and charging.',
  full: 'The pack is full.',
  dead: 'The pack is empty, so the motors are off. A dock or a reset revives it.',
};

export const CHARGE_PARAMETERS = {
  initial_charge: parameter(
    'double',
    NaN,
    "The pack's charge at the start and after a reset, of 1. Unset, the robot file's.",
    { min: 0, max: 1 },
  ),
};

export const BATTERY_PARAMETERS = {
  ...PROFILE_PARAMETERS,
  ...NOISE_PARAMETERS,
  ...FRAME_PARAMETERS,
  ...CHARGE_PARAMETERS,
};

/** Drains the robot's pack by its motors and devices, charges it on a dock, and reports it. */
export function runBattery(
  context: NodeContext<ParametersOf<typeof BATTERY_PARAMETERS>>,
  simulated: Simulated,
  {
    robot: model,
    sensors,
  }: { readonly robot: RobotModel; readonly sensors: readonly FittedSensor[] },
): void {
  const { clock, parameters, log } = context;
  const { robot } = simulated;
  const { noise, initial_charge: given } = parameters;
  const initialCharge = Number.isNaN(given) ? model.battery.initialCharge : given;
  context.reportParameters({ initial_charge: initialCharge });

  const block = openBlock(context, simulated, 'power', parameters.seed);
  const pack = new BatteryPack(
    { ...model.battery, initialCharge },
    {
      ...{ seed: block.seed, memory: block, noise, source: `${context.name}/pack` },
      gauge: isFirmware(parameters) ? 'voltage' : 'charge',
      idleCurrent: sumIdleCurrent(model, sensors),
    },
  );
  const power = new Power(pack, block);
  const publish = batteryReporter(context, model, pack, new Traffic(context, simulated, block));
  context.onStop(
    robot.faults.watch(
      () =>
        void (pack.voltageLeft = robot.faults.sumDrive(model, model.geometry.wheels.length).supply),
    ),
  );

  let reportedAt = -1;
  const report = (): void => {
    reportedAt = clock.now;
    publish(true);
  };
  power.onTick = (before, swapped) => {
    if (swapped) log.info('The pack ran empty, and was swapped for a full one.');
    if (pack.state === before) return;
    log[pack.state === 'dead' ? 'warn' : 'info'](NEWS[pack.state]);
    report();
  };
  clock.every(
    REPORT_SECONDS,
    'report',
    () => void (robot.isPresent && reportedAt !== clock.now && report()),
  );
  onRobot(context, simulated, 'shown', () => publish(false));
  block.seal();

  let detection: Subscription | undefined;
  followWorld(context, (_, docks) => {
    detection?.close();
    power.setDocks(docks);
    detection =
      power.docks && detectDocks(context, simulated, power, baseFrames(parameters, model).body);
  });
  const load = whileAbsent(robot, 'base', () =>
    context.subscribe(
      'motor_load',
      'rayrover_msgs/msg/MotorLoad',
      (heard) => power.hearLoad(heard),
      OWN_ROBOT,
    ),
  );
  robot.setStage('power', power);
  context.onStop(() => {
    load.close();
    detection?.close();
    robot.setStage('power', undefined);
  });
}
