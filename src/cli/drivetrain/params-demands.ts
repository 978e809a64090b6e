import { NAV2_NODES, type Nav2Node, readDemands } from '../../compat/nav2/nav2-demands.js';
import { InputError } from '../../core/errors.js';
import { overridesFor, readParamsFile } from '../../formats/params/params-file.js';

/** The nodes of a Nav2 params file, in every namespace, as ROS 2 would give them their values. */
export function readNav2Nodes(file: string): Nav2Node[] {
  const blocks = readParamsFile(file);
  const keys = [...new Set(blocks.map(({ node }) => node))];
  const nodes = NAV2_NODES.flatMap((kind) => {
    const own = keys.filter((key) => key.split('/').at(-1) === kind);
    return (own.length > 0 ? own : [kind]).map((name) => {
      const latest = new Map(overridesFor(blocks, name).map((one) => [one.name, one]));
      return { kind, name, parameters: [...latest.values()] };
    });
  });
  if (nodes.flatMap(readDemands).every(({ figures }) => figures.length === 0)) {
    throw new InputError(
      'This params file sets no speed or acceleration limit to check.',
      `Name the file that holds ${NAV2_NODES.join(', ')}.`,
      { file },
    );
  }
  return nodes;
}
