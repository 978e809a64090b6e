// Remaps that hold for a whole launch.
import { InputError } from '../core/errors.js';
import { nameResolver, splitNodeName } from '../runtime/names.js';
import type { NodeOptions } from '../runtime/node.js';
import { parseRemap, type Rule } from '../runtime/ros-args.js';

type Remaps = NonNullable<NodeOptions['remaps']>;

/** Reads `[node:]from:=to,...`. */
export function parseRemaps(text = ''): Rule[] {
  const words = text.split(',').map((word) => word.trim());
  const rules = words.filter(Boolean).map(parseRemap);
  const special = rules.find(({ from }) => from.startsWith('__'));
  if (!special) return rules;
  throw new InputError(
    `A launch has many nodes, so it takes no remap of ${special.from}.`,
    'Remap topics and services only. For a namespace, give namespace:=NAME.',
  );
}

/**
 * A node's own remaps, and then the launch's. Those rename what the graph would show, so a name
 * that the node has remapped already is renamed again.
 */
export function joinRemaps(fullName: string, own: Remaps, rules: readonly Rule[]): Remaps {
  const { name } = splitNodeName(fullName);
  const outer = rules
    .filter(({ node = name }) => node === name)
    .map(({ from, to }) => [from, to] as const);
  if (outer.length === 0) return own;
  const [expand, rename] = [nameResolver(fullName, []), nameResolver(fullName, outer)];
  return [
    ...own.map(([from, to]) => [from, rename(to) === expand(to) ? to : rename(to)] as const),
    ...outer,
  ];
}
