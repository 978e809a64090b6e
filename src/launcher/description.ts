import type { Logger } from 'pino';
import { InputError } from '../core/errors.js';
import {
  type Action,
  type Actions,
  Double,
  type ExecutableSettings,
  type GroupSettings,
  type IncludeSettings,
  type NodeSettings,
  type ShutdownSettings,
} from './actions.js';
import { type ArgumentDeclarations, type ArgumentValues, COMMON_ARGUMENTS } from './arguments.js';
import { checkSettings } from './check-settings.js';
import { findUserLine } from './user-code.js';

export interface LaunchContext {
  /** The nodes will run on ROS 2, and not on the in-process bus. */
  readonly rosAvailable: boolean;
  /** The ROS 2 distribution, such as `jazzy`. The in-process bus has none. */
  readonly distro: string | undefined;
  /** For notices. */
  readonly log: Logger;
  /** The value of `use_composition`. */
  readonly composed: boolean;
  /** The names of the arguments that were given, and not left at their defaults. */
  readonly given: ReadonlySet<string>;
  /** Whether a ROS 2 package is installed. Never, on the in-process bus. */
  hasPackage(rosPackage: string): boolean;
  /** A path under the `share` folder of an installed ROS 2 package. */
  share(rosPackage: string, ...parts: string[]): string;
  /** Writes a file that is removed however the launch ends. Its path, which ends in `name`. */
  temporaryFile(name: string, content: string | Uint8Array): string;
}

export interface LaunchDescription<Declared extends ArgumentDeclarations = ArgumentDeclarations> {
  readonly description?: string;
  readonly arguments?: Declared;
  /** Only declares: nothing starts until all has been checked. It may throw an InputError. */
  actions(args: ArgumentValues<Declared>, context: LaunchContext): Actions | Promise<Actions>;
}

/** The default export of a `.launch.ts` file. */
export function defineLaunch<Declared extends ArgumentDeclarations>(
  description: LaunchDescription<Declared>,
): LaunchDescription<Declared> {
  const declared = checkSettings('defineLaunch', description).arguments ?? {};
  const taken = Object.keys(COMMON_ARGUMENTS).find((name) => name in declared);
  if (taken) {
    const fix = 'Remove it, and read context.rosAvailable or context.composed.';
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
