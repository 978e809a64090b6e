import type { MobileBase } from '../../src/drive/mobile-base.js';
import type { FittedSensor } from '../../src/model/range-sensor.js';
import type { LinkFaults, Robot } from '../../src/model/robot.js';
import { openCircuitVoltage } from '../../src/power/discharge.js';
import { baseFrames } from '../../src/ros/parameters/common.js';
import { boardQos, isFirmware } from '../../src/ros/parameters/profiles.js';
import type { BaseFaults } from '../../src/ros/topics/base-faults.js';
import { Governor } from '../../src/ros/topics/governor.js';
import { VelocityInput } from '../../src/ros/topics/velocity-input.js';
import { blankTime } from '../../src/runtime/blank-messages.js';
import { BEST_EFFORT } from '../../src/runtime/transport.js';
import { DEAD_HEALTH } from '../battery/battery-state.js';
import { BoardLink } from './board-link.js';
import { inertialSensors } from './board-sensors.js';
import { ControlStall } from './control-stall.js';
import {
  contactOutput,
  jointOutput,
  loadOutput,
  odometryOutput,
  transformOutput,
  truthOutput,
} from './motion-outputs.js';
import { type Outlet, type Output, output, runAll } from './output.js';
import type { BaseContext } from './parameters.js';
import { startSafetyStop } from './safety-stop.js';

/** What a message takes on a micro-ROS link. */
const ODOMETRY_BYTES = 720;
const FIRMWARE_COVARIANCES = {
  pose: [1e-4, 1e-4, 0, 0, 0, 1e-4],
  twist: [1e-5, 1e-5, 0, 0, 0, 1e-5],
};

export interface Rig {
  readonly robot: Robot;
  readonly sensors: readonly FittedSensor[];
  readonly faults: LinkFaults;
}

/** The transform goes first, as readers wait for it. */
function odometryOutputs(
  context: BaseContext,
  outlet: Outlet,
  base: MobileBase,
  robot: Robot,
): Output[] {
  const { parameters } = context;
  const { odom, root, footprint } = baseFrames(parameters, robot);
  const { rootHeight: height } = robot.geometry;
  const firmware = isFirmware(parameters);
  const outputs = [
    transformOutput(outlet, [odom, root], height, () =>
      parameters.publish_tf ? base.odometry : undefined,
    ),
  ];
  if (firmware) {
    const { pose = FIRMWARE_COVARIANCES.pose, twist = FIRMWARE_COVARIANCES.twist } =
      robot.covariances;
    outputs.push(
      odometryOutput(outlet, base, {
        topic: 'odom/unfiltered',
        frames: [odom, footprint],
        height: 0,
        qos: boardQos(parameters, robot),
        bytes: ODOMETRY_BYTES,
        covariances: { pose, twist },
      }),
    );
  }
  if (parameters.publish_odom) {
    const bytes = firmware ? 0 : ODOMETRY_BYTES;
    const { covariances } = robot;
    outputs.push(
      odometryOutput(outlet, base, {
        topic: 'odom',
        frames: [odom, root],
        height,
        bytes,
        covariances,
      }),
    );
  }
  return outputs;
}

function followCharge(context: BaseContext, base: MobileBase, { battery }: Robot): void {
  context.subscribe(
    'battery',
    'sensor_msgs/msg/BatteryState',
    ({ charge, design_capacity: capacity, power_supply_health: health }) => {
      const share = charge / capacity;
      if (health === DEAD_HEALTH) base.supply = 0;
      else if (!battery.affectsMotors) base.supply = 1;
      else if (share >= 0 && share <= 1)
        base.supply = openCircuitVoltage(battery, share) / battery.fullVoltage;
    },
    { ...BEST_EFFORT, reach: 'nearest' },
  );
}

export interface ControlLoop {
  /** While false, the base neither moves nor publishes. */
  running: boolean;
  /** Brings the base to rest, with its odometry at zero. */
  reset(): void;
}

/** Runs the base tick by tick: command, motion and contact, sensors, output. */
export function runControlLoop(
  context: BaseContext,
  base: MobileBase,
  { robot, sensors, faults }: Rig,
  { active, traffic }: BaseFaults,
): ControlLoop {
  const { clock, parameters } = context;
  const dt = 1 / parameters.rate;
  const { stamped_cmd_vel: stamped } = parameters;
  const input = new VelocityInput(
    context,
    stamped === 'auto' ? robot.stampedCmdVel : stamped === 'true',
    traffic,
  );
  if (isFirmware(parameters)) input.alsoTakeTwistOn('cmd_vel_unstamped');
  if (parameters.governor) input.onCommand = new Governor(context).hearCommand;
  if (robot.battery.affectsMotors || robot.battery.onEmpty === 'stop')
    followCharge(context, base, robot);
  const stall = new ControlStall(faults, parameters.control_stall_on_command_change, clock.now);
  const safety = startSafetyStop(context, base, { robot, sensors, faults });

  const direct = { context, stamp: blankTime() };
  const link = BoardLink.open(context, faults, parameters.seed);
  const overLink = { ...direct, link, traffic };
  const inertial = inertialSensors(context, overLink, robot, active);
  const fromBoard = [
    ...odometryOutputs(context, overLink, base, robot),
    ...(inertial?.outputs ?? []),
    jointOutput(overLink, base, robot),
  ];
  if (safety) {
    const channel = {
      topic: 'safety_stop',
      type: 'std_msgs/msg/Bool',
      qos: boardQos(parameters, robot),
    } as const;
    fromBoard.push(
      output(overLink, channel, { data: false }, (message) => void (message.data = safety.blocked)),
    );
  }
  const fromWorld = [
    loadOutput(direct, base),
    contactOutput(direct, base),
    truthOutput(direct, base, robot, baseFrames(parameters, robot).body),
  ];

  const loop = {
    running: true,
    reset(): void {
      input.drop();
      base.reset();
      safety?.reset();
    },
  };
  clock.every(dt, 'motion', () => {
    if (!loop.running) return;
    const { command } = input;
    const stalled = stall.misses(clock.now, command);
    const allowed = safety ? safety.limit(command, base.wheelSpeeds, base.odometry) : command;
    if (allowed) base.command(allowed.vx, allowed.vy, allowed.wz);
    else if (!stalled) base.brake();
    if (stalled) base.hold(dt);
    else base.step(dt);
    inertial?.step(dt, base.truth);
    link?.tick(dt);
    clock.stamp(direct.stamp);
    if (!stalled) runAll(fromBoard);
    runAll(fromWorld);
  });
  return loop;
}
