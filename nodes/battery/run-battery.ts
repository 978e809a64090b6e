import { CONTROL_PERIOD } from '../../src/drive/wheel-pid.js';
import type { FittedSensor } from '../../src/model/range-sensor.js';
import type { Robot } from '../../src/model/robot.js';
import { BatteryPack, type PackState } from '../../src/power/battery-pack.js';
import { sumIdleCurrent } from '../../src/power/idle-current.js';
import {
  baseFrames,
  FRAME_PARAMETERS,
  NOISE_PARAMETERS,
  OWN_ROBOT,
} from '../../src/ros/parameters/common.js';
import { isFirmware, PROFILE_PARAMETERS } from '../../src/ros/parameters/profiles.js';
import { Traffic } from '../../src/ros/topics/traffic.js';
import { followPlacement, followWorld } from '../../src/ros/topics/world-messages.js';
import { SECOND } from '../../src/runtime/clock.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { parameter, type ParametersOf } from '../../src/runtime/parameters.js';
import { ActiveFaults } from '../../src/sim/faults/active-faults.js';
import { sumDriveFaults } from '../../src/sim/faults/effects.js';
import type { Scene } from '../../src/world/world.js';
import { batteryReporter } from './battery-state.js';
import { type DockWatch, watchDocks } from './watch-docks.js';

const REPORT_SECONDS = 1;
/** A base that has been silent this long draws nothing. */
const LOAD_TIMEOUT = SECOND;
const NO_LOAD = { current: 0, sag: 0 };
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

/** Returns the function that gives the latest of what comes on `motor_load`. */
function followLoad(context: NodeContext): () => typeof NO_LOAD {
  const { clock } = context;
  const load = { ...NO_LOAD };
  let arrived = 0;
  context.subscribe(
    'motor_load',
    'rayrover_msgs/msg/MotorLoad',
    ({ current, sag }) => {
      if (!Number.isFinite(current + sag)) return;
      load.current = current;
      load.sag = sag;
      arrived = clock.now;
    },
    OWN_ROBOT,
  );
  return () => (clock.now - arrived < LOAD_TIMEOUT ? load : NO_LOAD);
}

/** Drains the robot's pack by its motors and devices, charges it on a dock, and reports it. */
export function runBattery(
  context: NodeContext<ParametersOf<typeof BATTERY_PARAMETERS>>,
  { robot, sensors }: { readonly robot: Robot; readonly sensors: readonly FittedSensor[] },
): void {
  const { clock, parameters, log } = context;
  const { seed, noise, initial_charge: given } = parameters;
  const initialCharge = Number.isNaN(given) ? robot.battery.initialCharge : given;
  context.reportParameters({ initial_charge: initialCharge });
  const pack = new BatteryPack(
    { ...robot.battery, initialCharge },
    {
      seed,
      noise,
      source: `${context.name}/pack`,
      gauge: isFirmware(parameters) ? 'voltage' : 'charge',
      idleCurrent: sumIdleCurrent(robot, sensors),
    },
  );
  const loadNow = followLoad(context);
  const faults = new ActiveFaults(context);
  faults.watch(
    () => void (pack.voltageLeft = sumDriveFaults(faults, robot.geometry.wheels.length).supply),
  );
  faults.follow();
  const report = batteryReporter(context, robot, pack, new Traffic(faults));

  const place: { present: boolean; obstacles?: Scene } = { present: true };
  let wasReset = false;
  followPlacement(context, ({ present, obstacles, reset }) => {
    place.present = present;
    place.obstacles = obstacles;
    if (reset) pack.reset();
    wasReset ||= reset;
  });
  let watch: DockWatch | undefined;
  followWorld(context, (_, docks) => {
    watch?.close();
    const { body } = baseFrames(parameters, robot);
    watch = docks.length > 0 ? watchDocks(context, docks, body, place) : undefined;
  });

  let state: PackState = 'discharging';
  let reportedAt = -1;
  clock.every(CONTROL_PERIOD, 'sensors', () => {
    if (!place.present) return;
    if (pack.step(CONTROL_PERIOD, loadNow(), watch?.touched()))
      log.info('The pack ran empty, and was swapped for a full one.');
    if (pack.state === state && !wasReset) return;
    if (pack.state !== state) log[pack.state === 'dead' ? 'warn' : 'info'](NEWS[pack.state]);
    state = pack.state;
    wasReset = false;
    reportedAt = clock.now;
    report();
  });
  clock.every(REPORT_SECONDS, 'report', () => {
    if (place.present && reportedAt !== clock.now) report();
  });
}
