import { NoiseStream } from '../src/math/noise.js';
import { type RayPattern } from '../src/model/ray-pattern.js';
import { sphericalPattern } from '../src/raycast/pattern.js';
import { FREE, OCCUPIED, type OccupancyGrid } from '../src/world/grid.js';
import type { Scene, SceneObject } from '../src/world/scene.js';
import { MeshBuilder } from './mesh-builder.js';
import { drivenPoses, randomPoses } from './poses.js';

export interface WarehousePlan {
  readonly name: string;
  /** Pairs of racks that stand back to back, and bays in each rack. */
  readonly rows: number;
  readonly bays: number;
  /** Pallets board by board, ribbed drums and more cartons, as in a model made for close views. */
  readonly fine: boolean;
}

export interface Warehouse extends Scene {
  readonly name: string;
  readonly objects: readonly SceneObject[];
  readonly triangles: number;
  /** Where a robot may stand. */
  readonly grid: OccupancyGrid;
}

export const WAREHOUSES: readonly WarehousePlan[] = [
  { name: '0.1M', rows: 4, bays: 8, fine: false },
  { name: '1M', rows: 6, bays: 16, fine: true },
];

// Metres.
const SENSOR_HEIGHT = 0.7;
const HALL_HEIGHT = 8.5;
const BAY = 2.8;
const RACK_DEPTH = 1.1;
const AISLE = 3.2;
const ROW_PITCH = AISLE + 2 * RACK_DEPTH + 0.2;
const SHELVES = [0, 1.7, 3.4, 5.1];
/** The open floor between the dock doors and the racks. */
const DOCK = 12;
const CELL = 0.1;

function lidar(rows: number, lowest: number, step: number, count: number): RayPattern {
  const elevations = Array.from({ length: rows }, (_, i) => ((lowest + i * step) * Math.PI) / 180);
  const angles = { angleMin: -Math.PI, angleIncrement: (2 * Math.PI) / count };
  return sphericalPattern({ ...angles, count, elevations, rangeMin: 0.5, rangeMax: 130 });
}

export const LIDARS = [lidar(16, -15, 2, 900), lidar(120, -60, 1, 360)];

const PLAIN_DRUM = [0, 0.88].map((z) => [0.28, z]);
const RIBBED_DRUM = [0, 0.27, 0.3, 0.33, 0.57, 0.6, 0.63, 0.88].map((z, i) => [
  i % 3 === 2 ? 0.29 : 0.28,
  z,
]);
const LAMP = [
  [0.3, 0],
  [0.2, 0.25],
  [0.05, 0.35],
];

/** A pallet of 0.8 by 1.2 m, with drums or cartons on it. */
function load(fine: boolean, x: number, y: number, z: number, noise: NoiseStream): MeshBuilder {
  const mesh = new MeshBuilder();
  const yaw = noise.symmetric(0.04);
  const box = (u: number, v: number, up: number, size: [number, number, number], turn = 0): void =>
    void mesh.box([x + u - v * yaw, y + v + u * yaw, z + up], size, yaw + turn);
  for (const u of [-0.35, 0, 0.35]) {
    box(u, 0, 0, [0.1, 1.2, fine ? 0.022 : 0.122]);
    if (!fine) continue;
    for (const v of [-0.53, 0, 0.53]) box(u, v, 0.022, [0.1, 0.14, 0.078]);
    box(0, u * 1.51, 0.1, [0.8, 0.14, 0.022]);
  }
  if (fine)
    for (let board = -2; board <= 2; board++) box(board * 0.17, 0, 0.122, [0.12, 1.2, 0.022]);
  else box(0, 0, 0.122, [0.8, 1.2, 0.022]);

  if (noise.uniform() < 0.2) {
    for (const v of [-0.3, 0.3]) {
      mesh.lathe([x, y + v, z + 0.144], fine ? RIBBED_DRUM : PLAIN_DRUM, fine ? 32 : 16);
    }
    return mesh;
  }
  const across = fine ? 2 : 1;
  const deep = fine ? 3 : 2;
  const height = 0.25 + 0.15 * noise.uniform();
  const cartons = Math.ceil(across * deep * (1 + 2 * noise.uniform()));
  for (let i = 0; i < cartons; i++) {
    const u = (((i % across) + 0.5) / across - 0.5) * 0.8;
    const v = (((Math.floor(i / across) % deep) + 0.5) / deep - 0.5) * 1.2;
    const up = 0.144 + height * Math.floor(i / across / deep);
    box(u, v, up, [0.75 / across, 1.12 / deep, height], noise.symmetric(0.04));
  }
  return mesh;
}

/** Posts, braces and beams, from x onward. */
function rack(bays: number, x: number, y: number): MeshBuilder {
  const mesh = new MeshBuilder();
  const sides = [y - RACK_DEPTH / 2, y + RACK_DEPTH / 2];
  for (let bay = 0; bay <= bays; bay++, x += BAY) {
    for (let i = 0; i < 6; i++) {
      mesh.bar([x, sides[i % 2], 0.2 + i], [x, sides[1 - (i % 2)], 1.2 + i], 0.03);
    }
    for (const side of sides) {
      mesh.box([x, side, 0], [0.09, 0.07, 6.5]);
      if (bay === bays) continue;
      for (const z of SHELVES.slice(1)) mesh.box([x + BAY / 2, side, z - 0.12], [BAY, 0.05, 0.12]);
    }
  }
  return mesh;
}

/** The floor, walls and roof, with trusses, lamps and sprinkler pipes. */
function hall(length: number, width: number, fine: boolean): MeshBuilder {
  const mesh = new MeshBuilder();
  for (const z of [-0.2, HALL_HEIGHT]) mesh.box([length / 2, width / 2, z], [length, width, 0.2]);
  for (const x of [-0.1, length + 0.1]) mesh.box([x, width / 2, 0], [0.2, width, HALL_HEIGHT]);
  for (const y of [-0.1, width + 0.1]) mesh.box([length / 2, y, 0], [length, 0.2, HALL_HEIGHT]);
  for (let x = 3; x < length; x += 6) {
    for (const y of [0.15, width - 0.15]) mesh.box([x, y, 0], [0.3, 0.3, HALL_HEIGHT]);
    for (const z of [7.4, 8.4]) mesh.bar([x, 0, z], [x, width, z], 0.12);
    for (let y = 0; y + 1 < width; y++) {
      mesh.bar([x, y, 7.4 + (y % 2)], [x, y + 1, 8.4 - (y % 2)], 0.05);
    }
    for (let y = AISLE / 2; y < width; y += ROW_PITCH) mesh.lathe([x, y, 7], LAMP, fine ? 32 : 12);
  }
  for (let y = 2; y < width; y += 3) mesh.bar([0, y, 8.2], [length, y, 8.2], 0.06);
  return mesh;
}

/** A seeded pallet warehouse: a hall with a dock, and racks that are four-fifths full. */
export function warehouse({ name, rows, bays, fine }: WarehousePlan): Warehouse {
  const noise = new NoiseStream(1, 'warehouse');
  const [length, width] = [DOCK + bays * BAY + AISLE, rows * ROW_PITCH + AISLE];
  const size = { width: Math.floor(length / CELL), height: Math.floor(width / CELL) };
  const cells = new Int8Array(size.width * size.height).fill(FREE);
  const objects: SceneObject[] = [];
  const add = (kind: string, builder: MeshBuilder): void =>
    void objects.push({ name: `${kind} ${objects.length}`, ...builder.mesh() });
  /** Keeps the robot's middle 0.3 m from a rectangle. */
  const occupy = (x0: number, y0: number, x1: number, y1: number): void => {
    const cell = (at: number): number => Math.max(0, Math.round(at / CELL));
    const [from, to] = [cell(x0 - 0.3), Math.min(size.width, cell(x1 + 0.3))];
    for (let row = cell(y0 - 0.3); row < cell(y1 + 0.3); row++) {
      cells.fill(OCCUPIED, row * size.width + from, row * size.width + to);
    }
  };

  add('hall', hall(length, width, fine));
  for (const x of [0, length]) occupy(x, 0, x, width);
  for (const y of [0.15, width - 0.15]) occupy(0, y - 0.15, length, y + 0.15);
  for (let i = 0; i < 2 * rows; i++) {
    const y = AISLE + (i >> 1) * ROW_PITCH + RACK_DEPTH / 2 + (i % 2) * (RACK_DEPTH + 0.2);
    add('rack', rack(bays, DOCK, y));
    occupy(DOCK, y - 0.6, DOCK + bays * BAY, y + 0.6);
    for (let slot = 0; slot < 3 * bays; slot++) {
      const x = DOCK + (Math.floor(slot / 3) + 0.5) * BAY + ((slot % 3) - 1) * 0.9;
      for (const z of SHELVES) if (noise.uniform() < 0.8) add('load', load(fine, x, y, z, noise));
    }
  }
  for (let x = 3; x < DOCK - 3; x += 2.5) {
    for (let y = 3; y < width - 3; y += 2.5) {
      if (noise.uniform() > 0.35) continue;
      add('load', load(fine, x, y, 0, noise));
      occupy(x - 0.4, y - 0.6, x + 0.4, y + 0.6);
    }
  }
  return {
    name,
    walls: new Float64Array(),
    wallHeight: HALL_HEIGHT,
    objects,
    triangles: objects.reduce((sum, { triangles }) => sum + triangles.length / 3, 0),
    grid: { ...size, resolution: CELL, origin: { x: 0, y: 0, yaw: 0 }, cells },
  };
}

/** Seeded sensor poses: short drives at 1 m/s and 10 Hz, and places with nothing in common. */
export function courses(
  { grid }: Warehouse,
  scans: number,
): Record<'driven' | 'random', Float64Array[]> {
  return {
    driven: drivenPoses(grid, scans, SENSOR_HEIGHT, Math.max(10, Math.ceil(scans / 10))),
    random: randomPoses(grid, scans, SENSOR_HEIGHT),
  };
}
