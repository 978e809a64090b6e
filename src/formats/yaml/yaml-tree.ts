// The library's `maxAliasCount` bounds neither the depth nor the size of what aliases stand for,
// and lets an anchor contain itself. Its own error for a broken alias has no line.
import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  type Node,
} from 'yaml';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { MAX_YAML_DEPTH, MAX_YAML_VALUES, overYamlLimit } from './yaml-syntax.js';

/** @limit YAML and XML: YAML aliases and anchors. An alias in an anchor counts at each use. */
const MAX_ALIASES = 10_000;

/**
 * Walks a document as if its aliases were written out. Refuses repeated keys, broken aliases and
 * whatever is over a limit, and returns what each alias stands for.
 */
export function checkTree(
  document: Document,
  locateOffset: (offset: number) => SourceLocation,
): Map<Alias, Node> {
  const anchors = new Map<string, Node>();
  const sources = new Map<Alias, Node>();
  const open = new Set<Node>();
  let [values, aliases] = [0, 0];
  const at = (node: Node): SourceLocation => locateOffset(node.range?.[0] ?? 0);
  const invalid = (reason: string, fix: string, node: Node): InputError =>
    new InputError(`This is not valid YAML: ${reason}.`, fix, at(node));

  const findSource = (alias: Alias): Node => {
    const source = sources.get(alias) ?? anchors.get(alias.source);
    const name = `the alias *${alias.source}`;
    if (!source)
      throw invalid(`${name} has no anchor`, 'Define each anchor before its alias.', alias);
    if (open.has(source)) throw invalid(`${name} lies inside its own anchor`, 'Remove it.', alias);
    sources.set(alias, source);
    return source;
  };

  /** @param via The alias in the file's own text that led here, if one did. */
  const walk = (node: unknown, via?: Alias): void => {
    if (!isNode(node)) return;
    const refuse = (limit: number, things: string): InputError =>
      overYamlLimit(limit, things, at(via ?? node));
    if (!via && node.anchor) anchors.set(node.anchor, node);
    if ((isAlias(node) || (!via && node.anchor)) && ++aliases > MAX_ALIASES)
      throw refuse(MAX_ALIASES, 'aliases and anchors');
    if (isAlias(node)) return walk(findSource(node), via ?? node);
    if (++values > MAX_YAML_VALUES) throw refuse(MAX_YAML_VALUES, 'values');
    if (!isCollection(node)) return;
    if (open.add(node).size > MAX_YAML_DEPTH) throw refuse(MAX_YAML_DEPTH, 'levels of nesting');
    const keys = new Set<unknown>();
    for (const item of node.items) {
      if (isPair(item) && isScalar(item.key)) {
        if (keys.has(item.key.value))
          throw invalid(
            `the key "${item.key.source}" is there twice`,
            'Remove one of the two keys.',
            item.key,
          );
        keys.add(item.key.value);
      }
      for (const part of isPair(item) ? [item.key, item.value] : [item]) walk(part, via);
    }
    open.delete(node);
  };

  walk(document.contents);
  return sources;
}
