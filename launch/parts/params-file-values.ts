import {
  missedBlockWarning,
  overridesFor,
  type ParameterValue,
  readParamsFile,
} from '../../src/formats/params/params-file.js';
import { fullNodeName } from '../../src/runtime/names.js';

/** What a params file gives a node that is not started, because ours stand in for it. */
export function valuesMeantFor(
  node: string,
  namespace: string,
  file: string | undefined,
  warn?: (text: string) => void,
): Record<string, ParameterValue> {
  if (file === undefined) return {};
  const fullName = fullNodeName(node, namespace);
  const blocks = readParamsFile(file, { node: fullName });
  const missed = missedBlockWarning(blocks, fullName);
  if (missed) warn?.(`${file}: ${missed}`);
  const overrides = overridesFor(blocks, fullName);
  return Object.fromEntries(
    overrides.filter(({ shared }) => !shared).map(({ name, value }) => [name, value]),
  );
}
