// A params file wins over the arguments, so the launch must decide and check by what it says.
import {
  overridesFor,
  type ParameterOverride,
  readParamsFile,
} from '../../src/formats/params/params-file.js';
import { fullNodeName } from '../../src/runtime/names.js';
import { checkParameter, parameter } from '../../src/runtime/parameters.js';
import { ROBOT_NODES } from '../../src/runtime/robot-nodes.js';
import { BRINGUP_ARGUMENTS, type BringupArguments } from './bringup-arguments.js';
import { listMembers } from './fleet.js';
import { setUpRobot } from './robot-setup.js';

const WORLDS = ['sim_world', 'loopback_simulator'];
const BASES = ['sim_base', 'loopback_simulator'];
/** The arguments that the launch itself acts on, each with the nodes whose value stands for it. */
const OWNERS = {
  config_file: BASES,
  urdf: BASES,
  bridge: BASES,
  profile: ['sim_base'],
  stamped_cmd_vel: ['sim_base'],
  world: WORLDS,
  world_map: WORLDS,
  speed: WORLDS,
  robots: ['sim_world'],
  fleet: ['sim_world'],
  shared_tf: ['sim_world'],
};
/** What a parameter holds when it is not set, as in a dump of them all. */
const UNSET = ['', '-1'];
/** The nodes of one launch share a clock. */
const CLOCKED = [
  ...['sim_world', ...ROBOT_NODES, 'sim_base_node', 'sim_laser_node', 'loopback_simulator'],
  ...['cockpit', 'odom_relay', 'ld19', 'agent_supervisor'],
];
const FLAG = parameter('bool', false, 'Whether time is simulated.');

/** The arguments, with the params file's values in place of those that it overrides. */
export function withFiledArguments<Arguments extends BringupArguments>(args: Arguments): Arguments {
  const { params_file: file } = args;
  if (file === undefined) return args;
  const filed = new Map<string, ParameterOverride[]>();
  const find = (name: string, nodes: string[], namespace: string): ParameterOverride[] =>
    nodes.flatMap((short) => {
      const node = fullNodeName(short, namespace);
      const overrides = filed.get(node) ?? overridesFor(readParamsFile(file, { node }), node);
      filed.set(node, overrides);
      return overrides.findLast((one) => one.name === name) ?? [];
    });

  const { namespace } = setUpRobot(args);
  const settled = { ...args };
  for (const [name, nodes] of Object.entries(OWNERS)) {
    const text = String(find(name, nodes, namespace).at(0)?.value ?? '');
    if (UNSET.includes(text) || (name === 'profile' && args.profile === 'loopback')) continue;
    // The node itself refuses a bad value, with its line.
    const value = BRINGUP_ARGUMENTS[name as keyof typeof OWNERS].parse(text);
    if (value !== undefined) Object.assign(settled, { [name]: value });
  }

  const setup = setUpRobot(settled);
  const members = listMembers(settled, setup)?.map((member) => member.setup) ?? [];
  const anywhere = (name: string, nodes: string[]): boolean | undefined => {
    const values = [setup, ...members]
      .flatMap((one) => find(name, nodes, one.namespace))
      .map((override) => checkParameter(FLAG, override));
    return values.length > 0 ? values.includes(true) : undefined;
  };
  return {
    ...settled,
    use_sim_time: anywhere('use_sim_time', CLOCKED) ?? args.use_sim_time,
    governor: anywhere('governor', ['sim_base', 'sim_base_node']) || args.governor,
  };
}
