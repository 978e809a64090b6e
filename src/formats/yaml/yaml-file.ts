import { type Alias, Document, isAlias, isMap, isNode, isSeq, type Node } from 'yaml';
import { InputError, errorMessage, type SourceLocation } from '../../core/errors.js';
import { readUserText } from '../../core/read-file.js';
import type { YamlFile } from '../../core/validate.js';
import { fixForSyntax, MAX_YAML_BYTES, parseDocuments } from './yaml-syntax.js';
import { checkTree } from './yaml-tree.js';

function findOffset(
  document: Document,
  sources: ReadonlyMap<Alias, Node>,
  path: readonly PropertyKey[],
): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = sources.get(node);
    let marker: unknown;
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => String(key) === String(step));
      [marker, node] = [pair?.key, pair?.value];
    } else if (isSeq(node)) {
      marker = node = node.items[Number(step)];
    }
    if (!isNode(marker) || !marker.range) break;
    offset = marker.range[0];
  }
  return offset;
}

function readValue(document: Document, file: string): unknown {
  try {
    // checkTree has counted the aliases.
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    const fix = 'Check each "<<": only a block of "key: value" lines can be merged.';
    throw new InputError(`This is not valid YAML: ${errorMessage(error)}.`, fix, { file });
  }
}

/** Parses YAML 1.2 with merge keys. What `yes` or `on` means is left to each key's schema. */
export function parseYaml(text: string, file: string): YamlFile {
  const { documents, error, lineAt } = parseDocuments(text, { merge: true }, file);
  const locateOffset = (offset: number): SourceLocation => ({ file, line: lineAt(offset) });
  if (error) {
    throw new InputError(
      `This is not valid YAML: ${error.message}.`,
      fixForSyntax(error, text),
      locateOffset(error.pos[0]),
    );
  }
  const [document = new Document(), second] = documents;
  if (second) {
    throw new InputError(
      'A second YAML document begins here, but the file may hold only one.',
      'Remove the "---" line, or move what follows it to a file of its own.',
      locateOffset(second.range[0]),
    );
  }
  const sources = checkTree(document, locateOffset);
  return {
    file,
    text,
    document,
    value: readValue(document, file),
    locateOffset,
    locate: (path) => locateOffset(findOffset(document, sources, path)),
  };
}

/** @param kind What the file should be, for messages: "robot file". */
export function readYamlFile(file: string, kind: string, namedAt?: SourceLocation): YamlFile {
  return parseYaml(readUserText(file, { kind, maxBytes: MAX_YAML_BYTES, namedAt }), file);
}
