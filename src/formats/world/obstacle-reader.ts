import { InputError, type SourceLocation } from '../../core/errors.js';
import type { Pose2D, Pose3D } from '../../math/pose.js';
import { translation } from '../../math/transform.js';
import { boxOfMeshes } from '../../world/bounds.js';
import { mergeMeshes, transformMesh } from '../../world/mesh.js';
import { type DoorPlan, placeDoor } from '../../world/motion/door.js';
import { USUAL_GAIT } from '../../world/motion/itinerary.js';
import { findPreset, isPresetName, presetMesh } from '../../world/obstacle-presets.js';
import type { Category, Obstacle } from '../../world/population.js';
import { boxMesh } from '../../world/primitives.js';
import type { Mesh } from '../../model/shapes.js';
import { posed } from '../../world/tilt.js';
import type { MeshFile } from '../mesh/load-mesh.js';
import { PartList } from '../mesh/parts.js';
import type { Projection } from './guided-route.js';
import { type Content, loadContent, withFullPath } from './load-shape.js';
import { makeLoose } from './loose.js';
import { readGait, readMotion } from './motions.js';
import type { DoorEntry, ObstacleEntry } from './population-schema.js';
import type { ShapeEntry } from './shape-schema.js';

const SHAPE_KEYS = [
  'type',
  'size',
  'radius',
  'length',
  'radii',
  'file',
  'scale',
  'up',
  'vertices',
  'faces',
];
/** Metres. */
const [MIN_DOOR, MAX_DOOR] = [0.05, 100];

export function planarPoseFrom([x, y, yaw]: readonly number[]): Pose2D {
  return { x, y, yaw };
}

/** Equal for entries whose upright meshes are. */
export function appearanceKey(entry: ObstacleEntry): string {
  return JSON.stringify([!entry.pose, entry], SHAPE_KEYS);
}

export function usualCategory(type: string, moves: boolean): Category {
  const preset = isPresetName(type) ? findPreset(type) : undefined;
  return preset?.category ?? (moves || preset?.gait ? 'dynamic_object' : 'static_object');
}

/** Whether its shape is made round its centre. */
function isPrimitive(entry: ObstacleEntry): boolean {
  return !isPresetName(entry.type) && entry.type !== 'triangles' && !('file' in entry);
}

function readPose({ at, pose }: ObstacleEntry, usual?: Readonly<Pose2D>): Pose3D {
  const [x = 0, y = 0, z = 0, roll = 0, pitch = 0, yaw = 0] = pose ?? [];
  return { x, y, z, roll, pitch, yaw, ...(!pose && (at ? planarPoseFrom(at) : usual)) };
}

/** What rays hit, as one mesh; or what robots bump into, where rays would hit nothing. */
export function contentMesh(content: Content, at: SourceLocation): Mesh {
  const { objects, solids = [], warnings = [], transform } = content;
  const parts = new PartList(at.file);
  for (const part of objects.length > 0 ? objects : solids) parts.add('it', part, transform, at);
  if (parts.count > 0) return mergeMeshes(parts.objects);
  throw new InputError(
    ['This obstacle has no triangles.', ...warnings].join('\n  '),
    'Give it a shape.',
    at,
  );
}

/** Makes obstacles of entries. Those that look alike share one Mesh. */
export class ObstacleReader {
  /** For routes that are given in latitudes. */
  project: Projection | undefined;
  readonly #meshes = new Map<string, Mesh>();
  readonly #files = new Map<string, MeshFile>();
  /** Holds all the meshes together to the limits, and gathers the remarks on them. */
  readonly parts = new PartList('');

  /** Undefined for one whose whole shape is missing, which `parts` then names. */
  async obstacle(entry: ObstacleEntry, at: SourceLocation): Promise<Obstacle | undefined> {
    const { type, name = type } = entry;
    if (entry.at && entry.pose)
      throw new InputError(`${name} has both "at" and "pose".`, 'Remove one of them.', at);
    if (entry.mass !== undefined && entry.motion)
      throw new InputError(
        `${name} has both "mass" and "motion".`,
        'Remove one: it is either pushed, or moves by itself.',
        at,
      );
    if (entry.mass === undefined && entry.friction !== undefined)
      throw new InputError(
        `${name} has "friction", but no "mass".`,
        'Add a mass, or remove it.',
        at,
      );
    const preset = isPresetName(type) ? findPreset(type) : undefined;
    const gait = readGait(entry, preset?.gait ?? USUAL_GAIT);
    const motion = entry.motion ? readMotion(entry.motion, gait, this.project) : undefined;
    const mesh = isPresetName(type)
      ? presetMesh(type)
      : await this.#shape(entry as ShapeEntry & ObstacleEntry, at);
    if (!mesh) return undefined;
    const isLifted = isPrimitive(entry) && !entry.pose;
    return {
      name,
      category: entry.category ?? usualCategory(type, (motion ?? entry.mass) !== undefined),
      description: entry.description ?? preset?.description,
      tags: entry.tags ?? [],
      ...posed(mesh, readPose(entry, motion?.start)),
      gait: motion?.gait ?? gait,
      motion,
      mechanism: entry.mass === undefined ? undefined : makeLoose(entry, mesh, entry.mass),
      written: {
        entry: await withFullPath(entry, at.file),
        offset: isLifted ? translation(0, 0, boxOfMeshes([mesh]).maxZ / 2) : undefined,
        takesAt: isLifted || !isPrimitive(entry),
      },
    };
  }

  door(entry: DoorEntry, at: SourceLocation): Obstacle {
    const { name, type, from, to, height, thickness, angle } = entry;
    const [east, north] = [to[0] - from[0], to[1] - from[1]];
    const width = +Math.hypot(east, north).toFixed(9);
    if (width < MIN_DOOR || width > MAX_DOOR) {
      throw new InputError(
        `A door must be ${MIN_DOOR} to ${MAX_DOOR} m wide, but ${name} is ${width} m.`,
        'Make "from" and "to" the two sides of the doorway.',
        at,
      );
    }
    if (type === 'slide' && angle !== undefined)
      throw new InputError(`${name} slides, and so has no "angle".`, 'Remove it.', at);
    const door: DoorPlan = {
      shut: { x: from[0], y: from[1], yaw: Math.atan2(north, east) },
      width,
      swing: type === 'swing' ? (angle ?? Math.PI / 2) : 0,
      slide: type === 'slide' ? -width : 0,
      duration: entry.duration,
      startsOpen: entry.open,
      ajar: entry.ajar,
      timer: entry.timer ?? undefined,
      sensor: entry.sensor ?? undefined,
    };
    const key = `door ${width} ${thickness} ${height}`;
    const mesh =
      this.#meshes.get(key) ??
      transformMesh(boxMesh(width, thickness, height), translation(width / 2, 0, height / 2));
    this.#meshes.set(key, mesh);
    return {
      name,
      category: 'dynamic_object',
      description: entry.description ?? `A door that ${type}s.`,
      tags: [...new Set(['door', ...(entry.tags ?? [])])],
      mesh,
      pose: { ...placeDoor(door, entry.ajar ?? Number(entry.open), { ...door.shut }), z: 0 },
      door,
      written: { entry, takesAt: false },
    };
  }

  /** A primitive's origin is beneath it, unless a `pose` places its centre. */
  async #shape(entry: ShapeEntry & ObstacleEntry, at: SourceLocation): Promise<Mesh | undefined> {
    const lifts = isPrimitive(entry) && !entry.pose;
    const key = appearanceKey(entry);
    const known = this.#meshes.get(key);
    if (known) return known;
    const content = await loadContent(entry, at, this.#files);
    this.parts.adopt(content);
    for (const { name, namedAt } of content.actors ?? [])
      this.parts.passOver(`The actor "${name}" is left out of this obstacle.`, namedAt);
    const { objects, solids = [], omissions = [] } = content;
    const lacksAssets = omissions.some(({ kind }) => kind !== 'unsupported_elements');
    if (lacksAssets && objects.length + solids.length === 0) return undefined;
    const own = contentMesh(content, at);
    const mesh = lifts ? transformMesh(own, translation(0, 0, -boxOfMeshes([own]).minZ)) : own;
    this.parts.add(entry.type, mesh, undefined, at);
    this.#meshes.set(key, mesh);
    return mesh;
  }
}
