import type { LoadedRobot } from '../../src/formats/robot/load-robot.js';
import { findLidarModel, LD19, type LidarModel } from '../../src/hardware/ld19/models.js';
import { defineNode, defineVariant } from '../../src/runtime/node.js';
import { parameter } from '../../src/runtime/parameters.js';
import type { Scene } from '../../src/world/world.js';
import { baseFrames } from '../../src/ros/parameters/common.js';
import { laserFaults } from '../../src/ros/topics/laser-faults.js';
import {
  ROBOT_PARAMETERS,
  loadNodeRobot,
  SENSOR_PARAMETERS,
  loadSensors,
} from '../../src/ros/parameters/robot-source.js';
import { firstWith } from '../../src/ros/parameters/sensor-changes.js';
import { sensorsInEffect, worldInEffect } from '../../src/ros/parameters/values-in-effect.js';
import { followBodies, followPlacement, followWorld } from '../../src/ros/topics/world-messages.js';
import { expectSimWorld, givenParameters, offerWorld } from '../../src/ros/topics/world-sharing.js';
import {
  loadPlacement,
  SIM_WORLD_PARAMETERS,
  START_PARAMETERS,
  WORLD_PARAMETERS,
} from '../../src/ros/parameters/world-source.js';
import { followBestPose, followOdometry, followTruth, POSE_SOURCES } from './base-pose.js';
import { checkEmulation, EMULATOR_PARAMETERS, openEmulatorLink } from './emulator-link.js';
import { Ld19Emulator } from '../../src/hardware/ld19/emulator.js';
import {
  ADJUSTMENT_PARAMETERS,
  liveSensors,
  shadowsInEffect,
  readShadows,
} from './live-sensors.js';
import { CASTING_PARAMETERS, readCastingOptions, SensorRig } from './sensor-rig.js';

function emulatedModel({ hardware }: LoadedRobot): LidarModel {
  return findLidarModel(hardware.lidar.model) ?? LD19;
}

export const simLaser = defineNode({
  name: 'sim_laser',
  description: "Casts every range sensor of the robot from the robot's true pose.",
  parameters: {
    ...ROBOT_PARAMETERS,
    ...SENSOR_PARAMETERS,
    ...CASTING_PARAMETERS,
    ...ADJUSTMENT_PARAMETERS,
    ...EMULATOR_PARAMETERS,
    pose_source: parameter(
      'string',
      'auto',
      'Cast from ground_truth, or from odom and the start pose. Without a sim_world, auto takes odom if there is no truth.',
      { choices: POSE_SOURCES },
    ),
    ...WORLD_PARAMETERS,
    ...START_PARAMETERS,
    ...SIM_WORLD_PARAMETERS,
  },

  async load(parameters) {
    const robot = loadNodeRobot(parameters);
    const fitted = loadSensors(parameters);
    const all = liveSensors(fitted, parameters, robot);
    const options = readCastingOptions(parameters, all);
    const own = parameters.use_sim_world ? null : await loadPlacement(parameters, robot);
    if (parameters.emulate === 'none') return { robot, fitted, sensors: all, options, own };
    const lidar = firstWith(all, 'laser_scan');
    checkEmulation(parameters, lidar);
    const emulator = new Ld19Emulator(
      lidar,
      emulatedModel(robot),
      readShadows(parameters, robot.lidarShadows),
    );
    return {
      robot,
      fitted,
      sensors: all.filter((one) => one !== lidar),
      options,
      own,
      emulated: { lidar, emulator },
    };
  },

  async start(context, { robot, fitted, sensors, options, own, emulated }) {
    const { parameters } = context;
    context.reportParameters({
      ...sensorsInEffect(parameters, { robot, sensors: fitted }),
      ...shadowsInEffect(parameters, robot.lidarShadows),
      ...(own && worldInEffect(parameters, robot, own)),
      emulator_baud: parameters.emulator_baud || emulatedModel(robot).baudRate,
    });
    const sink = emulated && (await openEmulatorLink(context, emulatedModel(robot).baudRate));
    context.onStop(() => sink?.close());
    const faults = laserFaults(context, emulated ? [...sensors, emulated.lidar] : sensors);
    const rig = new SensorRig(context, sensors, baseFrames(parameters, robot).body, faults);
    let casting: Promise<void> | undefined;
    const castIn = (scene: Scene): void => {
      const begin = async (): Promise<void> => {
        if (emulated && sink) await rig.emulate(emulated, sink, scene, options);
        await rig.start(scene, options);
      };
      casting = casting ? casting.then(() => rig.setScene(scene)) : begin();
      context.clock.waitFor(casting);
    };

    const origin = {
      start: own?.start ?? { x: 0, y: 0, yaw: 0 },
      height: robot.geometry.baseHeight,
    };
    if (parameters.pose_source === 'odom') followOdometry(context, origin, rig.follow);
    else if (parameters.pose_source === 'auto' && own) followBestPose(context, origin, rig.follow);
    else followTruth(context, rig.follow);

    if (own) castIn(own.scene);
    else {
      expectSimWorld(context, 'world', () => casting !== undefined);
      followBodies(context, rig.lookAround());
      followPlacement(context, ({ pose, move }) => move && (origin.start = pose));
    }
    if (own && givenParameters(context, { ...WORLD_PARAMETERS, ...START_PARAMETERS }).length > 0)
      offerWorld(context, own);
    else followWorld(context, castIn);
    await casting;
  },
});

export const simLaserNode = defineVariant(
  simLaser,
  { name: 'sim_laser_node', description: "sim_laser in place of linorobot2's node of this name." },
  { profile: 'linorobot2', sonar: false },
);
