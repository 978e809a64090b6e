// Each stands on its origin, and faces +x.
import { mergeMeshes, transformMesh } from './mesh.js';
import { type Gait, USUAL_GAIT } from './motion/itinerary.js';
import type { Category } from './population.js';
import { boxMesh, coneMesh, cylinderMesh } from './primitives.js';
import { translation } from '../math/transform.js';
import type { Mesh } from '../model/shapes.js';

export interface Preset {
  readonly description: string;
  readonly category?: Category;
  readonly gait?: Gait;
  readonly parts: () => Mesh[];
}

/** By the middle of its underside. */
function block([length, width, height]: number[], x = 0, y = 0, z = 0): Mesh {
  return transformMesh(boxMesh(length, width, height), translation(x, y, z + height / 2));
}

function post(radius: number, height: number, y = 0, z = 0): Mesh {
  return transformMesh(cylinderMesh(radius, height), translation(0, y, z + height / 2));
}

const PRESETS = {
  person: {
    description: 'A person, 1.75 m tall, whom a low lidar sees as two legs.',
    category: 'human',
    gait: { ...USUAL_GAIT, speed: 1.2, turnRate: 4 },
    parts: () => [
      ...[-0.1, 0.1].map((y) => post(0.07, 0.85, y)),
      block([0.24, 0.46, 0.65], 0, 0, 0.85),
      post(0.1, 0.25, 0, 1.5),
    ],
  },
  forklift: {
    description: 'A forklift, 2.8 x 1.1 x 2.1 m, with its forks 5 to 10 cm above the floor.',
    gait: { ...USUAL_GAIT, speed: 1.5, turnRate: 0.8 },
    parts: () => [
      block([1.7, 1.1, 1.1], -0.55),
      block([0.1, 0.9, 2.1], 0.35),
      block([1.3, 1.1, 0.05], -0.35, 0, 2.05),
      ...[-0.5, 0.5].map((y) => block([0.08, 0.08, 0.95], -0.95, y, 1.1)),
      ...[-0.3, 0.3].map((y) => block([1, 0.12, 0.05], 0.9, y, 0.05)),
    ],
  },
  pallet: {
    description: 'An empty pallet, 1.2 x 0.8 x 0.144 m.',
    parts: () => [
      ...[-0.35, 0, 0.35].map((y) => block([1.2, 0.1, 0.1], 0, y)),
      block([1.2, 0.8, 0.044], 0, 0, 0.1),
    ],
  },
  cart: {
    description: 'A closed cart, 0.9 x 0.6 x 1 m.',
    gait: { ...USUAL_GAIT, speed: 0.8 },
    parts: () => [block([0.9, 0.6, 1])],
  },
  traffic_cone: {
    description: 'A traffic cone, 0.36 m across and 0.6 m high.',
    parts: () => [transformMesh(coneMesh(0.18, 0.6), translation(0, 0, 0.3))],
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

const meshes = new Map<PresetName, Mesh>();

export function isPresetName(name: string): name is PresetName {
  return Object.hasOwn(PRESETS, name);
}

export function findPreset(name: PresetName): Preset {
  return PRESETS[name];
}

/** Always the same one. */
export function presetMesh(name: PresetName): Mesh {
  const mesh = meshes.get(name) ?? mergeMeshes(PRESETS[name].parts());
  meshes.set(name, mesh);
  return mesh;
}
