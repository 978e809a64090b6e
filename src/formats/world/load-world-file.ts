import { existsSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { nearestName } from '../../core/suggest.js';
import { validate, type YamlFile } from '../../core/validate.js';
import { compose, IDENTITY, poseTransform } from '../../math/transform.js';
import { placeLight } from '../../model/appearance.js';
import { boundsOfWalls, boxOfMeshes, joinBounds } from '../../world/bounds.js';
import { BUILTIN_NAMES, builtinWorld, isBuiltinName } from '../../world/builtin.js';
import { floorUnder } from '../../world/floor.js';
import { surveyPlacement } from '../../world/misplacement.js';
import { routeWarnings } from '../../world/motion/route-check.js';
import { joinWalls } from '../../world/obstacles.js';
import type { Obstacle, Population } from '../../world/population.js';
import { type Scene, type Solid, WALL_HEIGHT } from '../../world/scene.js';
import type { WorldModel } from '../../world/world.js';
import { loadMap } from '../map/load-map.js';
import type { MeshFile } from '../mesh/load-mesh.js';
import { PartList } from '../mesh/parts.js';
import { readLightingKeys } from './appearance-schema.js';
import type { WorldOptions } from './find-world.js';
import { loadPopulation, makeChargers } from './load-population.js';
import { type Content, loadContent, withFullPath } from './load-shape.js';
import { worldFileSchema, type WorldObject } from './world-schema.js';

/** What the SDF worlds among the objects say of the whole. */
type Setting = Pick<Scene, 'lighting' | 'origin'>;

async function readObjects(
  yaml: YamlFile,
  entries: readonly WorldObject[],
  { robots, obstacles, docks, poses }: Population,
): Promise<
  Required<Omit<Content, 'transform' | 'actors' | 'loose' | keyof Setting>> & {
    /** Each waits for the height of the floor. */
    actors: ((floor?: number) => Obstacle)[];
    loose: Obstacle[];
    setting: Setting;
  }
> {
  const names = new Set([...robots, ...obstacles, ...docks, ...poses].map(({ name }) => name));
  const actors: ((floor?: number) => Obstacle)[] = [];
  const loose: Obstacle[] = [];
  const [visuals, solids] = [new PartList(yaml.file), new PartList(yaml.file)];
  const meshes = new Map<string, MeshFile>();
  let setting: Setting = {};
  for (const [i, entry] of entries.entries()) {
    const at = yaml.locate(['objects', i]);
    const content = await loadContent(entry, at, meshes);
    const transform = compose(poseTransform(entry.pose), content.transform ?? IDENTITY);
    if (entry.type === 'sdf' && entry.actors !== false) {
      const { actorObstacle } = await import('../sdf/actor.js');
      for (const actor of content.actors ?? [])
        actors.push((floor) => actorObstacle(actor, names, floor, transform));
    }
    const isKept = ({ isLoose }: Solid): boolean =>
      !isLoose || entry.type !== 'sdf' || entry.loose !== false;
    if (entry.type === 'sdf' && entry.loose !== false) {
      const { looseObstacle } = await import('../sdf/loose-model.js');
      for (const model of content.loose ?? []) loose.push(looseObstacle(model, names, transform));
    }
    const stem = 'file' in entry ? parse(entry.file).name : entry.type;
    const prefix = entry.name ?? stem;
    for (const object of content.objects.filter(isKept)) {
      visuals.add(
        content.objects.length > 1 ? `${prefix}::${object.name}` : prefix,
        object,
        transform,
        at,
      );
    }
    for (const solid of (content.solids ?? content.objects).filter(isKept))
      solids.add(prefix, solid, transform, at);
    const { lighting, origin } = content;
    const lights = lighting?.lights?.map((light) => placeLight(light, transform));
    setting = {
      lighting: setting.lighting ?? (lighting && { ...lighting, lights }),
      origin: setting.origin ?? origin,
    };
    visuals.adopt(content, content.objects.length > 0 ? at : undefined);
  }
  return {
    objects: visuals.objects,
    solids: solids.objects,
    actors,
    loose,
    setting,
    ...visuals.remarks,
  };
}

async function loadBase(map: string, from: string, options: WorldOptions): Promise<WorldModel> {
  if (isBuiltinName(map)) return builtinWorld(map, options.room);
  const file = resolveUserPath(map, dirname(from));
  const nearest = existsSync(file) ? undefined : nearestName(map, BUILTIN_NAMES);
  if (!nearest) return loadMap(file, options);
  throw new InputError(
    `There is no map called "${map}".`,
    `Did you mean "${nearest}"?`,
    options.namedAt,
  );
}

/** Reads one of our own world files. */
export async function loadWorldFile(
  yaml: YamlFile,
  options: WorldOptions = {},
): Promise<WorldModel> {
  const { file } = yaml;
  const { map, room, floor, start, sea, ...keys } = validate(yaml, worldFileSchema);
  if (map && room) {
    throw new InputError(
      'There is both a "map" and a "room".',
      'Remove one of them.',
      yaml.locate(['room']),
    );
  }
  const unknownIsSolid = keys.unknown_is_solid || options.unknownIsSolid;
  const base = map
    ? await loadBase(map, file, { ...options, unknownIsSolid, namedAt: yaml.locate(['map']) })
    : room && builtinWorld('wall', { width: room[0], height: room[1], obstacle: null });
  const { population, ...ofObstacles } = await loadPopulation(yaml, keys);
  const { objects, solids, actors, loose, setting, warnings, omissions } = await readObjects(
    yaml,
    [...(keys.objects ?? []), ...makeChargers(keys.docks ?? [])],
    population,
  );
  // A saved scene lists the actors among its obstacles.
  const fixed = (keys.objects ?? []).map((entry) =>
    entry.type === 'sdf' && actors.length > 0 ? { ...entry, actors: false } : entry,
  );
  const walls = joinWalls(base?.walls ?? new Float64Array(), keys.walls?.flat() ?? []);
  // Where there are walls or a floor, objects may be furniture at any height.
  const expectsFloor = walls.length === 0 && !floor;
  const { all, floor: level, doubts } = surveyPlacement(objects, solids, { expectsFloor });
  const box = boxOfMeshes(all);
  const bounds = [
    ...(base ? [base.bounds] : []),
    ...(walls.length > 0 || box.minX > box.maxX ? [boundsOfWalls(walls)] : []),
  ].reduce(joinBounds, box);
  const ground = floor ? [floorUnder(bounds, sea?.depth)] : [];
  const world = {
    ...base,
    name: file,
    walls,
    wallHeight: keys.wall_height ?? WALL_HEIGHT,
    floor: level,
    bounds,
    objects: [...ground, ...objects],
    collisions: keys.objects?.some(({ type }) => type === 'sdf')
      ? [...ground, ...solids]
      : undefined,
    lighting: keys.lighting ? readLightingKeys(keys.lighting) : setting.lighting,
    origin: keys.origin ?? setting.origin,
    solids,
    loose,
    start: start ? { x: start[0], y: start[1], yaw: start[2] } : undefined,
    ...(sea && {
      sea: { depth: sea.depth, start: { x: sea.start[0], y: sea.start[1], yaw: sea.start[2] } },
    }),
    conditions: keys.environment,
    population: {
      ...population,
      obstacles: [...population.obstacles, ...actors.map((place) => place(level))],
    },
    entries: {
      givenWalls: 0,
      ...base?.entries,
      floor,
      objects: await Promise.all(fixed.map((entry) => withFullPath(entry, file))),
      docks: keys.docks ?? [],
      setting: { lighting: keys.lighting ?? undefined, origin: keys.origin ?? undefined },
    },
    omissions: [...omissions, ...ofObstacles.omissions],
    warnings: [
      ...(base?.warnings ?? []),
      ...warnings,
      ...ofObstacles.warnings,
      // In a sea, things rightly lie below z = 0.
      ...(sea ? [] : doubts).map((text) => `${file}: ${text}`),
    ],
  };
  return { ...world, warnings: [...world.warnings, ...routeWarnings(world)] };
}
