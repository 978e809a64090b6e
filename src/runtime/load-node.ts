import type { Logger } from 'pino';
import { describeLocation, InputError } from '../core/errors.js';
import { nearestName } from '../core/suggest.js';
import { fullNodeName, nameResolver } from './names.js';
import type { LoadedNode, NodeDefinition, NodeOptions, NodeParameters } from './node.js';
import { parameter, type ParameterSchema, resolveParameters } from './parameters.js';

const COMMON_PARAMETERS = {
  use_sim_time: parameter('bool', false, 'Take the time from /clock.'),
};

/** A node's own parameters, and those that every node has. */
export function fullSchema(definition: NodeDefinition): ParameterSchema {
  return { ...definition.parameters, ...COMMON_PARAMETERS };
}

/** Throws an InputError for a bad name, parameter or file. */
export async function loadNode(
  definition: NodeDefinition,
  options: NodeOptions,
  log: Logger,
): Promise<LoadedNode> {
  const fullName = fullNodeName(options.name ?? definition.name, options.namespace);
  const resolve = nameResolver(fullName, options.remaps ?? []);
  const schema = fullSchema(definition);
  const given = options.parameters ?? [];
  const { values, unknown } = resolveParameters(schema, given);
  const nearMisses: InputError[] = [];
  for (const { name, location } of unknown.filter(({ shared }) => !shared)) {
    const nearest = nearestName(name, Object.keys(schema));
    const problem = `${fullName} has no parameter "${name}", so it has no effect.`;
    const fix = nearest && `Did you mean "${nearest}"?`;
    log.warn(
      [location && `${describeLocation(location)}:`, problem, fix].filter(Boolean).join(' '),
    );
    if (fix) nearMisses.push(new InputError(problem, fix, location));
  }
  const plain = values as NodeParameters<ParameterSchema>;
  const dependent = Object.entries(definition.defaults?.(plain) ?? {}).filter(
    ([name]) => !given.some((override) => override.name === name),
  );
  const parameters = { ...plain, ...Object.fromEntries(dependent) } as typeof plain;
  const loaded: unknown = await definition.load(parameters);
  const { logLevel, rosout = true } = options;
  return {
    definition,
    fullName,
    schema,
    parameters,
    resolve,
    logLevel,
    rosout,
    loaded,
    nearMisses,
  };
}
