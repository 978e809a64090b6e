import { parseFleet } from '../../src/formats/world/load-population.js';
import type { DescribedRobot } from '../../src/formats/urdf/adopt-urdf.js';
import { InputError, errorMessage } from '../../src/core/errors.js';
import type { Pose2D } from '../../src/math/pose.js';
import { joinNamespaces, splitNodeName } from '../../src/runtime/names.js';
import { defineNode } from '../../src/runtime/node.js';
import type { World } from '../../src/world/world.js';
import { watchForOtherWorlds } from '../../src/ros/topics/graph-checks.js';
import { loadNodeRobot, loadSensors } from '../../src/ros/parameters/robot-source.js';
import { runClock, readSpeed } from '../../src/ros/topics/sim-clock.js';
import {
  robotInEffect,
  sensorsInEffect,
  worldInEffect,
} from '../../src/ros/parameters/values-in-effect.js';
import { followInitialPose } from '../../src/ros/topics/initial-pose.js';
import { chosenStart, describeStart, loadOwnWorld } from '../../src/ros/parameters/world-source.js';
import { publishBodyStates } from './body-states.js';
import { Cast } from './cast.js';
import type { SimControl } from '../../src/sim/control.js';
import { Director } from './director.js';
import { completeFleet, LONE_ROBOT, findStarts } from '../../src/sim/fleet.js';
import { followSpeed } from './live-speed.js';
import { publishMarkers } from './markers.js';
import {
  SIM_WORLD_OWN_PARAMETERS,
  type WorldContext,
  type WorldNodeParameters,
} from './parameters.js';
import { reportOnRun } from './reports.js';
import type { RobotSlot } from './robot-entity.js';
import { serveControl } from '../../src/ros/run-control/services/index.js';
import { Stage } from './stage.js';

/** Its namespace is still relative to sim_world's. */
export interface FirstRobot {
  readonly slot: RobotSlot;
  readonly start: Readonly<Pose2D>;
}

function firstRobots(parameters: WorldNodeParameters, world: World): FirstRobot[] {
  const fleet = completeFleet(
    parameters.fleet ? parseFleet(parameters.fleet) : (world.population?.robots ?? []),
    parameters.robots,
  );
  const starters = (fleet ?? [{ name: LONE_ROBOT }]).map((member, i) => {
    const source = member.file
      ? { ...parameters, config_file: member.file, params: '', urdf: '' }
      : parameters;
    const robot = loadNodeRobot(source);
    const start = (i === 0 && chosenStart(parameters, robot, world, member.start)) || member.start;
    return {
      ...member,
      start,
      robot,
      sensors: loadSensors(source),
      namespace: fleet ? member.name : '',
    };
  });
  const clash = world.population?.props.find(({ name }) =>
    starters.some((one) => one.name === name),
  );
  if (clash)
    throw new InputError(
      `"${clash.name}" is a robot's name.`,
      'Give the obstacle another.',
      clash.namedAt,
    );
  const starts = findStarts(world, starters);
  return starters.map((slot, i) => ({ slot, start: starts[i] }));
}

function teleportOnInitialPose(
  context: WorldContext,
  control: SimControl,
  { name, namespace }: RobotSlot,
): void {
  const teleport = (pose: Pose2D): void =>
    void control
      .setEntityState(name, { pose: { ...pose, z: 0, roll: 0, pitch: 0 } })
      .catch((error: unknown) =>
        context.log.warn(`${name} stays where it is. ${errorMessage(error)}`),
      );
  followInitialPose(context, teleport, joinNamespaces(namespace, 'initialpose'));
}

function announce({ log, graph }: WorldContext, world: World, robots: readonly FirstRobot[]): void {
  for (const warning of world.warnings) log.warn(warning);
  const starts = robots
    .slice(0, 10)
    .map(
      ({ slot, start }) =>
        ` ${robots.length > 1 ? slot.name : 'The robot'} starts at ${describeStart(start)}`,
    );
  log.info(
    `Loaded ${world.name}.${starts.join(';')}${robots.length > 10 ? `; and ${robots.length - 10} more` : ''}`,
  );
  if (world.grid && graph.distro)
    log.info('For AMCL, publish_initial_pose:=true sends that pose on initialpose.');
}

function reportValues(
  context: WorldContext,
  robot: DescribedRobot,
  scene: World,
  robots: readonly FirstRobot[],
): void {
  const { parameters } = context;
  const first = robots.at(0);
  // A fleet's members may each have sensors of their own.
  const lone = first?.slot.namespace === '' ? first.slot : undefined;
  context.reportParameters({
    ...robotInEffect(parameters, robot),
    ...(lone && sensorsInEffect(parameters, { robot, sensors: lone.sensors })),
    robots: robots.length,
    ...worldInEffect(parameters, robot, { scene, start: first?.start }),
  });
}

export const simWorld = defineNode({
  name: 'sim_world',
  description:
    'Holds the world and all that moves in it, drives simulated time, and takes run control.',
  parameters: SIM_WORLD_OWN_PARAMETERS,

  async load(parameters) {
    const speed = readSpeed(parameters);
    const robot = loadNodeRobot(parameters);
    const world = await loadOwnWorld(parameters, robot);
    return { speed, robot, world, robots: firstRobots(parameters, world) };
  },

  start(context, { speed, robot, world, robots: relative }) {
    reportValues(context, robot, world, relative);
    const outer = splitNodeName(context.name).namespace;
    const robots = relative.map(({ slot, start }) => ({
      slot: { ...slot, namespace: joinNamespaces(outer, slot.namespace) },
      start,
    }));
    announce(context, world, robots);
    const stage = new Stage(context, world);
    const control = new Director(context, stage, new Cast(context, stage, robots));
    stage.settle();
    publishBodyStates(context, stage);
    publishMarkers(context, stage);
    serveControl(context, control);
    reportOnRun(context, stage, control);
    if (context.parameters.teleport_on_initialpose) {
      for (const { slot } of robots) teleportOnInitialPose(context, control, slot);
    }
    watchForOtherWorlds(context);
    runClock(context, speed);
    followSpeed(context, stage);
  },
});
