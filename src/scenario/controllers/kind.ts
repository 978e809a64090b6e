import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { between, block, numeric } from '../../core/schema.js';
import { createKinematics } from '../../drive/bases/index.js';
import { MAX_RATE } from '../../world/motion/itinerary.js';
import type { RunContext, ScenarioRobot } from '../run/run-context.js';
import type { Command, Observation, Sense } from './controller.js';

export const DONE: Command = { done: true };

/** In m/s or rad/s. */
export const velocity = between(-MAX_RATE, MAX_RATE);
export const speed = numeric(z.number().positive().max(MAX_RATE));
export const span = numeric(z.number().positive());

const commonKeys = {
  rate: between(0.1, 1000).default(20).describe('Updates a simulated second.'),
  duration: span.optional().describe('It is done after this many simulated seconds.'),
};
export type CommonSettings = z.output<z.ZodObject<typeof commonKeys>>;

/** One robot's controller, for one run. */
export interface ControlLaw {
  readonly observe: readonly Sense[];
  /** The observation is refilled for the next call, and the command may be too. */
  update(observation: Observation): Command | Promise<Command>;
  /** Rejects if it fails between updates. */
  readonly failed?: Promise<never>;
  close?(): Promise<void>;
}

export interface ControllerKind {
  readonly type: string;
  readonly schema: z.ZodObject;
  /** @param settings Have passed the schema. */
  start(settings: unknown, robot: ScenarioRobot, run: RunContext): ControlLaw | Promise<ControlLaw>;
}

export type SettingsOf<Keys extends z.ZodRawShape> = z.output<z.ZodObject<Keys>> & CommonSettings;

/** @param start Throws an InputError if the settings cannot work, and else fails the scenario. */
export function defineController<Keys extends z.ZodRawShape>(
  type: string,
  description: string,
  keys: Keys,
  start: (
    settings: SettingsOf<Keys>,
    robot: ScenarioRobot,
    run: RunContext,
  ) => ControlLaw | Promise<ControlLaw>,
): ControllerKind {
  const schema = block({ type: z.literal(type), ...keys, ...commonKeys }).describe(description);
  return { type, schema, start };
}

/** For a controller whose way out of a corner, or onto a new heading, is to spin. */
export function requireTurnOnSpot({ name, robot }: ScenarioRobot): void {
  if (createKinematics(robot).turningRadius === 0 && !robot.kinematics.steering?.byAngle) return;
  throw new InputError(
    `The controller of ${name} turns on the spot, which this robot's steering cannot do.`,
    'Use Nav2, the controller "constant" or "sine", or one of your own.',
  );
}
