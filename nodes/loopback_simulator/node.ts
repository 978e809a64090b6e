import { LoopbackBase } from '../../src/compat/loopback/loopback-base.js';
import { LoopbackLidar } from '../../src/compat/loopback/loopback-lidar.js';
import { LOOPBACK_PARAMETERS, type LoopbackContext } from '../../src/compat/loopback/parameters.js';
import { loopbackLidar } from '../../src/compat/loopback/scan-pattern.js';
import { awaitServedMap } from '../../src/compat/loopback/served-map.js';
import type { Pose2D } from '../../src/math/pose.js';
import { loadNodeRobot } from '../../src/ros/parameters/robot-source.js';
import { robotInEffect, worldInEffect } from '../../src/ros/parameters/values-in-effect.js';
import {
  describeStart,
  givenStart,
  loadPlacement,
  namedWorld,
} from '../../src/ros/parameters/world-source.js';
import { followInitialPose } from '../../src/ros/topics/initial-pose.js';
import { readCastingOptions } from '../../src/ros/topics/range-topics.js';
import { publishClock, readSpeed, runClock } from '../../src/ros/topics/sim-clock.js';
import { defineNode } from '../../src/runtime/node.js';

const POLL_SECONDS = 0.2;

/** Nav2's own clock repeats the system's time, unless it is asked to run at another speed. */
function keepTime(context: LoopbackContext, speed: number | undefined): void {
  const { parameters, clock } = context;
  let factor = parameters.speed_factor;
  const driven = parameters.publish_clock && (speed !== undefined || factor !== 1);
  runClock(context, driven ? (speed ?? 1) * factor : undefined);
  if (!parameters.publish_clock) return;
  if (!driven) publishClock(context);
  context.poll(POLL_SECONDS, () => {
    if (parameters.speed_factor === factor) return;
    factor = parameters.speed_factor;
    clock.drive((speed ?? 1) * factor);
  });
}

export const loopbackSimulator = defineNode({
  name: 'loopback_simulator',
  description: "A base and a lidar in one node, in place of Nav2's loopback simulator.",
  parameters: LOOPBACK_PARAMETERS,

  async load(parameters) {
    const robot = loadNodeRobot(parameters);
    const sensors = parameters.publish_scan ? [loopbackLidar(parameters, robot)] : [];
    const options = readCastingOptions(parameters, sensors);
    const { x, y, yaw } = givenStart(parameters);
    // A start in a map that is yet to come cannot be checked.
    const unchecked = !namedWorld(parameters, robot) && Number.isFinite(x + y);
    const anywhere = { x: NaN, y: NaN, world_start: [] };
    const placement = await loadPlacement({ ...parameters, ...(unchecked && anywhere) }, robot);
    const start = unchecked ? { x, y, yaw: yaw || 0 } : placement.start;
    return { robot, sensors, options, speed: readSpeed(parameters), ...placement, start };
  },

  start(context, { robot, sensors: [sensor], options, speed, scene, obstacles, start }) {
    const { parameters, log } = context;
    context.reportParameters({
      ...robotInEffect(parameters, robot),
      // With no world named, it waits for a map and a pose.
      ...(namedWorld(parameters, robot) && worldInEffect(parameters, robot, { scene })),
      odom_publish_dur: parameters.odom_publish_dur || parameters.update_duration,
    });
    for (const warning of scene.warnings) log.warn(warning);
    keepTime(context, speed);
    const base = new LoopbackBase(context, robot, obstacles);
    const lidar = sensor && new LoopbackLidar(context, robot, sensor, scene, options);
    base.onPose = lidar?.follow;
    if (!namedWorld(parameters, robot)) {
      log.info(`The world is ${scene.name} until ${parameters.map_service} serves a map.`);
      awaitServedMap(context, (served) => {
        base.setObstacles(served);
        lidar?.setScene(served);
      });
    }

    const place = (pose: Readonly<Pose2D>): void => {
      log.info(`The robot is at ${describeStart(pose)}`);
      base.place(pose);
    };
    followInitialPose(context, place);
    if (Object.values(givenStart(parameters)).some(Number.isFinite)) place(start);
    else log.info(`Waiting for a pose on ${context.resolve('initialpose')}, or give x:= and y:=.`);
  },
});
