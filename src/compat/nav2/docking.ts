import { MARKER_AHEAD } from '../../power/dock-finder.js';
import type { Dock } from '../../world/population.js';
import { assign, type Settings } from './settings.js';

const PLUGIN = 'simple_charging_dock';
/** Amperes: Nav2's default, above which a robot counts as charging. */
const CHARGING_THRESHOLD = 0.5;

/** Tells the docking server of docks, whose poses are in the map, and of our detector and battery. */
export function fitDocking(server: Settings, docks: readonly Dock[]): void {
  if (docks.length === 0) return;
  const weakest = docks.reduce((least, { current }) => Math.min(least, current), Infinity);
  const plugin = {
    // As in Nav2's stock file. The plugin's own defaults differ, and would face the other way.
    external_detection_translation_x: -MARKER_AHEAD,
    external_detection_rotation_roll: -1.57,
    external_detection_rotation_pitch: -1.57,
    charging_threshold: Math.min(CHARGING_THRESHOLD, weakest / 2),
  };
  for (const [name, value] of Object.entries(plugin))
    server.set(`${PLUGIN}.${name}`, { value, double: true });
  for (const name of ['use_external_detection_pose', 'use_battery_status'])
    server.set(`${PLUGIN}.${name}`, { value: true });

  assign(server, { docks: docks.map(({ name }) => name) });
  for (const { name, pose } of docks) {
    assign(server, { [`${name}.type`]: PLUGIN, [`${name}.frame`]: 'map' });
    assign(server, { [`${name}.pose`]: [pose.x, pose.y, pose.yaw] }, true);
  }
}
