import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Gpu, gpuFolder, hardwareMark, openGpu } from '../raycast/gpu/device.js';
import { buildOnce } from './build-folder.js';
import { runTool, showStep } from './tools.js';

const PACKAGE = 'webgpu@0.6.2';

/** Installs Dawn for the gpu backend. At over 100 MB it is not for everyone, and so no dependency. */
export function ensureWebGpu(): Promise<void> {
  const cwd = gpuFolder();
  return buildOnce(cwd, PACKAGE, async () => {
    writeFileSync(join(cwd, 'package.json'), '{ "private": true }\n');
    const options = [
      '--prefix=.',
      '--ignore-scripts',
      '--prefer-offline',
      '--no-audit',
      '--no-fund',
    ];
    const fix = 'Check that npm can reach its registry, then run "rayrover setup --gpu".';
    await showStep('Installing WebGPU', () =>
      runTool('npm', ['install', ...options, PACKAGE], { cwd, fix }),
    );
  });
}

/** Notes for `auto` whether Dawn finds real hardware. Throws if it finds nothing. */
export async function noteGpu(): Promise<Gpu> {
  rmSync(hardwareMark(), { force: true });
  const gpu = await openGpu();
  if (!gpu.software) writeFileSync(hardwareMark(), gpu.name);
  return gpu;
}
