import { InputError } from '../core/errors.js';

const TOKEN = /^[A-Za-z_][A-Za-z0-9_]*$/;
const MAX_LENGTH = 240;

function checkTokens(tokens: string[], kind: string, given: string): void {
  if (given.length <= MAX_LENGTH && tokens.every((token) => TOKEN.test(token))) return;
  throw new InputError(
    `"${given}" is not a valid ROS ${kind}.`,
    `Use at most ${MAX_LENGTH} letters, digits and underscores, and start no part with a digit.`,
  );
}

/** An absolute namespace: `/` or `/a/b`. An absolute `inner` replaces `outer`. */
export function joinNamespaces(outer = '', inner = ''): string {
  const joined = inner.startsWith('/') ? inner : `${outer}/${inner}`;
  const tokens = joined.split('/').filter(Boolean);
  checkTokens(tokens, 'namespace', inner || outer);
  return `/${tokens.join('/')}`;
}

/** @param namespace An absolute one. Neither is checked. */
export function nameIn(namespace: string, name: string): string {
  return namespace === '/' ? `/${name}` : `${namespace}/${name}`;
}

export function fullNodeName(name: string, namespace = ''): string {
  checkTokens([name], 'node name', name);
  return nameIn(joinNamespaces(namespace), name);
}

export function splitNodeName(fullName: string): { name: string; namespace: string } {
  const slash = fullName.lastIndexOf('/');
  return { name: fullName.slice(slash + 1), namespace: fullName.slice(0, slash) || '/' };
}

/** The full name of a topic or service, as `node` means it. */
function expandName(name: string, node: string): string {
  let full = name;
  if (name === '~' || name.startsWith('~/')) full = node + name.slice(1);
  else if (!name.startsWith('/')) full = nameIn(splitNodeName(node).namespace, name);
  checkTokens(full.split('/').slice(1), 'topic name', name);
  return full;
}

/** An action's name is remapped as a topic's. */
export type NameResolver = (name: string, kind?: 'topic' | 'service') => string;

/**
 * Checks the remap rules, and returns a function from a node's own names to full ones.
 * A rule that begins with `rostopic://` or `rosservice://` applies to that kind alone.
 */
export function nameResolver(
  node: string,
  remaps: readonly (readonly [string, string])[],
): NameResolver {
  const rules = remaps.map(([from, to]) => {
    const [scheme = '', only] = /^ros(topic|service):\/\//.exec(from) ?? [];
    return { only, from: expandName(from.slice(scheme.length), node), to: expandName(to, node) };
  });
  return (name, kind = 'topic') => {
    const full = expandName(name, node);
    return rules.find(({ from, only = kind }) => from === full && only === kind)?.to ?? full;
  };
}

/** Launch files are not type-checked, and a type spelt another way would silently match nothing. */
export function checkTypeName(type: string, kind: 'msg' | 'srv' | 'action'): string {
  const parts = type.split('/');
  if (parts.length === 3 && parts[1] === kind) return type;
  throw new InputError(
    `"${type}" is not the full name of a ROS type.`,
    `Write it as "${parts[0]}/${kind}/${parts.at(-1)}".`,
  );
}
