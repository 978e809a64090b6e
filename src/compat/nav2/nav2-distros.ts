// What differs between Nav2's releases, where one spelling can be turned into another.
import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import {
  assign,
  mapTexts,
  type NodeSettings,
  removeUnder,
  rename,
  type Settings,
} from './settings.js';

/** Oldest first. */
export const DISTROS = ['humble', 'jazzy', 'kilted', 'lyrical', 'rolling'] as const;
export type Distro = (typeof DISTROS)[number];

/** Packages whose plugins are `package/Class` in Humble, and `package::Class` since. */
const SLASHED = /^(nav2_(?:behaviors|navfn_planner|smac_planner|theta_star_planner))(?:\/|::)/;
const PRIMARY = '.primary_controller';
/** The rotation shim's own parameters. The others beside them are its primary controller's. */
const SHIM_ONLY = new Set([
  'plugin',
  'angular_dist_threshold',
  'angular_disengage_threshold',
  'forward_sampling_distance',
  'simulate_ahead_time',
  'max_cost_threshold',
  'rotate_to_goal_heading',
  'rotate_to_heading_once',
  'closed_loop',
]);
/** Both the shim and pure pursuit read these. */
const SHIM_TOO = new Set([
  'rotate_to_heading_angular_vel',
  'max_angular_accel',
  'use_path_orientations',
]);
const MPPI_MODELS = { DiffDrive: 'diff_drive', Omni: 'omni', Ackermann: 'ackermann' };

export function findDistro(name: string): Distro {
  const distro = DISTROS.find((known) => known === name.toLowerCase());
  if (distro) return distro;
  throw new InputError(
    `There are no Nav2 parameters for ROS 2 "${name}".`,
    suggestName(name, DISTROS),
  );
}

/** For a distribution that we do not know, the newest before it. They are named alphabetically. */
export function nearestDistro(name = 'jazzy'): Distro {
  return DISTROS.findLast((known) => known <= name) ?? DISTROS[0];
}

export function isAtLeast(distro: Distro, oldest: Distro): boolean {
  return DISTROS.indexOf(distro) >= DISTROS.indexOf(oldest);
}

function namesEnding(settings: Settings, end: string): string[] {
  return [...settings.keys()].filter((name) => name.endsWith(end));
}

/** Lyrical nests the primary controller's parameters under the shim's. Before, they lie beside them. */
function nestPrimaryControllers(settings: Settings): void {
  for (const primary of namesEnding(settings, PRIMARY)) {
    const shim = primary.slice(0, 1 - PRIMARY.length);
    for (const [name, setting] of [...settings]) {
      const key = name.slice(shim.length);
      if (!name.startsWith(shim) || name.startsWith(primary) || SHIM_ONLY.has(key)) continue;
      if (!SHIM_TOO.has(key)) settings.delete(name);
      settings.set(`${primary}.${key}`, setting);
    }
    rename(settings, primary, `${primary}.plugin`);
  }
}

function flattenPrimaryControllers(settings: Settings): void {
  for (const name of [...settings.keys()].filter((one) => one.includes(`${PRIMARY}.`))) {
    const flat = name.endsWith(`${PRIMARY}.plugin`)
      ? name.slice(0, -'.plugin'.length)
      : name.replace(PRIMARY, '');
    if (settings.has(flat)) settings.delete(name);
    else rename(settings, name, flat);
  }
}

/** Lyrical's MPPI loads its motion model as a plugin. Before, it takes one of three words. */
function translateMotionModels(settings: Settings, asPlugin: boolean): void {
  for (const name of namesEnding(settings, '.motion_model')) {
    const model = String(settings.get(name)?.value);
    const pluginKey = (id: string): string => name.replace(/motion_model$/, `${id}.plugin`);
    for (const [word, id] of Object.entries(MPPI_MODELS)) {
      const plugin = `mppi::${word}MotionModel`;
      if (asPlugin && model === word) assign(settings, { [name]: id, [pluginKey(id)]: plugin });
      if (!asPlugin && settings.get(pluginKey(model))?.value === plugin)
        assign(settings, { [name]: word });
    }
  }
}

function translateController(settings: Settings, distro: Distro): void {
  const [one, many] = ['progress_checker_plugin', 'progress_checker_plugins'];
  const checkers = [(settings.get(many) ?? settings.get(one))?.value ?? []].flat();
  for (const name of [one, many]) settings.delete(name);
  if (checkers.length > 0) {
    assign(settings, distro === 'humble' ? { [one]: checkers[0] } : { [many]: checkers });
  }

  const lyrical = isAtLeast(distro, 'lyrical');
  const speeds = ['.desired_linear_vel', '.max_linear_vel'];
  const [from, to] = lyrical ? speeds : speeds.reverse();
  for (const name of namesEnding(settings, from)) rename(settings, name, name.replace(from, to));
  if (lyrical) nestPrimaryControllers(settings);
  else flattenPrimaryControllers(settings);
  translateMotionModels(settings, lyrical);
}

function translateNavigator(settings: Settings, distro: Distro): void {
  // Kilted refuses to start with it, and its own default covers every server.
  if (isAtLeast(distro, 'kilted')) settings.delete('error_code_names');
  // Nav2's own tree nodes are built in after Humble, and naming one again is an error.
  const libraries = settings.get('plugin_lib_names')?.value;
  if (distro === 'humble' || !Array.isArray(libraries)) return;
  const others = (libraries as string[]).filter((library) => !/^nav2_.*_bt_node$/.test(library));
  if (others.length > 0) assign(settings, { plugin_lib_names: others });
  else settings.delete('plugin_lib_names');
}

/** Humble's behaviours have one frame and one costmap, which later ones call local. */
function translateBehaviors(settings: Settings, distro: Distro): void {
  const pairs = [
    ['costmap_topic', 'local_costmap_topic'],
    ['footprint_topic', 'local_footprint_topic'],
  ];
  if (distro === 'humble') {
    for (const [old, local] of [...pairs, ['global_frame', 'local_frame']])
      rename(settings, local, old);
  } else if (pairs.some(([old]) => settings.has(old)) && !settings.has('local_frame')) {
    for (const [old, local] of [...pairs, ['global_frame', 'local_frame']])
      rename(settings, old, local);
  }
}

/** Stock files leave it to nav2_bringup to switch their zone filters on, with servers of their own. */
function dropPlaceholderFilters(settings: Settings): void {
  const filters = [settings.get('filters')?.value ?? []].flat().map(String);
  const kept = filters.filter(
    (id) => !/_ZONE_ENABLED$/.test(String(settings.get(`${id}.enabled`)?.value)),
  );
  for (const id of filters) if (!kept.includes(id)) removeUnder(settings, id);
  if (kept.length > 0) assign(settings, { filters: kept });
  else settings.delete('filters');
}

const TRANSLATORS: Record<string, (settings: Settings, distro: Distro) => void> = {
  controller_server: translateController,
  bt_navigator: translateNavigator,
  behavior_server: translateBehaviors,
  'local_costmap/local_costmap': dropPlaceholderFilters,
  'global_costmap/global_costmap': dropPlaceholderFilters,
};

/** Respells parameters that were written for any release as `distro` wants them. */
export function translate(nodes: NodeSettings, distro: Distro): void {
  const separator = distro === 'humble' ? '/' : '::';
  for (const [node, settings] of nodes) {
    mapTexts(settings, /\.plugin$/, (plugin) => plugin.replace(SLASHED, `$1${separator}`));
    if (Object.hasOwn(TRANSLATORS, node)) TRANSLATORS[node](settings, distro);
  }
}
