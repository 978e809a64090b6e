import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Failure, errorMessage } from '../core/errors.js';
import { packagePath } from '../core/paths.js';
import { addonFiles, type AddonName } from '../raycast/addons.js';
import { copyFolder } from './build-folder.js';
import { EMBREE_FIX, unpackEmbree } from './embree-package.js';
import { BUILD_FILES, type EmbreeInstall, findEmbree, type Toolchain } from './toolchain.js';
import { runNodeGyp, runTool, showStep } from './tools.js';

const require = createRequire(import.meta.url);
const BUILD_FIX = 'Mend what it reports, then run "rayrover setup".';

/** Each tool's name in a message, and its Debian package. */
const TOOLS = {
  compiler: ['a C++ compiler', 'g++'],
  make: ['make', 'make'],
  python: ['Python', 'python3'],
  cmake: ['CMake', 'cmake'],
} as const;

function requireTools(toolchain: Toolchain, needed: (keyof typeof TOOLS)[]): void {
  const missing = needed.filter((tool) => !toolchain[tool]).map((tool) => TOOLS[tool]);
  if (missing.length === 0) return;
  const names = new Intl.ListFormat('en').format(missing.map(([name]) => name));
  const packages = missing.map(([, name]) => name).join(' ');
  throw new Failure(
    `building it needs ${names}.`,
    `Install what is missing (on Debian or Ubuntu: "sudo apt install ${packages}"), and start again.`,
  );
}

/** Shows a step. If it fails, the tool's long output goes to a file and not into every notice. */
async function loggedStep<T>(
  name: AddonName,
  title: string,
  fix: string,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await showStep(title, work);
  } catch (error) {
    const log = join(addonFiles(name).folder, 'failure.log');
    writeFileSync(log, `${errorMessage(error)}\n`);
    throw new Failure(`the step "${title}" failed; see ${log}.`, fix);
  }
}

/** Calls `build` on a copy of the sources, since the package's own folder may be read-only. */
function compile(name: AddonName, build: (cwd: string) => Promise<unknown>): Promise<void> {
  const { folder, binary } = addonFiles(name);
  const workshop = join(folder, 'workshop');
  return loggedStep(name, `Building the ${name} raycaster`, BUILD_FIX, async () => {
    try {
      for (const part of ['common', name]) {
        copyFolder(packagePath('native', part), join(workshop, 'native', part));
      }
      for (const file of [BUILD_FILES[name], 'package.json']) {
        writeFileSync(join(workshop, file), readFileSync(packagePath(file)));
      }
      const headers = dirname(require.resolve('node-addon-api'));
      copyFolder(headers, join(workshop, 'node_modules/node-addon-api'));
      await build(workshop);
      renameSync(join(workshop, 'build/Release', `${name}.node`), binary);
    } finally {
      rmSync(workshop, { recursive: true, force: true });
    }
  });
}

async function obtainEmbree({ embree, apt }: Toolchain): Promise<EmbreeInstall> {
  if (embree) return embree;
  if (process.env.RAYROVER_EMBREE) {
    throw new Failure(
      `RAYROVER_EMBREE is "${process.env.RAYROVER_EMBREE}", where there is no Embree 3 or 4.`,
      'Unset it, or name the folder that holds include/embree3 or include/embree4.',
    );
  }
  if (!apt) throw new Failure('Embree is not installed.', EMBREE_FIX);
  return loggedStep('embree', "Fetching the distribution's Embree", EMBREE_FIX, async () => {
    const unpacked = findEmbree([await unpackEmbree(join(addonFiles('embree').folder, 'root'))]);
    if (!unpacked) throw new Error('The package libembree-dev holds neither Embree 3 nor 4.');
    return unpacked;
  });
}

/** Each leaves its addon in place, or throws a Failure that says in one line why it cannot. */
export const BUILDERS: Readonly<Record<AddonName, (toolchain: Toolchain) => Promise<void>>> = {
  async planar(toolchain) {
    requireTools(toolchain, ['compiler', 'make', 'python']);
    await compile('planar', (cwd) => runNodeGyp({ cwd, fix: BUILD_FIX }));
  },

  async embree(toolchain) {
    requireTools(toolchain, ['compiler', 'make', 'cmake']);
    const { prefix } = await obtainEmbree(toolchain);
    const args = [require.resolve('cmake-js/bin/cmake-js'), 'build', `--CDEMBREE_PREFIX=${prefix}`];
    await compile('embree', (cwd) => runTool(process.execPath, args, { cwd, fix: BUILD_FIX }));
  },
};
