// Figures that must stay within limits: a depth, an altitude, and the distance to another robot.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { block, coordinate } from '../../core/schema.js';
import type { Judge, RunContext, ScenarioRobot } from '../run/run-context.js';
import { defineExpectation, eachTick, needsAnyKey, ROUNDING } from './kind.js';
import { Least } from './least.js';
import { limitsText } from './limits.js';
import { Window, WINDOW_IN_ORDER, windowKeys } from './window.js';
import { inMetres, pointText, roundPose } from './wording.js';

const keys = {
  at_least: coordinate.optional().describe('In metres.'),
  at_most: coordinate.optional().describe('In metres.'),
  ...windowKeys,
};

type Settings = z.output<z.ZodObject<typeof keys>>;

function checked<Keys extends Settings>(schema: z.ZodType<Keys>, about: string): z.ZodType<Keys> {
  return schema
    .refine(...needsAnyKey('at_least', 'at_most'))
    .refine(
      ({ at_least: least = -Infinity, at_most: most = Infinity }) => least <= most,
      'a block whose at_least is no more than its at_most',
    )
    .refine(...WINDOW_IN_ORDER)
    .describe(`${about} The score is its least margin.`);
}

/** @param figure Such as "a depth of". */
function watch(
  figure: string,
  read: () => number,
  settings: Settings,
  { name, truth }: ScenarioRobot,
  run: RunContext,
): Judge {
  const { at_least: least = -Infinity, at_most: most = Infinity } = settings;
  const window = new Window(settings, run);
  const margin = new Least();
  let worst = 0;
  eachTick(run, () => {
    if (!window.isOpen) return;
    const value = read();
    if (margin.offer(Math.min(value - least, most - value), run.time, truth)) worst = value;
  });
  const hasFailed = (): boolean => margin.value < -ROUNDING;
  return window.judge(`${name} keeps ${figure} ${limitsText(settings, 'm')}`, hasFailed, () => ({
    passed: !hasFailed(),
    happened: `at worst it was ${inMetres(worst)}, at ${pointText(margin.pose)}`,
    at: margin.time,
    score: { name: 'least margin', value: margin.value, unit: 'm' },
    place: roundPose(margin.pose),
  }));
}

export const depth = defineExpectation(
  checked(block(keys), "The robot's base_link keeps a depth below z = 0."),
  (settings, robot, run) => watch('a depth of', () => -robot.truth.z, settings, robot, run),
);

export const altitude = defineExpectation(
  checked(block(keys), "The robot's base_link keeps a height above z = 0."),
  (settings, robot, run) => watch('an altitude of', () => robot.truth.z, settings, robot, run),
);

export const distance = defineExpectation(
  checked(
    block({ to: z.string().describe("The other robot's name."), ...keys }),
    'The robot keeps a distance from another, in space, between their base_links.',
  ),
  (settings, robot, run) => {
    const own = robot.truth;
    const other = run.robots.find((one) => one.name === settings.to && one !== robot)?.truth;
    if (!other) {
      throw new InputError(
        `${robot.name} has no other robot "${settings.to}" to keep a distance from.`,
        'Name one robot as "robot", and another as "to".',
      );
    }
    const read = (): number => Math.hypot(own.x - other.x, own.y - other.y, own.z - other.z);
    return watch(`a distance from ${settings.to} of`, read, settings, robot, run);
  },
);
