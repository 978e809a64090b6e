import { z } from 'zod';
import { block, numeric } from '../../core/schema.js';
import { InputError } from '../../core/errors.js';
import type { ScenarioRobot } from '../run/run-context.js';
import { followClearance, HORIZON } from './gauges/clearance.js';
import { defineExpectation, eachTick, ROUNDING } from './kind.js';
import { Least } from './least.js';
import { Window, WINDOW_IN_ORDER, windowKeys } from './window.js';
import { inMetres, roundPose, pointText, rounded } from './wording.js';

/** Metres past its edge, or its sensors' range, within which sim_world tells a robot of bodies. */
const BODY_MARGIN = 0.5;

const schema = block({
  at_least: numeric(z.number().positive().max(HORIZON)).describe(
    "Metres from the robot's edge to any wall, solid or body.",
  ),
  ...windowKeys,
})
  .refine(...WINDOW_IN_ORDER)
  .describe(
    'The robot keeps its distance from everything that it could bump into. The score is the least distance.',
  );

function checkReach({ name, robot }: ScenarioRobot, wanted: number): void {
  if (robot.vehicle) return;
  const ranges = robot.sensors.map(({ spec }) => spec.pattern.rangeMax - robot.radius);
  const reach = rounded(Math.max(0, ...ranges) + BODY_MARGIN);
  if (wanted <= reach) return;
  throw new InputError(
    `A clearance of ${wanted} m cannot be judged: ${name} is told only of bodies within ${reach} m.`,
    `Ask for ${reach} m or less, or give the robot a sensor of longer range.`,
  );
}

export const clearance = defineExpectation(schema, (settings, robot, run) => {
  const { at_least: wanted } = settings;
  checkReach(robot, wanted);
  const window = new Window(settings, run);
  const gauge = followClearance(robot, run);
  const least = new Least();
  let what = '';
  eachTick(run, () => {
    if (!window.isOpen) return;
    const gap = gauge.measure(Math.min(least.value, HORIZON));
    if (least.offer(gap, run.time, robot.truth)) what = gauge.isToBody ? 'a body' : 'a wall';
  });
  const hasFailed = (): boolean => least.value < wanted - ROUNDING;
  return window.judge(`${robot.name} keeps ${wanted} m clear`, hasFailed, () => ({
    passed: !hasFailed(),
    happened:
      least.value < HORIZON
        ? `at its nearest it was ${inMetres(least.value)} from ${what}, at ${pointText(least.pose)}`
        : `nothing came within ${HORIZON} m`,
    at: least.time,
    score: { name: 'least clearance', value: least.value, unit: 'm' },
    place: roundPose(least.pose),
  }));
});
