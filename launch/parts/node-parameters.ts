import {
  overridesFor,
  type ParameterValue,
  readParamsFile,
} from '../../src/formats/params/params-file.js';
import { fullNodeName } from '../../src/runtime/names.js';
import {
  type ParameterSchema,
  type ParametersOf,
  resolveParameters,
} from '../../src/runtime/parameters.js';
import type { BringupArguments } from './bringup-arguments.js';
import type { RobotSetup } from './robot-setup.js';
import { simulatedRobot } from './simulated-robot.js';

/** The values that one of bringup's nodes will have, with the user's params file applied. */
export function resolveNodeParameters<Schema extends ParameterSchema>(
  node: 'sim_world' | 'sim_laser',
  schema: Schema,
  args: BringupArguments,
  setup: RobotSetup,
): ParametersOf<Schema> {
  const started = setup.profile === 'loopback' ? 'loopback_simulator' : node;
  const fullName = fullNodeName(started, setup.namespace);
  const blocks = args.params_file ? readParamsFile(args.params_file, { node: fullName }) : [];
  const given = Object.entries(simulatedRobot(args, setup, false)[node]).flatMap(([name, value]) =>
    value === undefined ? [] : { name, value: value as ParameterValue },
  );
  return resolveParameters(schema, [...given, ...overridesFor(blocks, fullName)]).values;
}
