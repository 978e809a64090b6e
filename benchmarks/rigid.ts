// Whole simulations on the rigid physics, and how much of their time is MuJoCo's own.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSimulation } from '../src/api/start-simulation.js';
import type { Twist2D } from '../src/math/pose.js';
import { terrainMesh } from '../src/world/terrain.js';
import { formatTable, type Section } from './section.js';

/** Vertices along each side of a 50 m terrain, which gives it a million triangles. */
const SIDE = 709;
const LAP_SECONDS = 10;

interface Case {
  readonly name: string;
  readonly args: Readonly<Record<string, string>>;
  readonly twist: Partial<Twist2D>;
}

/** Rolling ground with slopes of up to 7 degrees, as a binary PLY. */
function writeTerrain(file: string): void {
  const flat = { width: SIDE, height: SIDE, grey: new Uint8Array(SIDE ** 2) };
  const { vertices, triangles } = terrainMesh(flat, [50, 50, 0]);
  for (let at = 0; at < vertices.length; at += 3)
    vertices[at + 2] = 0.25 + 0.1 * (Math.sin(vertices[at]) + Math.cos(0.7 * vertices[at + 1]));
  const faces = Buffer.alloc((13 * triangles.length) / 3, 3);
  triangles.forEach((corner, i) =>
    faces.writeUInt32LE(corner, 13 * Math.floor(i / 3) + 1 + 4 * (i % 3)),
  );
  const header = [
    ...['ply', 'format binary_little_endian 1.0', `element vertex ${SIDE ** 2}`],
    ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
    ...[
      `element face ${triangles.length / 3}`,
      'property list uchar uint vertex_indices',
      'end_header\n',
    ],
  ];
  writeFileSync(
    file,
    Buffer.concat([
      Buffer.from(header.join('\n')),
      Buffer.from(Float32Array.from(vertices).buffer),
      faces,
    ]),
  );
}

/** Adds up the milliseconds spent in a method, until `stop` is called. */
function timeCalls<Name extends string>(
  owner: Record<Name, (given: never) => unknown>,
  name: Name,
): { spent: number; stop(): void } {
  const method = owner[name];
  const watch = { spent: 0, stop: () => void (owner[name] = method) };
  owner[name] = function (this: unknown, given: never): unknown {
    const began = performance.now();
    const result = method.call(this, given);
    watch.spent += performance.now() - began;
    return result;
  };
  return watch;
}

async function measure(
  { name, args, twist }: Case,
  laps: number,
): Promise<Record<'times_real_time' | 'physics_vs_mujoco' | 'metres', number> & { name: string }> {
  const { Compiled } = await import('../src/physics/rigid/mujoco.js');
  const { RigidPhysics } = await import('../src/physics/rigid/rigid.js');
  const sim = await startSimulation({ physics: 'rigid', threads: 0, ...args });
  try {
    await sim.subscribe('scan');
    await sim.drive('robot', twist);
    await sim.runFor(2 * LAP_SECONDS);
    let [quickest, metres] = [Infinity, 0];
    const ratios = [];
    for (let lap = 0; lap < laps; lap++) {
      const from = (await sim.getEntityState('robot')).pose;
      const began = process.cpuUsage();
      await sim.runFor(LAP_SECONDS);
      const { user, system } = process.cpuUsage(began);
      quickest = Math.min(quickest, (user + system) / 1e6);
      const to = (await sim.getEntityState('robot')).pose;
      metres += Math.hypot(to.x - from.x, to.y - from.y);

      const [ours, bare] = [
        timeCalls(RigidPhysics.prototype, 'advance'),
        timeCalls(Compiled.prototype, 'step'),
      ];
      await sim.runFor(LAP_SECONDS).finally(() => [ours, bare].forEach((watch) => watch.stop()));
      ratios.push(ours.spent / bare.spent);
    }
    const median = ratios.sort((a, b) => a - b)[laps >> 1];
    return { name, times_real_time: LAP_SECONDS / quickest, physics_vs_mujoco: median, metres };
  } finally {
    await sim.close();
  }
}

export const rigid: Section = async (options) => {
  const folder = mkdtempSync(join(tmpdir(), 'rayrover-bench-'));
  const terrain = join(folder, 'terrain.ply');
  const cases: Case[] = [
    { name: 'One robot', args: { world: 'wall' }, twist: { vx: 0.4, wz: 0.4 } },
    { name: 'On a million triangles', args: { world: terrain }, twist: { vx: 0.4, wz: 0.1 } },
    { name: 'The hexapod', args: { config_file: 'hexapod' }, twist: { vx: 0.15, wz: 0.15 } },
  ];
  const results = [];
  try {
    writeTerrain(terrain);
    for (const one of cases) {
      options.progress(`rigid physics: ${one.name}`);
      results.push(await measure(one, options.quick ? 5 : 15));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const rows = results.map((one) => [
    one.name,
    one.times_real_time.toFixed(0),
    one.physics_vs_mujoco.toFixed(2),
  ]);
  const table = formatTable(
    [['With a lidar', 'Times real time', 'Physics / MuJoCo alone'], ...rows],
    1,
  );
  return { text: `The rigid physics, on one core.\n\n${table}`, json: { rigid: results } };
};
