import { expect, test } from 'vitest';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { pgmOf, writeMap } from '../../support/maps.js';
import { objBox } from '../../support/meshes.js';

test('--json describes a map, and keeps warnings off stdout', async () => {
  const rows = [
    [0, 0, 0, 128],
    [0, 205, 0, 128],
    [0, 0, 0, 128],
  ];
  const map = writeMap(pgmOf(rows), { free_thresh: 0.25 });
  const { status, stdout, stderr } = await rayrover(['world', map, '--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    width: 4,
    height: 3,
    resolution: 1,
    occupied: 8,
    free: 1,
    unknown: 3,
    walls: 8,
    spawn: [expect.closeTo(1.5, 0.5), expect.closeTo(1.5, 0.5), expect.any(Number)],
  });
  expect(stderr).toMatch(/^warning: .*grey 205/m);
});

test('draws the robot facing the wall', async () => {
  const { stdout } = await rayrover(['world', 'wall']);
  expect(stdout).toContain('x:=0 y:=0 yaw:=0');
  expect(stdout).toMatch(/^█ {36}> {14}█ {21}█$/m);
});

test('a mistyped name is bad input', async () => {
  expect(await rayrover(['world', 'wal'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('Did you mean "wall"?'),
  });
});

test('--json lists the objects of a mesh, and starts outside them', async () => {
  const text = objBox('crate', [-1, -1, 0], [1, 1, 1]) + objBox('post', [5, 0, 0], [6, 1, 3]);
  const { stdout } = await rayrover(['world', 'a.obj', '--json'], {
    cwd: scratchFolder({ 'a.obj': text }),
  });
  const described = JSON.parse(stdout);
  expect(described).toMatchObject({
    triangles: 24,
    bounds: [-1, -1, 6, 1],
    heights: [0, 3],
    objects: [
      { id: 1, name: 'crate', triangles: 12 },
      { id: 2, name: 'post', triangles: 12 },
    ],
  });
  expect(Math.hypot(described.spawn[0], described.spawn[1])).toBeGreaterThan(1.2);
});

test('describes who lives in a world', async () => {
  const { robots, obstacles, doors, docks } = JSON.parse(
    (await rayrover(['world', 'warehouse', '--json'])).stdout,
  );
  expect(robots[1]).toEqual({ name: 'hauler', config_file: '4wd', start: [-5, 1.5, 0] });
  expect(obstacles[0]).toMatchObject({ name: 'picker', category: 'human', moves: true });
  expect([doors.length, docks[1].current]).toEqual([2, 4]);
});

test("check tries a world's robots and poses", async () => {
  const head = 'rayrover_world: 1\nmap: wall\nobstacles: [{ name: it, type: cart }]\n';
  const folder = scratchFolder({
    'a.yaml': `${head}poses: [{ name: far, pose: [9, 0, 0] }]`,
    'b.yaml': `${head}robots: [{ name: r, config_file: 2wd, start: [0.5, 0, 0] }]`,
  });
  const { stdout } = await rayrover(['check', '--json', `${folder}/a.yaml`, `${folder}/b.yaml`]);
  expect(JSON.parse(stdout)).toMatchObject([
    {
      summary: expect.stringMatching(/1 obstacle, 1 pose$/),
      warnings: [expect.stringContaining('far')],
    },
    { error: expect.stringContaining('b.yaml:4: r would start inside another body') },
  ]);
});
