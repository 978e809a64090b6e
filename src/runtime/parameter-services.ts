// The standard parameter services, written on the node context so that both transports have them.
// rclnodejs's own would also decode /clock once for every node.
import { InputError } from '../core/errors.js';
import { suggestName } from '../core/suggest.js';
import type { ParameterValue } from '../formats/params/params-file.js';
import { blankTime } from './blank-messages.js';
import type { ParameterMessage, ParameterValueMessage, SetParametersResult } from './messages.js';
import type { NodeContext } from './node.js';
import {
  checkParameter,
  expectation,
  type ParameterHook,
  type ParameterSchema,
  type ParameterType,
} from './parameters.js';

const NOT_SET = 0;
/** rcl_interfaces/msg/ParameterType. */
const TYPE_CODES: Record<ParameterType, number> = {
  bool: 1,
  integer: 2,
  double: 3,
  string: 4,
  integer_array: 7,
  double_array: 8,
  string_array: 9,
};

export function parameterMessage(
  type: ParameterType,
  value: ParameterValue,
): ParameterValueMessage {
  let field: unknown = value;
  if (type === 'integer') field = BigInt(value as number);
  if (type === 'integer_array') field = (value as number[]).map(BigInt);
  return { type: TYPE_CODES[type], [`${type}_value`]: field };
}

function fromMessage({ name, value }: ParameterMessage): ParameterValue {
  const types = Object.keys(TYPE_CODES) as ParameterType[];
  const type = types.find((known) => TYPE_CODES[known] === value.type);
  const field = type && value[`${type}_value`];
  if (field === undefined) {
    throw new InputError(`"${name}" cannot be unset or take that type.`, 'Describe it first.');
  }
  const plain = (item: unknown): unknown => (typeof item === 'bigint' ? Number(item) : item);
  return (typeof field === 'object' ? [...field].map(plain) : plain(field)) as ParameterValue;
}

/** `depth` counts the dotted parts of a name beneath a prefix; 0 means any number. */
function isListed(name: string, prefixes: string[], depth: number): boolean {
  const shallow = (rest: string): boolean => depth === 0 || rest.split('.').length <= depth;
  if (prefixes.length === 0) return shallow(name);
  return prefixes.some(
    (prefix) =>
      name === prefix || (name.startsWith(`${prefix}.`) && shallow(name.slice(prefix.length + 1))),
  );
}

/**
 * Serves `context.parameters`, and changes the live ones there when asked to.
 * @param reported What the node says is in effect, in place of some of them.
 */
export function serveParameters(
  context: NodeContext<Record<string, ParameterValue>>,
  schema: ParameterSchema,
  hooks: ReadonlyMap<string, ParameterHook>,
  reported: Partial<Record<string, ParameterValue>>,
): void {
  const values = context.parameters;
  const specs = new Map(Object.entries(schema));
  const events = context.publisher('/parameter_events', 'rcl_interfaces/msg/ParameterEvent');

  const read = (name: string): ParameterValueMessage => {
    const spec = specs.get(name);
    return spec
      ? parameterMessage(spec.type, spec.secret ? spec.default : (reported[name] ?? values[name]))
      : { type: NOT_SET };
  };

  const check = (change: ParameterMessage): [string, ParameterValue] => {
    const { name } = change;
    const spec = specs.get(name);
    if (!spec) throw new InputError(`No parameter "${name}".`, suggestName(name, specs.keys()));
    if (!spec.live)
      throw new InputError(`"${name}" is read-only.`, 'Give it when the node starts.');
    return [name, checkParameter(spec, { name, value: fromMessage(change) })];
  };

  const setAll = (changes: ParameterMessage[]): SetParametersResult => {
    try {
      const checked = changes.map(check);
      const effects = checked.map(([name, value]) => hooks.get(name)?.(value));
      Object.assign(values, Object.fromEntries(checked));
      for (const [name] of checked) reported[name] = undefined;
      for (const effect of effects) effect?.();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { successful: false, reason: `${error.problem} ${error.fix}` };
    }
    const stamp = blankTime();
    context.clock.stamp(stamp);
    const changed = changes.map(({ name }) => ({ name, value: read(name) }));
    events.publish({ stamp, node: context.name, changed_parameters: changed });
    return { successful: true, reason: '' };
  };

  context.service('~/get_parameters', 'rcl_interfaces/srv/GetParameters', ({ names }) => ({
    values: names.map(read),
  }));
  context.service('~/get_parameter_types', 'rcl_interfaces/srv/GetParameterTypes', ({ names }) => ({
    types: names.map((name) => read(name).type),
  }));
  context.service('~/set_parameters', 'rcl_interfaces/srv/SetParameters', ({ parameters }) => ({
    results: parameters.map((change) => setAll([change])),
  }));
  context.service(
    '~/set_parameters_atomically',
    'rcl_interfaces/srv/SetParametersAtomically',
    ({ parameters }) => ({ result: setAll(parameters) }),
  );
  context.service('~/list_parameters', 'rcl_interfaces/srv/ListParameters', (request) => {
    const names = [...specs.keys()].filter((name) =>
      isListed(name, request.prefixes, Number(request.depth)),
    );
    const parents = names.map((name) => name.slice(0, Math.max(name.lastIndexOf('.'), 0)));
    return { result: { names, prefixes: [...new Set(parents)].filter(Boolean) } };
  });
  context.service('~/describe_parameters', 'rcl_interfaces/srv/DescribeParameters', (request) => ({
    descriptors: request.names.map((name) => {
      const spec = specs.get(name);
      return {
        name,
        type: read(name).type,
        description: spec?.description ?? '',
        additional_constraints: spec ? `Must be ${expectation(spec)}.` : '',
        read_only: !spec?.live,
      };
    }),
  }));
}
