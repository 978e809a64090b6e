import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ensureAddons } from '../../src/setup/addons.js';
import { checkBackend, createCaster } from '../../src/raycast/create-caster.js';
import { fanPattern } from '../../src/raycast/pattern.js';
import { scratchFolder } from '../support/files.js';

let tools;
let home;
let said;

/** Puts a shell script on the otherwise empty PATH. It notes its calls in `calls`. */
function install(name, script = 'exit 1') {
  writeFileSync(join(tools, name), `#!/bin/sh\necho "${name} $*" >> "${tools}/calls"\n${script}\n`);
  chmodSync(join(tools, name), 0o755);
}

function calls(name) {
  const file = join(tools, 'calls');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.filter((line) => line.startsWith(name));
}

beforeEach(() => {
  [tools, home, said] = [scratchFolder(), join(scratchFolder(), 'my home'), ''];
  vi.stubEnv('PATH', tools);
  vi.stubEnv('RAYROVER_HOME', home);
  vi.stubEnv('RAYROVER_EMBREE', 'none');
  vi.stubEnv('CXX', undefined);
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((said += text)));
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it('leaves js, and one notice with the fix, where there is no compiler', async () => {
  await ensureAddons();
  const scene = { walls: Float64Array.of(1, -1, 1, 1), wallHeight: 1 };
  const pattern = fanPattern({
    angleMin: 0,
    angleIncrement: 1,
    count: 1,
    rangeMin: 0,
    rangeMax: 5,
  });
  const { backend, notice } = await createCaster(scene, pattern, { level: true });
  expect(backend).toBe('js');
  expect(notice).toMatch(
    /needs a C\+\+ compiler, make, and Python.*apt install g\+\+ make python3/,
  );
  expect(said).toBe('');
  await ensureAddons({ retry: true });
  expect(said).toMatch(/planar backend is not available.*\n.*embree backend is not available/);
});

it('notices a tool that was installed since', async () => {
  await ensureAddons();
  ['g++', 'make'].forEach((name) => install(name));
  await ensureAddons();
  expect(() => checkBackend('embree')).toThrow(/needs CMake\./);
  install('cmake');
  await ensureAddons();
  expect(() => checkBackend('embree')).toThrow(/RAYROVER_EMBREE is "none"/);
});

it('keeps the log of a failed build, and tries again only when asked', async () => {
  ['g++', 'make', 'python3'].forEach((name) => install(name));
  const attempts = () => said.match(/Building the planar raycaster: failed/g).length;
  await ensureAddons();
  await ensureAddons();
  expect(attempts()).toBe(1);
  const log = join(home, 'addons/planar/failure.log');
  expect(() => checkBackend('planar')).toThrow(log);
  expect(readFileSync(log, 'utf8')).toMatch(/gyp/);
  await ensureAddons({ retry: true });
  expect(attempts()).toBe(2);
});

it('fetches its own package lists when apt cannot plan, then only missing packages', async () => {
  const { unpackEmbree } = await import('../../src/setup/embree-package.js');
  install('dpkg-deb', 'exit 0');
  install(
    'apt-get',
    `case "$*" in
       *Lists*simulate*) printf 'Inst libc6 [1] (2 x)\\nInst libtbb12 (1 x)\\nConf other (1 x)\\n';;
       *simulate*) exit 100;;
       *" download "*) : > libtbb12.deb;;
     esac`,
  );
  expect(await unpackEmbree(home)).toBe(join(home, 'usr'));
  expect(calls('apt-get').at(-1)).toMatch(/ download libembree-dev libtbb12$/);
  expect(calls('dpkg-deb')).toEqual([`dpkg-deb --extract ${home}/downloads/libtbb12.deb ${home}`]);
  expect(existsSync(join(home, 'downloads'))).toBe(false);
});

it('carries on where nothing can be written', async () => {
  vi.stubEnv('RAYROVER_HOME', join(scratchFolder({ file: '' }), 'file'));
  await ensureAddons();
  expect(said).toMatch(/cannot be built.*RAYROVER_HOME/);
});
