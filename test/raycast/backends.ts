import { ensureAddons } from '../../src/setup/addons.js';
import { Failure } from '../../src/core/errors.js';
import { findAddon } from '../../src/raycast/addons.js';

await ensureAddons();

/** Whether to skip a backend's tests. In CI nothing is skipped, so a missing addon fails. */
export function lacks(backend) {
  const addon = backend === 'js' ? undefined : findAddon(backend);
  if (!(addon instanceof Failure) || process.env.CI === 'true') return false;
  console.warn(`Skipping tests of the ${backend} backend: ${addon.problem}`);
  return true;
}
