import { InputError } from '../core/errors.js';
import type { LoadedNode } from '../runtime/node.js';
import { ROBOT_NODES } from '../runtime/robot-nodes.js';
import { isSimulated } from './base-guard.js';
import type { Step } from './task.js';

const isOurs = (node: LoadedNode): boolean =>
  isSimulated(node) ||
  ROBOT_NODES.some((name) => name === node.definition.name && name !== 'bringup');

/**
 * Refuses a plan in which the simulation does not have these values, as when a params file, a group
 * or a launch that does not pass its arguments on has given it others.
 */
export function checkHeld(
  steps: readonly Step[],
  held: Readonly<Record<string, string | undefined>>,
): void {
  const nodes = steps.flatMap((step) => (step.kind !== 'shutdown' && step.node) || []);
  for (const { fullName, parameters } of nodes.filter(isOurs)) {
    for (const [name, wanted] of Object.entries(held)) {
      if (wanted === undefined || !(name in parameters)) continue;
      const value = parameters[name];
      if (typeof value === 'number' ? value === Number(wanted) : String(value) === wanted) continue;
      throw new InputError(
        `This run has ${name}:=${wanted}, but ${fullName} is given ${JSON.stringify(value)}.`,
        `Remove "${name}" from the params file or launch file that sets it.`,
      );
    }
  }
}
