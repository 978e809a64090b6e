// Reads parameters as people write them: flat or under node names, with aliases and YAML 1.1 words.
import { visit } from 'yaml';
import { describeLocation, InputError } from '../../core/errors.js';
import { packagePath } from '../../core/paths.js';
import { nearestName } from '../../core/suggest.js';
import { readYamlFile } from '../../formats/yaml/yaml-file.js';
import { type YamlFile } from '../../core/validate.js';
import { MARKER, type NodeSettings, type Setting, type Settings } from './settings.js';

export type BlockName = 'nav2' | 'ekf' | 'slam';

/** Where some parameters are: a block of a robot file, or all of a params file. */
export interface Source {
  readonly yaml: YamlFile;
  readonly path: readonly string[];
}

export interface Reading {
  /** Blocks for the nodes of any other namespace are passed over. No outer slashes. */
  readonly namespace?: string;
  readonly notify?: (notice: string) => void;
}

/** The key of parameters that are for every node. */
export const EVERY_NODE = '**';

/** A scalar with what plain data loses: whether it was written as `1` or `1.0`, and its comment. */
class Leaf {
  constructor(
    readonly value: boolean | number | string | null,
    readonly double: boolean,
    readonly comment?: string,
  ) {}
}

function readTree({ yaml, path }: Source): unknown {
  const document = yaml.document.clone();
  visit(document, {
    Scalar(role, node) {
      if (role === 'key') return;
      const { source = '', type, comment } = node;
      const word = type === 'PLAIN' && !node.tag && /^(?:(yes|on)|no|off)$/i.exec(source);
      const value = word ? Boolean(word[1]) : (node.value as Leaf['value']);
      const double = typeof value === 'number' && !/^[+-]?(\d+|0[xo]\w+)$/.test(source);
      node.value = new Leaf(value, double, comment?.split('\n')[0]);
    },
  });
  const root: unknown = document.toJS({ maxAliasCount: -1 });
  return path.reduce((tree, key) => (tree as Record<string, unknown> | null)?.[key], root);
}

function isBranch(tree: unknown): tree is Record<string, unknown> {
  return tree instanceof Object && !(tree instanceof Leaf) && !Array.isArray(tree);
}

function isEmpty(tree: unknown): boolean {
  return Array.isArray(tree) ? tree.length === 0 : ((tree as Leaf | null)?.value ?? null) === null;
}

function listLeaves(tree: unknown, path: string[] = []): [string[], unknown][] {
  if (!isBranch(tree)) return [[path, tree]];
  return Object.entries(tree).flatMap(([key, child]) => listLeaves(child, [...path, key]));
}

/** Undefined for what no parameter can hold. */
function asSetting(tree: unknown): Setting | undefined {
  if (tree instanceof Leaf) return tree as Setting;
  const items = tree as unknown[];
  const leaves = items.flat().filter((item) => item instanceof Leaf);
  const types = new Set(leaves.map(({ value }) => typeof value));
  if (leaves.length < items.flat().length || types.size !== 1 || types.has('object')) return;
  if (items.every((item) => item instanceof Leaf)) {
    const value = leaves.map((leaf) => leaf.value) as Setting['value'];
    return { value, double: leaves.some(({ double }) => double) };
  }
  // Nav2 takes a polygon as text.
  if (!types.has('number') || !items.every(Array.isArray)) return undefined;
  return { value: JSON.stringify(items.map((row) => row.map((leaf: Leaf) => leaf.value))) };
}

/** Splits node keys such as `/robot1/local_costmap/local_costmap` into namespace and node. */
function splitNodeKeys(keys: string[]): { namespace: string; node: string } {
  const parts = keys.join('/').split('/').filter(Boolean);
  const last = parts.pop() ?? EVERY_NODE;
  const costmap = last.endsWith('_costmap');
  if (costmap && parts.at(-1) === last) parts.pop();
  return {
    namespace: parts.some((part) => part.startsWith('*')) ? '' : parts.join('/'),
    node: last.startsWith('*') ? EVERY_NODE : costmap ? `${last}/${last}` : last,
  };
}

/** @param only The one node that the source is for, whatever it calls it. */
export function readNodes(source: Source, reading: Reading, only?: string): NodeSettings {
  const nodes: NodeSettings = new Map();
  const tree = readTree(source);
  const locate = (path: string[]): ReturnType<YamlFile['locate']> =>
    source.yaml.locate([...source.path, ...path]);
  const notify = (path: string[], text: string): void =>
    reading.notify?.(`${describeLocation(locate(path))}: ${text}`);
  if (!isBranch(tree)) {
    if (isEmpty(tree)) return nodes;
    const subject = source.path.length > 0 ? `"${source.path.join('.')}"` : 'This params file';
    const fix = `Nest the values under a node's name, and then "${MARKER}:".`;
    throw new InputError(`${subject} must hold names with values.`, fix, locate([]));
  }

  const leaves = listLeaves(tree);
  const nested = leaves.some(([path]) => path.includes(MARKER));
  const strangers = new Set<string>();
  for (const [path, leaf] of leaves) {
    const marker = path.indexOf(MARKER);
    const slip = path.findIndex((key) => key.startsWith('ros') && nearestName(key, [MARKER]));
    if (marker < 0 && slip >= 0) {
      const fix = `Did you mean "${MARKER}", with two underscores?`;
      throw new InputError(`"${path[slip]}" is misspelt.`, fix, locate(path.slice(0, slip + 1)));
    }
    if (marker < 0 && only && nested) continue;
    const depth = only ? Number(path[0] === only) : path[0] === path[1] ? 2 : 1;
    const { namespace, node } = splitNodeKeys(path.slice(0, marker < 0 ? depth : marker));
    const name = path.slice(marker < 0 ? depth : marker + 1).join('.');
    if (name === '') continue;
    if (namespace && namespace !== (reading.namespace ?? namespace)) {
      if (!strangers.has(namespace))
        notify(path, `The nodes of /${namespace} are not this robot's.`);
      strangers.add(namespace);
    } else if (isEmpty(leaf)) {
      notify(path, `"${name}" is left out, since a ROS 2 parameter cannot be empty.`);
    } else {
      const setting = asSetting(leaf);
      if (!setting) {
        const fix = 'Give a boolean, a number, text, or a list of one of those.';
        throw new InputError(`No ROS 2 parameter can hold this "${name}".`, fix, locate(path));
      }
      const key = only ?? node;
      nodes.set(key, (nodes.get(key) ?? (new Map() as Settings)).set(name, setting));
    }
  }
  return nodes;
}

export function readNode(source: Source, reading: Reading, node: string): Settings {
  return readNodes(source, reading, node).get(node) ?? (new Map() as Settings);
}

/** Our own parameters. */
export function template(block: BlockName): Source {
  return {
    yaml: readYamlFile(packagePath('config', 'stack', `${block}.yaml`), 'template'),
    path: [],
  };
}
