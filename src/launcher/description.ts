import { InputError } from '../core/errors.js';
import {
  type Action,
  type Actions,
  Double,
  type ExecutableSettings,
  type GroupSettings,
  type IncludeSettings,
  type LaunchDescription,
  type NodeSettings,
  type ShutdownSettings,
} from './actions.js';
import { type ArgumentDeclarations, COMMON_ARGUMENTS } from './arguments.js';
import { checkSettings } from './check-settings.js';
import { findUserLine } from './user-code.js';

/** The default export of a `.launch.ts` file. */
export function defineLaunch<Declared extends ArgumentDeclarations>(
  description: LaunchDescription<Declared>,
): LaunchDescription<Declared> {
  const declared = checkSettings('defineLaunch', description).arguments ?? {};
  const taken = Object.keys(COMMON_ARGUMENTS).find((name) => name in declared);
  if (taken) {
    const fix = 'Remove it, and read context.rosAvailable, context.composed or context.remaps.';
    throw new InputError(`Every launch already has the argument "${taken}".`, fix);
  }
  return description;
}

function declare(kind: Action['kind'], settings: object): Action {
  const declaredAt = findUserLine(new Error());
  return { ...checkSettings(kind, settings), kind, declaredAt } as Action;
}

export function node(settings: NodeSettings): Action {
  return declare('node', settings);
}

/** Any program. */
export function executable(settings: ExecutableSettings): Action {
  return declare('executable', settings);
}

/** Gives all of `actions` a namespace, parameters, remaps, variables or a condition. */
export function group(settings: GroupSettings, actions: Actions): Action {
  return declare('group', { ...settings, actions });
}

/** @param launch A built-in name, a path relative to this file, or an imported description. */
export function include(launch: string | LaunchDescription, settings?: IncludeSettings): Action {
  return declare('include', { ...settings, launch });
}

/** Stops the launch. It is meant for `onExit`. */
export function shutdown(settings: ShutdownSettings = {}): Action {
  return declare('shutdown', settings);
}

/** JavaScript cannot tell `1.0` from `1`, and other packages' nodes insist on the difference. */
export function double(value: number | readonly number[]): Double {
  return new Double(value);
}
