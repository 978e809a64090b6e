import { existsSync } from 'node:fs';
import { advice, listed, passed, problem, type Result } from '../ros/checks/finding.js';
import { addonFiles, type AddonName, readBuildRecord } from '../raycast/addons.js';
import { isGpuInstalled } from '../raycast/gpu/device.js';
import { findToolchain } from '../setup/toolchain.js';
import { REBUILD } from './ros-checks.js';
import { tryLoading } from './try-loading.js';

const BUILD_TOOLS = { compiler: 'g++', make: 'make', python: 'python3', cmake: 'cmake' } as const;

function checkTools(): Result {
  const toolchain = findToolchain();
  const tools = Object.keys(BUILD_TOOLS) as (keyof typeof BUILD_TOOLS)[];
  const missing = tools.filter((tool) => !toolchain[tool]).map((tool) => BUILD_TOOLS[tool]);
  if (missing.length === 0) return passed('compiler', `Build tools, with ${toolchain.compiler}`);
  return advice(
    'compiler',
    `Building the native backends and the ROS binding needs ${listed(missing)}.`,
    `On Debian or Ubuntu: sudo apt install ${missing.join(' ')}`,
  );
}

async function checkAddon(name: AddonName): Promise<Result> {
  if (!existsSync(addonFiles(name).binary)) {
    const failure = readBuildRecord(name)?.failure;
    return advice(
      name,
      `The ${name} backend is not built, so a slower one casts in its place${failure ? `: ${failure.problem}` : '.'}`,
      failure?.fix ?? `Run ${REBUILD}.`,
    );
  }
  const answer = await tryLoading(name);
  if ('detail' in answer) return passed(name, `The ${name} backend loads (${answer.detail})`);
  return problem(
    name,
    `The ${name} backend is broken: ${answer.problem}`,
    `Delete ${addonFiles(name).folder} and run ${REBUILD}.`,
  );
}

async function checkGpu(): Promise<Result> {
  if (!isGpuInstalled())
    return passed('gpu', 'The optional gpu backend is not set up ("rayrover setup --gpu")');
  const answer = await tryLoading('gpu');
  if ('detail' in answer) return passed('gpu', `The gpu backend casts on ${answer.detail}`);
  return advice(
    'gpu',
    `The gpu backend cannot cast: ${answer.problem}`,
    answer.fix ?? "Update the card's driver.",
  );
}

export async function checkAddons(): Promise<Result[]> {
  return [
    checkTools(),
    ...(await Promise.all([checkAddon('planar'), checkAddon('embree'), checkGpu()])),
  ];
}
