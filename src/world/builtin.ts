import { WALL_HEIGHT } from './scene.js';
import { type WorldModel } from './world.js';

/** The room of the built-in worlds, centred on the origin. Metres. */
export interface RoomOptions {
  /** Along x. */
  readonly width: number;
  /** Along y. */
  readonly height: number;
  /** The free-standing wall of the `wall` world, as x1, y1, x2, y2. */
  readonly obstacle: readonly [number, number, number, number] | null;
}

export const DEFAULT_ROOM: RoomOptions = { width: 10, height: 6, obstacle: [2, -1.5, 2, 1.5] };

const INNER_WALLS = {
  wall: ({ obstacle }: RoomOptions) => obstacle ?? [],
  rooms: () =>
    [
      [-1.5, -3, -1.5, -0.6],
      [-1.5, 0.6, -1.5, 3],
      [1.5, -3, 1.5, 1.8],
      [1.5, 0, 3.8, 0],
    ].flat(),
};

export type BuiltinName = keyof typeof INNER_WALLS;

export const BUILTIN_NAMES = Object.keys(INNER_WALLS) as readonly BuiltinName[];

export function isBuiltinName(name: string): name is BuiltinName {
  return Object.hasOwn(INNER_WALLS, name);
}

export function builtinWorld(name: BuiltinName, room: RoomOptions = DEFAULT_ROOM): WorldModel {
  const x = room.width / 2;
  const y = room.height / 2;
  const outerWalls = [
    [-x, -y, x, -y],
    [x, -y, x, y],
    [x, y, -x, y],
    [-x, y, -x, -y],
  ].flat();
  const bounds = { minX: -x, minY: -y, maxX: x, maxY: y };
  return {
    name,
    walls: Float64Array.of(...outerWalls, ...INNER_WALLS[name](room)),
    wallHeight: WALL_HEIGHT,
    bounds,
    room: bounds,
    entries: { givenWalls: outerWalls.length / 4, floor: true },
    warnings: [],
  };
}
