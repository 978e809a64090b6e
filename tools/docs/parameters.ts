// The pages of launch arguments and of nodes' parameters.
import { NODES } from '../../nodes/index.js';
import { type Argument, COMMON_ARGUMENTS } from '../../src/launcher/arguments.js';
import { builtInNames, loadLaunch } from '../../src/launcher/load-launch.js';
import { expectation, type ParameterSpec } from '../../src/runtime/parameters.js';
import { code, defaultText, headingLink, type Page, prose, table } from './markdown.js';

function settingsTable(settings: readonly [string, Argument | ParameterSpec][]): string {
  const rows = settings.map(([name, setting]) => [
    code(name),
    'expected' in setting ? setting.expected : expectation(setting),
    defaultText(setting.default),
    prose(setting.description) + ('live' in setting && setting.live ? ' **Live.**' : ''),
  ]);
  return table(['Name', 'Takes', 'Default', 'Meaning'], rows);
}

export async function launchArgumentsPage(): Promise<Page> {
  const page = [
    '# Launch arguments',
    'Each built-in launch takes these arguments, as in `rayrover launch navigation world:=rooms`. The default launch is `bringup`.',
    '## Every launch',
    settingsTable(Object.entries(COMMON_ARGUMENTS)),
  ];
  const usual = (await loadLaunch('bringup')).description.arguments ?? {};
  for (const launch of new Set(['bringup', ...builtInNames().sort()])) {
    const { description } = await loadLaunch(launch);
    const declared = description.arguments ?? {};
    const inherits = launch !== 'bringup' && Object.keys(usual).every((name) => name in declared);
    const own = Object.entries(declared).filter(([name, one]) => !inherits || usual[name] !== one);
    page.push(`## ${code(launch)}`, prose(description.description));
    page.push(inherits ? "This launch also takes all of `bringup`'s arguments." : '');
    page.push(settingsTable(own));
  }
  return page;
}

export async function nodesPage(): Promise<Page> {
  const nodes = await Promise.all(Object.values(NODES).map((load) => load()));
  const page = [
    '# Nodes and their parameters',
    'A launch starts these nodes, and each can also run alone, as in `rayrover run sim_base --ros-args -p world:=rooms`. Every node has `use_sim_time` too. `ros2 param set` can change a parameter that is marked live, and the others are read-only. [Topics and services](topics.md) lists what the nodes send and take.',
    nodes.map(({ name }) => headingLink(code(name))).join(', '),
  ];
  /** The first node that has each parameter. Later nodes refer to that one. */
  const owners = new Map<ParameterSpec, string>();
  for (const { name, description, parameters } of nodes) {
    const all = Object.entries(parameters);
    const own = all.filter(([, spec]) => !owners.has(spec));
    page.push(`## ${code(name)}`, prose(description), settingsTable(own));
    for (const owner of new Set(owners.values())) {
      const shared = all.filter(([, spec]) => owners.get(spec) === owner).map(([key]) => code(key));
      if (shared.length > 0) page.push(`As on ${headingLink(code(owner))}: ${shared.join(', ')}.`);
    }
    for (const [, spec] of own) owners.set(spec, name);
  }
  return page;
}
