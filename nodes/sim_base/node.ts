import type { DescribedRobot } from '../../src/formats/urdf/adopt-urdf.js';
import { MobileBase } from '../../src/drive/mobile-base.js';
import { defineNode, defineVariant } from '../../src/runtime/node.js';
import { CloseSurroundings } from '../../src/world/close-surroundings.js';
import { runBattery } from '../battery/run-battery.js';
import { takeFaults } from '../../src/ros/topics/base-faults.js';
import { watchClock } from '../../src/ros/topics/graph-checks.js';
import { isFirmware } from '../../src/ros/parameters/profiles.js';
import { loadNodeRobot, loadSensors } from '../../src/ros/parameters/robot-source.js';
import { runClock, readSpeed } from '../../src/ros/topics/sim-clock.js';
import { sensorsInEffect, worldInEffect } from '../../src/ros/parameters/values-in-effect.js';
import { followBodies, followPlacement, type Order } from '../../src/ros/topics/world-messages.js';
import { expectSimWorld, givenParameters, offerWorld } from '../../src/ros/topics/world-sharing.js';
import {
  describeStart,
  loadPlacement,
  type OwnPlacement,
  START_PARAMETERS,
  WORLD_PARAMETERS,
} from '../../src/ros/parameters/world-source.js';
import { startBarometer } from './board-sensors.js';
import { logContacts } from './contact-log.js';
import { type Rig, runControlLoop } from './control-loop.js';
import { offerInitialPose } from '../../src/ros/topics/initial-pose.js';
import { BASE_PARAMETERS, type BaseContext, readLinkFaults } from './parameters.js';
import { safetySensors } from './safety-stop.js';

/** Metres past the robot's edge: far more than it moves between two lists of bodies. */
const LOOKOUT = 1;

/** Starts the robot, and returns the function that carries out later orders. */
function simulate(
  context: BaseContext,
  rig: Rig,
  { obstacles, pose: start }: Pick<Order, 'obstacles' | 'pose'>,
): (order: Order) => void {
  const { robot } = rig;
  const { seed, noise, publish_battery, publish_initial_pose, use_sim_world } = context.parameters;
  const surroundings = use_sim_world ? new CloseSurroundings(robot.radius + LOOKOUT) : undefined;
  const base = new MobileBase(robot, obstacles, {
    start,
    seed,
    noise,
    source: context.name,
    surroundings,
  });
  if (surroundings) {
    surroundings.centre = base.truth;
    followBodies(context, surroundings);
  }
  const faults = takeFaults(context, base, rig);
  const loop = runControlLoop(context, base, rig, faults);
  logContacts(context, base);
  if (robot.has.barometer) startBarometer(context, robot, faults.traffic);
  if (robot.has.battery && publish_battery) runBattery(context, rig);
  if (publish_initial_pose) offerInitialPose(context, base.truth);
  return (order) => {
    loop.running = order.present;
    base.setScene(order.obstacles);
    if (order.move) base.place(order.pose);
    if (!order.reset) return;
    loop.reset();
    faults.reset();
  };
}

function simulateInSimWorld(context: BaseContext, rig: Rig): void {
  let obey: ((order: Order) => void) | undefined;
  expectSimWorld(context, 'placement', () => obey !== undefined);
  followPlacement(context, (order) => (obey ??= simulate(context, rig, order))(order));
}

function simulateAlone(context: BaseContext, rig: Rig, own: OwnPlacement): void {
  for (const warning of [...rig.robot.warnings, ...own.scene.warnings]) context.log.warn(warning);
  context.log.info(`In ${own.scene.name}, starting at ${describeStart(own.start)}`);
  const obey = simulate(context, rig, { obstacles: own.obstacles, pose: own.start });
  if (givenParameters(context, WORLD_PARAMETERS).length > 0) return offerWorld(context, own);
  let keepsStart = givenParameters(context, START_PARAMETERS).length > 0;
  followPlacement(context, (order) => {
    if (order.move && !keepsStart)
      context.log.info(`In another node's world, at ${describeStart(order.pose)}`);
    obey({ ...order, move: order.move && !keepsStart });
    keepsStart = false;
  });
}

function reportValues(
  context: BaseContext,
  rig: Rig & { robot: DescribedRobot },
  own: OwnPlacement | null,
): void {
  const { parameters } = context;
  const { robot, faults } = rig;
  context.reportParameters({
    ...sensorsInEffect(parameters, rig),
    ...(own && worldInEffect(parameters, robot, own)),
    transport_delay_ms: faults.delay * 1000,
    transport_jitter_ms: faults.jitter * 1000,
    control_stall_ms: faults.stall * 1000,
    control_stall_every_s: faults.stallEvery,
  });
}

export const simBase = defineNode({
  name: 'sim_base',
  description: 'Drives a simulated base from cmd_vel, and publishes its odometry, IMU and truth.',
  parameters: BASE_PARAMETERS,

  defaults: (parameters) => ({
    publish_tf: !isFirmware(parameters),
    publish_odom: !isFirmware(parameters),
  }),

  async load(parameters) {
    const robot = loadNodeRobot(parameters);
    const rig = {
      robot,
      sensors: loadSensors(parameters),
      faults: readLinkFaults(parameters, robot),
    };
    safetySensors(rig);
    const own = parameters.use_sim_world ? null : await loadPlacement(parameters, robot);
    return { rig, own, speed: readSpeed(parameters) };
  },

  start(context, { rig, own, speed }) {
    reportValues(context, rig, own);
    watchClock(context);
    if (!own) return simulateInSimWorld(context, rig);
    runClock(context, context.parameters.publish_clock ? speed : undefined);
    simulateAlone(context, rig, own);
  },
});

export const simBaseNode = defineVariant(
  simBase,
  { name: 'sim_base_node', description: "sim_base in place of linorobot2's node of this name." },
  { profile: 'linorobot2', publish_tf: false, publish_odom: false, publish_battery: true },
);
