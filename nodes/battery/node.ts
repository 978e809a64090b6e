import {
  loadNodeRobot,
  loadSensors,
  ROBOT_PARAMETERS,
  SENSOR_PARAMETERS,
} from '../../src/ros/parameters/robot-source.js';
import { sensorsInEffect } from '../../src/ros/parameters/values-in-effect.js';
import { mirrorFaults } from '../../src/ros/topics/faults.js';
import { findComposed, obeyOrder, simulateApart } from '../../src/ros/topics/join.js';
import { followPlacement } from '../../src/ros/topics/world-messages.js';
import { defineNode } from '../../src/runtime/node.js';
import { BATTERY_PARAMETERS, runBattery } from './run-battery.js';

export const battery = defineNode({
  name: 'battery',
  description: 'Drains a simulated pack by its motors and devices, and charges it on a dock.',
  parameters: { ...ROBOT_PARAMETERS, ...SENSOR_PARAMETERS, ...BATTERY_PARAMETERS },
  load: (parameters) => ({ robot: loadNodeRobot(parameters), sensors: loadSensors(parameters) }),

  start(context, loaded) {
    context.reportParameters(sensorsInEffect(context.parameters, loaded));
    const { has, file } = loaded.robot;
    if (!has.battery)
      return context.log.warn(
        `${file} gives the robot no battery sensor, so nothing is published.`,
      );
    const composed = findComposed(context);
    if (composed) return runBattery(context, composed, loaded);
    const apart = simulateApart(
      context,
      { model: loaded.robot, sensors: loaded.sensors },
      'sensors',
    );
    runBattery(context, apart, loaded);
    mirrorFaults(context, apart.robot.faults);
    followPlacement(context, (order) => {
      obeyOrder(apart, order);
      if (order.show) context.clock.waitFor(apart.sim.show());
    });
  },
});
