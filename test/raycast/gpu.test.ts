// What the gpu backend does beyond the conformance suite.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { homePath } from '../../src/core/paths.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import { gpuFolder, hardwareMark, openGpu } from '../../src/raycast/gpu/device.js';
import { fanPattern, sphericalPattern } from '../../src/raycast/pattern.js';
import { rayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { lacks } from './backends.js';
import { posesOf, sceneOf } from './geometry.js';

const WALL = sceneOf([[2, -9, 2, 9]]);
const BEAM = { angleMin: 0, angleIncrement: 1e-6, count: 1, rangeMin: 0, rangeMax: 99 };

async function open(options = { backend: 'gpu' }, pattern = fanPattern(BEAM)) {
  const caster = await createCaster(WALL, pattern, options);
  onTestFinished(() => caster.dispose());
  return caster;
}

/** A home with the addons of the usual one, into which a test may write. */
function useOwnHome(names) {
  const home = scratchFolder();
  fs.mkdirSync(join(home, 'addons/gpu'), { recursive: true });
  for (const name of names) fs.symlinkSync(homePath('addons', name), join(home, 'addons', name));
  vi.stubEnv('RAYROVER_HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
}

it('says how to get the gpu backend where it is not set up', async () => {
  useOwnHome([]);
  await expect(open()).rejects.toThrow(/not installed[^]*rayrover setup --gpu/);
});

describe.skipIf(lacks('gpu'))('the gpu backend', () => {
  it('splits a batch that one dispatch cannot hold', async () => {
    const poses = posesOf(Array.from({ length: 1000 }, (_, i) => ({ x: -(i % 77) })));
    const [ranges, normals] = [new Float32Array(1000), new Float32Array(3 * 1000)];
    const [caster, gpu] = [await open(), await openGpu()];
    const { mostBytes } = gpu;
    onTestFinished(() => void (gpu.mostBytes = mostBytes));
    gpu.mostBytes = 10_000;
    await caster.cast(poses, ranges, { normals });
    expect(ranges.findIndex((range, i) => Math.abs(range - 2 - (i % 77)) > 1e-3)).toBe(-1);
    expect(normals.findIndex((part, i) => Math.abs(part + Number(i % 3 === 0)) > 1e-5)).toBe(-1);
  });

  it.each([
    ['is lost during a cast', /was lost/, () => {}, ({ device }) => device.destroy()],
    ['was lost before it', /was lost/, ({ device }) => device.destroy(), () => {}],
    [
      'drops a cast',
      /did not run a cast/,
      ({ device }) => vi.spyOn(device.queue, 'submit').mockImplementation(() => {}),
      () => {},
    ],
    [
      'never answers',
      /did not answer in 60 s/,
      ({ device }) => {
        const buffers = Object.getPrototypeOf(device.createBuffer({ size: 4, usage: 1 }));
        vi.spyOn(buffers, 'mapAsync').mockReturnValueOnce(new Promise(() => {}));
        vi.useFakeTimers({ toFake: ['setTimeout'] });
      },
      () => vi.runAllTimers().useRealTimers(),
    ],
  ])(
    'fails clearly, and writes no range, on a device that %s',
    async (_, problem, before, during) => {
      const [caster, gpu] = [await open(), await openGpu()];
      const ranges = new Float32Array(1);
      await caster.cast(posesOf([{}]), ranges);
      ranges[0] = -1;
      before(gpu);
      const cast = caster.cast(posesOf([{}]), ranges);
      during(gpu);
      await expect(cast).rejects.toThrow(problem);
      await expect(caster.cast(posesOf([{}]), ranges)).rejects.toThrow(problem);
      expect(ranges[0]).toBe(-1);
    },
  );

  it('is an error without an adapter, and doctor says what it found', async () => {
    const env = { VK_DRIVER_FILES: join(scratchFolder(), 'none.json') };
    const { status, stderr } = await rayrover(
      ['scan', 'rooms', '--pose=0,0,0', '--backend', 'gpu'],
      { env },
    );
    expect(status).not.toBe(0);
    expect(stderr).toMatch(/found no GPU[^]*libvulkan1/);
    const { checkAddons } = await import('../../dist/src/doctor/addon-checks.js');
    const { message } = (await checkAddons()).find(({ check }) => check === 'gpu');
    expect(message).toContain((await openGpu()).name);
  });

  it('is taken by auto only on hardware that is set up, for large casts, and where it has won', async () => {
    const gpu = await openGpu();
    const { software } = gpu;
    onTestFinished(() => void (gpu.software = software));
    useOwnHome(['embree', 'gpu/built', 'gpu/node_modules']);
    const pattern = sphericalPattern({ ...BEAM, count: 1000, elevations: [0.1] });
    const chosen = async (options) => (await open({ batch: 100, ...options }, pattern)).backend;
    const trials = () => fs.readdirSync(gpuFolder()).filter((name) => name.endsWith('.trial'));

    gpu.software = false;
    expect(await chosen()).toBe('embree');
    fs.writeFileSync(hardwareMark(), '');
    expect(await chosen({ batch: 10 })).toBe('embree');
    expect(trials()).toEqual([]);
    const first = await chosen();
    const trial = join(gpuFolder(), trials()[0]);
    expect(fs.readFileSync(trial, 'utf8')).toBe(software ? 'embree' : first);

    fs.writeFileSync(trial, 'gpu');
    expect(await chosen()).toBe('gpu');
    expect(await chosen({ threads: 0 })).toBe('embree');
    gpu.software = true;
    expect(await chosen()).toBe('embree');
  });
});
