import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { PCDLoader } from 'three/addons/loaders/PCDLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { expect, test, vi } from 'vitest';
import { rayrover, startRayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { pgmOf, writeMap } from '../../support/maps.js';

const scan = (...args) => rayrover(['scan', '--backend=js', ...args]);
const scanJson = async (...args) => JSON.parse((await scan('--json', ...args)).stdout);

test('scans from a turned pose, on the fastest backend', async () => {
  const json = await scanJson('wall', `--pose=-1,1,${Math.PI / 2}`, '--no-noise', '--backend=auto');
  expect(json).toMatchObject({
    backend: expect.stringMatching(/^(planar|embree|js)$/),
    angle_min: -Math.PI,
    angle_increment: (2 * Math.PI) / 456,
    range_min: 0.02,
    range_max: 12,
  });
  expect(json.ranges).toHaveLength(456);
  const quarters = [0, 114, 228, 342].map((beam) => json.ranges[beam]);
  expect(quarters).toEqual([4, 3, 2, 4].map((range) => expect.closeTo(range, 4)));
});

test('gives null where there is no reading, and lists the beams that are too close', async () => {
  const map = writeMap(pgmOf([[254, 0]]));
  const { ranges, too_close } = await scanJson(map, '--pose=0.99,0.5,0');
  expect([ranges[0], ranges[228]]).toEqual([null, null]);
  expect([too_close.includes(0), too_close.includes(228)]).toEqual([false, true]);
});

test('the seed decides the noise', async () => {
  const [first, again, other] = await Promise.all(
    ['1', '1', '2'].map((seed) => scan('rooms', '--pose', '-3,0,0', '--seed', seed)),
  );
  expect(first.stdout).toMatch(/^ +90\.00 +(2\.99|3\.00)\d$/m);
  expect(again.stdout).toBe(first.stdout);
  expect(other.stdout).not.toBe(first.stdout);
});

test.each([
  ['--pose=1,2', 'X,Y,YAW'],
  ['--pose=1,,2', 'X,Y,YAW'],
  ['--output=cloud.xyz', '.pcd or .ply'],
  ['--output=/no/such/folder/cloud.pcd', 'folder does not exist'],
  ['--seed=0.5', 'whole number'],
  ['--sensor=ld18', 'Did you mean "ld19"?'],
])('refuses %s', async (option, message) => {
  const result = await scan('wall', '--pose=0,0,0', option);
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

const scanIn = (cwd, ...args) => rayrover(['scan', '--backend=js', '--no-noise', ...args], { cwd });
const bytesOf = (...path) => new Uint8Array(readFileSync(join(...path))).buffer;
const POSES = 'x,y,z,roll,pitch,yaw\n-1,1,0.5,0,0,1\n3,-2,1,0.3,-0.2,2\n';

test('gives a tilted 3D scan row by row', async () => {
  const json = await scanJson(
    'wall',
    '--pose=0,0,0,0.5',
    '--pitch=0.2',
    '--roll=0.1',
    '--sensor=vlp16',
    '--no-noise',
  );
  expect(json).toMatchObject({ rows: 16, columns: 900, range_min: 0.5 });
  expect(json).not.toHaveProperty('angle_min');
  const [sin, cos] = [Math.sin(Math.PI / 12), Math.cos(Math.PI / 12)];
  const descent = Math.sin(0.2) * cos + Math.cos(0.2) * Math.cos(0.1) * sin;
  expect(json.ranges[450]).toBeCloseTo(0.5 / descent, 4);
});

test('a low sonar hears the wall and not the floor', async () => {
  const { range, ranges } = await scanJson(
    'wall',
    '--pose=0,0,0,0.1',
    '--sensor=sonar',
    '--no-noise',
  );
  expect([range, Math.min(...ranges)]).toEqual([
    2,
    expect.closeTo(0.1 / Math.sin(Math.PI / 12), 4),
  ]);
});

test("writes labelled clouds that three's loaders read", async () => {
  const folder = scratchFolder({ 'poses.csv': POSES });
  const args = ['wall', '--poses=poses.csv', '--sensor=vlp16', '--json'];
  const [{ stdout, stderr }] = await Promise.all([
    scanIn(folder, ...args, '--output=a.pcd'),
    scanIn(folder, ...args, '--output=a.ply', '--threads=2'),
  ]);
  const summary = JSON.parse(stdout);
  expect(summary).toMatchObject({ poses: 2, labels: { 0: 'walls', 1: 'floor' } });
  expect(stderr).toContain('2/2 poses');
  expect(readFileSync(join(folder, 'a.pcd'), 'latin1')).toContain('# label 1 "floor"');

  const { position, normal, label } = new PCDLoader().parse(bytesOf(folder, 'a.pcd')).geometry
    .attributes;
  const loader = new PLYLoader();
  loader.setCustomPropertyNameMapping({ pose: ['pose'] });
  const ply = loader.parse(bytesOf(folder, 'a.ply')).attributes;
  expect(position.count).toBe(summary.points);
  expect(Buffer.from(ply.position.array.buffer).equals(Buffer.from(position.array.buffer))).toBe(
    true,
  );
  expect([new Set(label.array), new Set(ply.pose.array)]).toEqual([
    new Set([0, 1]),
    new Set([0, 1]),
  ]);
  const isAt = (value, ...places) => places.some((place) => Math.abs(value - place) < 1e-4);
  const isOnItsSurface = (id, i) =>
    id === 1
      ? isAt(position.getZ(i), 0) && isAt(normal.getZ(i), 1)
      : (isAt(position.getX(i), -5, 2, 5) && isAt(normal.getX(i), -1, 1)) ||
        (isAt(position.getY(i), -3, 3) && isAt(normal.getY(i), -position.getY(i) / 3));
  expect(label.array.every(isOnItsSurface)).toBe(true);
});

test("writes a file for each pose in the sensor's frame, and draws the first", async () => {
  const folder = scratchFolder({ 'poses.txt': `0 0 0\n0 1 ${Math.PI / 2}\n` });
  await scanIn(
    folder,
    'wall',
    '--poses=poses.txt',
    '--output={n}.ply',
    '--frame=sensor',
    '--png=a.png',
  );
  expect(readdirSync(folder)).toEqual(['000000.ply', '000001.ply', 'a.png', 'poses.txt']);
  const { position } = new PLYLoader().parse(bytesOf(folder, '000001.ply')).attributes;
  expect([...position.array.slice(3 * 228, 3 * 229)]).toEqual(
    [2, 0, 0].map((value) => expect.closeTo(value, 4)),
  );
  // The farthest corner sets the scale. Ahead is a wall at 2 m, and behind is open for 5 m.
  const { data, width } = PNG.sync.read(readFileSync(join(folder, 'a.png')));
  const green = (ahead) =>
    data[4 * (Math.round(400 - (ahead * 380) / Math.hypot(5, 3)) * width + 410) + 1];
  expect([-2.5, 1.5, 2.5].map(green)).toEqual([255, 255, 209]);
});

test('a range image has the sky at the top and the left on the left', async () => {
  const folder = scratchFolder();
  await scanIn(folder, 'wall', '--pose=0,2,0,1.9', '--sensor=vlp16', '--png=a.png');
  const { data, width, height } = PNG.sync.read(readFileSync(join(folder, 'a.png')));
  const red = (x, y) => data[4 * (y * width + x)];
  expect(red(450, 0)).toBe(0);
  expect(red(225, height - 1)).toBeGreaterThan(red(675, height - 1) + 100);
});

test('keeps far coordinates in double precision', async () => {
  const folder = scratchFolder({
    'far.obj': 'v 500000.25 -9 -9\nv 500000.25 9 -9\nv 500000.25 0 9\nf 1 2 3\n',
  });
  await scanIn(folder, 'far.obj', '--pose=499999.001,0,0,0.123', '--output=a.ply');
  const bytes = readFileSync(join(folder, 'a.ply'));
  expect(bytes.toString('latin1')).toContain('property double x');
  expect(bytes.readDoubleLE(bytes.length - 48)).toBeCloseTo(500000.25, 3);
});

test('Ctrl-C leaves the old file, and nothing else', async () => {
  const folder = scratchFolder({ 'poses.txt': '0 0 0 50\n'.repeat(50_000), 'a.pcd': 'old' });
  const args = [
    'scan',
    'wall',
    '--backend=js',
    '--sensor=os1_64',
    '--poses=poses.txt',
    '--output=a.pcd',
    '--force',
  ];
  const running = startRayrover(args, { cwd: folder });
  await vi.waitFor(() => expect(readdirSync(folder)).toHaveLength(3), { timeout: 30_000 });
  expect((await running.stop('SIGINT')).signal).toBe('SIGINT');
  expect(readdirSync(folder)).toEqual(['a.pcd', 'poses.txt']);
  expect(readFileSync(join(folder, 'a.pcd'), 'utf8')).toBe('old');
});
