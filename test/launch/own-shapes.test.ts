// Robots with shapes of their own, in worlds whose answers follow from their sizes.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { startSimulation } from '../../src/index.js';

const folder = mkdtempSync(join(tmpdir(), 'own-shapes-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
function write(extension, text) {
  const file = join(folder, `${files++}.${extension}`);
  writeFileSync(file, text);
  return file;
}

const both = (inner) => `<visual>${inner}</visual><collision>${inner}</collision>`;
const box = ([at, size]) => both(`<origin xyz="${at}"/><geometry><box size="${size}"/></geometry>`);
const wheel = (name, x, y) => `<link name="${name}"><collision><origin rpy="1.5708 0 0"/>
  <geometry><cylinder radius="0.05" length="0.04"/></geometry></collision></link>
  <joint name="${name}_joint" type="continuous"><parent link="base_link"/><child link="${name}"/>
  <origin xyz="${x} ${y} 0.05"/><axis xyz="0 1 0"/></joint>`;

/** Its root is on the floor, and its lidar 0.2 m above that. */
const robot = (shapes, axle = 0) =>
  write(
    'urdf',
    `<robot name="r"><link name="base_link">${shapes}</link><link name="laser"/>
    ${wheel('left', axle, 0.1355)}${wheel('right', axle, -0.1355)}
    <joint name="mount" type="fixed"><parent link="base_link"/><child link="laser"/>
    <origin xyz="0 0 0.2"/></joint></robot>`,
  );

function world(...boxes) {
  const models = boxes.map(([at, size], i) => {
    const geometry = `<geometry><box><size>${size}</size></box></geometry>`;
    return `<model name="m${i}"><static>true</static><pose>${at} 0 0 0</pose><link name="l">
      <visual name="v">${geometry}</visual><collision name="c">${geometry}</collision></link></model>`;
  });
  return write('sdf', `<sdf version="1.9"><world name="w">${models.join('')}</world></sdf>`);
}

async function drive(options, command, seconds) {
  const sim = await startSimulation({ noise: false, log: 'error', ...options });
  try {
    await sim.subscribe('scan');
    await sim.drive('robot', command);
    await sim.runFor(seconds);
    const { ranges, angle_min: first, angle_increment: step } = sim.latest('scan');
    const beam = (angle) => ranges[Math.round((angle - first) / step) % ranges.length];
    return { ...(await sim.entity('robot')).pose, ahead: beam(2 * Math.PI), behind: beam(Math.PI) };
  } finally {
    await sim.close();
  }
}

const FLOOR = ['0 0 -0.05', '12 12 0.1'];
const HULL = ['0 0 0.1', '0.6 0.2 0.1'];
const MAST = ['-0.15 0 0.6', '0.1 0.1 0.9'];
const TRAY = ['0 0 1', '0.9 0.2 0.1'];

test.each([
  ['a hull stops at a kerb', [HULL, MAST], 0.1, 1.4 - 0.3],
  ['a hull passes under a beam, until its mast meets it', [HULL, MAST], 0.8, 1.4 + 0.1],
  ['a tray passes over a kerb, until the hull meets it', [HULL, MAST, TRAY], 0.1, 1.4 - 0.3],
  ['a tray meets a beam at its own height', [HULL, MAST, TRAY], 1, 1.4 - 0.45],
])('%s', async (_, shapes, z, stop) => {
  const options = { urdf: robot(shapes.map(box).join('')), x: 0, y: 0, yaw: 0 };
  const bar = [`1.5 0 ${z}`, '0.2 6 0.1'];
  const { x } = await drive({ ...options, world: world(FLOOR, bar) }, { vx: 0.5 }, 4);
  expect(x).toBeCloseTo(stop, 2);
});

test('a lidar sees its robot’s mast, and out of its own housing', async () => {
  const urdf = robot([HULL, MAST, ['0 0 0.2', '0.1 0.1 0.06']].map(box).join(''));
  const seen = await drive({ urdf, world: world(FLOOR, ['2.1 0 1', '0.2 6 2']) }, {}, 0.3);
  expect([seen.ahead, seen.behind]).toEqual([expect.closeTo(2, 3), expect.closeTo(0.1, 3)]);
});

test('a collision mesh counts at its scale', async () => {
  const corners = ['v 400 0 0', 'v -100 100 0', 'v -100 -100 0', 'v 400 0 150'];
  const file = write('obj', [...corners, 'f 1 3 2', 'f 1 2 4', 'f 2 3 4', 'f 3 1 4'].join('\n'));
  const urdf = robot(
    both(`<geometry><mesh filename="${file}" scale=".001 .001 .001"/></geometry>`),
  );
  const { x } = await drive({ urdf, world: world(FLOOR, ['1.1 0 1', '0.2 6 2']) }, { vx: 0.5 }, 2);
  expect(x).toBeCloseTo(0.6, 2);
});

test('a robot turns about its axle, wherever its root is', async () => {
  const { x, y, yaw } = await drive({ urdf: robot(box(HULL), -0.15) }, { wz: 1 }, 2);
  expect(yaw).toBeGreaterThan(1.5);
  expect(x).toBeCloseTo(0.15 * (Math.cos(yaw) - 1), 3);
  expect(y).toBeCloseTo(0.15 * Math.sin(yaw), 3);
});

test.each([-3, -0.2, 0.035, 0.3])('a robot stands on a floor at z = %d', async (floor) => {
  const slab = [`0 0 ${floor - 0.05}`, '12 12 0.1'];
  const kerb = [`1.5 0 ${floor + 0.11}`, '0.2 8 0.22'];
  const { x, z, ahead } = await drive({ world: world(slab, kerb) }, { vx: 0.5 }, 3);
  expect([x, z, ahead]).toEqual([1.2, floor, 0.2].map((one) => expect.closeTo(one, 3)));
});
