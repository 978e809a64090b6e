import { existsSync } from 'node:fs';
import { ensureAddons } from '../../src/setup/addons.js';
import { BACKEND_TABLE } from '../../src/raycast/backends.js';

await ensureAddons();

/** Chromium's software Vulkan. Tests use it unless VK_DRIVER_FILES names a real card's driver. */
const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
if (existsSync(SWIFTSHADER)) process.env.VK_DRIVER_FILES ??= SWIFTSHADER;

/** Whether to skip a backend's tests. In CI nothing is skipped, so a missing addon fails. */
export function lacks(backend) {
  const lack = BACKEND_TABLE[backend].lack();
  if (!lack || process.env.CI === 'true') return false;
  console.warn(`Skipping tests of the ${backend} backend: ${lack.problem}`);
  return true;
}
