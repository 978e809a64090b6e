import { defineNode } from '../../src/runtime/node.js';
import {
  ROBOT_PARAMETERS,
  loadNodeRobot,
  SENSOR_PARAMETERS,
  loadSensors,
} from '../../src/ros/parameters/robot-source.js';
import { sensorsInEffect } from '../../src/ros/parameters/values-in-effect.js';
import { BATTERY_PARAMETERS, runBattery } from './run-battery.js';

export const battery = defineNode({
  name: 'battery',
  description: 'Drains a simulated pack by its motors and devices, and charges it on a dock.',
  parameters: { ...ROBOT_PARAMETERS, ...SENSOR_PARAMETERS, ...BATTERY_PARAMETERS },
  load: (parameters) => ({ robot: loadNodeRobot(parameters), sensors: loadSensors(parameters) }),

  start(context, loaded) {
    context.reportParameters(sensorsInEffect(context.parameters, loaded));
    const { has, file } = loaded.robot;
    if (has.battery) runBattery(context, loaded);
    else context.log.warn(`${file} gives the robot no battery sensor, so nothing is published.`);
  },
});
