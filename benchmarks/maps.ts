import { NoiseStream } from '../src/math/noise.js';
import { FREE, OCCUPIED, type OccupancyGrid, UNKNOWN } from '../src/world/grid.js';

/** Draws a map as SLAM leaves one: thin outlines, ragged in stretches, around unknown insides. */
class Survey {
  readonly grid: OccupancyGrid;
  readonly #noise: NoiseStream;
  readonly #raggedness: number;

  /** @param raggedness The share of an outline's length that is ragged. */
  constructor(width: number, height: number, resolution: number, raggedness: number) {
    const cells = new Int8Array(width * height).fill(FREE);
    this.grid = { width, height, resolution, origin: { x: 0, y: 0, yaw: 0 }, cells };
    this.#noise = new NoiseStream(1, `map ${width} x ${height}`);
    this.#raggedness = raggedness;
    this.#outline(3, 3, width - 8, height - 8);
  }

  /** A shelf, a pallet or a pillar. In cells. */
  block(x: number, y: number, width: number, height: number): void {
    for (let row = y; row < y + height; row++) {
      const start = row * this.grid.width + x;
      this.grid.cells.fill(UNKNOWN, start, start + width);
    }
    this.#outline(x, y, width, height);
  }

  /** Legs of chairs and trolleys: lone cells, scattered over an area. */
  clutter(x: number, y: number, width: number, height: number, count: number): void {
    for (let i = 0; i < count; i++) {
      this.#mark(x + this.#noise.uniform() * width, y + this.#noise.uniform() * height);
    }
  }

  #mark(x: number, y: number): void {
    this.grid.cells[Math.floor(y) * this.grid.width + Math.floor(x)] = OCCUPIED;
  }

  #outline(x: number, y: number, width: number, height: number): void {
    for (const side of [y, y + height]) {
      this.#line(width + 2, (along, across) => this.#mark(x + along, side + across));
    }
    for (const side of [x, x + width]) {
      this.#line(height + 2, (along, across) => this.#mark(side + across, y + along));
    }
  }

  #line(length: number, mark: (along: number, across: number) => void): void {
    const noise = this.#noise;
    let ragged = false;
    for (let along = 0; along < length; along++) {
      if (along % 16 === 0) ragged = noise.uniform() < this.#raggedness;
      mark(along, 0);
      if (!ragged || noise.uniform() < 0.5) mark(along, 1);
      if (ragged && noise.uniform() < 0.25) mark(along, -1);
    }
  }
}

/** In cells. */
const DEPOT = { width: 604, height: 307 };

/**
 * 30 x 15 m: an open floor with pillars, and rows of pallets at one end. With `across` or `up`, one
 * hall of that many such floors, with no walls between them.
 */
export function depotMap(across = 1, up = 1): OccupancyGrid {
  const survey = new Survey(across * DEPOT.width, up * DEPOT.height, 0.05, 0.7);
  for (let floor = 0; floor < across * up; floor++) {
    const [left, foot] = [
      (floor % across) * DEPOT.width,
      Math.floor(floor / across) * DEPOT.height,
    ];
    for (const y of [40, 100]) {
      for (let x = 330; x < 560; x += 60) survey.block(left + x, foot + y, 24, 20);
    }
    for (let x = 240; x < 560; x += 50) survey.block(left + x, foot + 260, 24, 18);
    for (const y of [90, 210]) {
      for (let x = 110; x < 560; x += 100) survey.block(left + x, foot + y, 3, 3);
    }
    survey.clutter(left + 280, foot + 150, 280, 80, 40);
  }
  return survey.grid;
}

/** 30 x 50 m: long racks with aisles between them, pillars and low shelves. */
export function warehouseMap(): OccupancyGrid {
  const survey = new Survey(1006, 1674, 0.03, 0.24);
  for (const x of [170, 420, 680]) survey.block(x, 110, 68, 600);
  survey.block(300, 1080, 600, 68);
  survey.block(160, 1390, 600, 68);
  for (const y of [130, 330, 960]) survey.block(860, y, 120, 20);
  for (const x of [150, 270, 390]) survey.block(x, 1500, 20, 120);
  survey.block(120, 950, 22, 400);
  survey.block(420, 760, 120, 20);
  survey.block(500, 1240, 200, 40);
  for (const y of [340, 590, 840, 1040, 1300]) {
    for (const x of [270, 780]) survey.block(x, y, 14, 14);
  }
  survey.clutter(20, 1000, 90, 60, 20);
  survey.clutter(920, 560, 60, 160, 20);
  return survey.grid;
}
