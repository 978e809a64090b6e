import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, expect, it, vi } from 'vitest';
import { buildOnce, copyFolder, isBuilt } from '../../src/setup/build-folder.js';
import { copyPackage } from '../../src/setup/rclnodejs-copy.js';
import { packagePath } from '../../src/core/paths.js';
import { startProgram } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';

afterEach(() => vi.restoreAllMocks());

/** Starts a set-up whose tool never ends, and resolves once that tool has written half its output. */
async function startEndlessBuild(folder) {
  const url = (name) => JSON.stringify(pathToFileURL(packagePath('dist/src/setup', name)));
  const script = `
    import { buildOnce } from ${url('build-folder.js')};
    import { runTool } from ${url('tools.js')};
    const cwd = process.argv[1];
    await buildOnce(cwd, 'v1', () => runTool('sh', ['-c', 'sleep 60 & echo $! > half; wait'], { cwd }));`;
  const setup = startProgram(process.execPath, ['--input-type=module', '-e', script, folder]);
  const half = () => readFileSync(join(folder, 'half'), 'utf8');
  await vi.waitFor(() => expect(half()).toMatch(/\n/), { timeout: 30_000 });
  return { setup, compiler: Number(half()) };
}

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

it.each(['SIGINT', 'SIGKILL'])('waits for another, and takes over after its %s', async (signal) => {
  const folder = join(scratchFolder(), 'a step');
  const { setup, compiler } = await startEndlessBuild(folder);
  const said = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const build = vi.fn(async () => writeFileSync(join(folder, 'whole'), ''));
  const both = Promise.all([buildOnce(folder, 'v1', build), buildOnce(folder, 'v1', build)]);
  await vi.waitFor(() => expect(said).toHaveBeenCalledTimes(2), { timeout: 30_000 });
  expect(said).toHaveBeenCalledWith(
    `Waiting for another rayrover, which is setting up ${folder}\n`,
  );
  expect(readdirSync(folder)).toEqual(['half']);

  expect(await setup.stop(signal)).toMatchObject({ signal });
  await both;
  expect(build).toHaveBeenCalledOnce();
  expect(readdirSync(folder).sort()).toEqual(['built', 'whole']);
  await vi.waitFor(() => expect(isRunning(compiler)).toBe(false), { timeout: 30_000 });
});

it('leaves no stamp, old or new, after a build that fails', async () => {
  const folder = scratchFolder({ built: 'v1' });
  await expect(buildOnce(folder, 'v2', () => Promise.reject(new Error('no')))).rejects.toThrow(
    'no',
  );
  expect([isBuilt(folder, 'v1'), isBuilt(folder, 'v2')]).toEqual([false, false]);
});

it('names the fix for a home that cannot be written', async () => {
  const folder = join(scratchFolder({ file: '' }), 'file/step');
  await expect(buildOnce(folder, 'v1', vi.fn())).rejects.toThrow(/Fix: Set RAYROVER_HOME/);
});

it('makes a writable copy of a read-only file', () => {
  const [from, to] = [scratchFolder({ 'a/run': '', left: '' }), scratchFolder()];
  chmodSync(join(from, 'a/run'), 0o500);
  copyFolder(from, to, ['left']);
  expect(statSync(join(to, 'a/run')).mode & 0o700).toBe(0o700);
  expect(existsSync(join(to, 'left'))).toBe(false);
});

it('copies a package with its dependencies, through cycles and two versions of one', () => {
  const module = (path, needs, code) => ({
    [`node_modules/${path}/package.json`]: JSON.stringify({
      dependencies: Object.fromEntries(needs.map((name) => [name, '*'])),
    }),
    [`node_modules/${path}/index.js`]: `module.exports = ${code};`,
  });
  const from = scratchFolder({
    ...module('top', ['a', 'b'], '[require("a"), require("b")]'),
    ...module('a', ['c'], '"a1"'),
    ...module('c', ['a'], '"c"'),
    ...module('b', ['a'], 'require("a")'),
    ...module('b/node_modules/a', [], '"a2"'),
  });
  const to = join(scratchFolder(), 'copy');
  copyPackage(join(from, 'node_modules/top'), to);
  expect(createRequire(import.meta.url)(to)).toEqual(['a1', 'a2']);
});
