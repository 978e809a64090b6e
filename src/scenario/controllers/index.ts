// The controllers that drive a scenario's robots without ROS.
import { z } from 'zod';
import { byType } from '../../core/schema.js';
import { InputError, errorMessage } from '../../core/errors.js';
import type { RunContext, ScenarioRobot } from '../run/run-context.js';
import { braitenberg } from './braitenberg.js';
import { constant } from './constant.js';
import { drive, type RunningController } from './drive.js';
import type { CommonSettings } from './kind.js';
import { userModule } from './module.js';
import { program } from './program.js';
import { sine } from './sine.js';
import { tcp } from './tcp.js';
import { waypoints } from './waypoints.js';
import { guided } from './guided.js';

export type { RunningController };

const KINDS = [constant, sine, braitenberg, waypoints, guided, userModule, program, tcp];

const [first, ...others] = KINDS.map(({ schema }) => schema);

/** Besides these, it has the keys of its type. */
export type ControllerSettings = CommonSettings & { readonly type: string };

export const controllerSchema = z
  .preprocess(
    (value) => (typeof value === 'string' ? { type: value } : value),
    byType([first, ...others]),
  )
  .describe(
    'What drives the robot. A bare name is a type with its defaults.',
  ) as z.ZodType as z.ZodType<ControllerSettings>;

/** It throws an InputError if the settings cannot work. Any other trouble aborts the scenario. */
export async function startController(
  settings: ControllerSettings,
  robot: ScenarioRobot,
  run: RunContext,
): Promise<RunningController> {
  const [kind] = KINDS.filter(({ type }) => type === settings.type);
  const report = (error: unknown): void =>
    run.abort(`The controller of ${robot.name} failed: ${errorMessage(error)}`);
  try {
    return drive(await kind.start(settings, robot, run), settings, robot, run, report);
  } catch (error) {
    if (error instanceof InputError) throw error;
    report(error);
    return { done: true, close: () => Promise.resolve() };
  }
}
