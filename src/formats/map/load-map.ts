import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import { describeLocation, InputError, type SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { wrapAngle } from '../../math/pose.js';
import { readYamlFile } from '../yaml/yaml-file.js';
import { gridBounds, FREE, type OccupancyGrid } from '../../world/grid.js';
import {
  cellsOfImage,
  type GreyImage,
  occupancyOfGrey,
  type OccupancyRules,
} from '../../world/occupancy.js';
import { traceWalls } from '../../world/trace-walls.js';
import { WALL_HEIGHT } from '../../world/scene.js';
import { type WorldModel } from '../../world/world.js';
import { standInFor } from '../image/find-image.js';
import { isImageFile, readImage } from '../image/read-image.js';
import { mapFileSchema } from './map-schema.js';
import { findOtherCase, validate } from '../../core/validate.js';

/** The grey in which map_saver draws unknown cells. */
const UNKNOWN_GREY = 205;

export interface MapOptions {
  /** Makes unknown cells, and everything off the map, stop rays and robots. */
  readonly unknownIsSolid?: boolean;
  /** The line that named the world, if a file did. */
  readonly namedAt?: SourceLocation;
}

/** Refuses a map's image that was given in place of its YAML file. */
export function refuseImage(file: string): void {
  if (!isImageFile(file)) return;
  const stem = file.replace(/\.\w+$/, '');
  const beside = [`${stem}.yaml`, `${stem}.yml`].find(
    (other) => other !== file && existsSync(other),
  );
  throw new InputError(
    "This is a map's image, which does not say how large its cells are or where it lies.",
    beside
      ? `Name its YAML file instead: ${beside}`
      : 'Name the YAML file whose "image" key points to it. docs/reference/map-file.md has its keys.',
    { file },
  );
}

/** How many pixels were saved as unknown, yet load as free. */
function countFreedUnknowns({ grey, translucent }: GreyImage, rules: OccupancyRules): number {
  if (rules.mode !== 'trinary' || occupancyOfGrey(UNKNOWN_GREY, rules) !== FREE) return 0;
  let count = 0;
  for (let i = 0; i < grey.length; i++) if (grey[i] === UNKNOWN_GREY && !translucent?.[i]) count++;
  return count;
}

/** The map's YAML with the image's true path, if map_server would not find it as it is written. */
export function mendedMapYaml(file: string): string | undefined {
  const map = validate(readYamlFile(file, 'map file'), mapFileSchema);
  const folder = resolve(dirname(file));
  const image = standInFor(map.image, folder) ?? resolveUserPath(map.image, folder);
  if (image === resolve(folder, map.image)) return undefined;
  return stringify({ ...map, image, negate: Number(map.negate) });
}

/** Reads a map_server map, by the rules of map_server 1.3.7 and later. */
export async function loadMap(
  file: string,
  options: MapOptions = {},
): Promise<WorldModel & { readonly grid: OccupancyGrid }> {
  refuseImage(file);
  const yaml = readYamlFile(file, 'map file', options.namedAt);
  const map = validate(yaml, mapFileSchema);
  const folder = resolve(dirname(file));
  const standIn = standInFor(map.image, folder);
  const imageFile = standIn ?? resolveUserPath(map.image, folder);
  const image = await readImage(imageFile, yaml.locate(['image']));
  const rules: OccupancyRules = {
    mode: map.mode,
    negate: map.negate,
    occupiedThreshold: map.occupied_thresh,
    freeThreshold: map.free_thresh,
  };
  const [x, y, yaw] = map.origin;
  const grid: OccupancyGrid = {
    width: image.width,
    height: image.height,
    resolution: map.resolution,
    origin: { x, y, yaw },
    cells: cellsOfImage(image, rules),
    unknownIsSolid: options.unknownIsSolid,
  };
  const walls = traceWalls(grid, { file });

  const warnings: string[] = [];
  const warn = (key: string, text: string): void => {
    warnings.push(`${describeLocation(yaml.locate([key]))}: ${text}`);
  };
  if (standIn) {
    warn(
      'image',
      `${map.image} is not on this machine, so ${standIn} is used. ` +
        `Write "image: ${relative(folder, standIn)}", so that other programs find it too.`,
    );
  }
  const modeKey = findOtherCase('mode', yaml.value);
  if (modeKey) warn(modeKey, `"${modeKey}" has no effect, here or in Nav2. Write "mode".`);
  const freed = countFreedUnknowns(image, rules);
  if (freed > 0) {
    warn(
      'free_thresh',
      `${freed} cells of grey ${UNKNOWN_GREY}, which map_saver writes for unknown, load as free, ` +
        'here and in Nav2. Set free_thresh to 0.196 to keep them unknown.',
    );
  }
  if (wrapAngle(yaw) !== 0) {
    warn(
      'origin',
      `The origin's yaw of ${yaw} rad turns this world, but AMCL and Nav2's static layer ignore ` +
        'it, so scans will not match their map. Set the yaw to 0.',
    );
  }
  if (walls.length === 0) {
    warn('occupied_thresh', 'The map has no walls. Check the thresholds, "negate" and "mode".');
  }
  const entries = { map: resolve(file), givenWalls: walls.length / 4, floor: true };
  return {
    name: file,
    walls,
    wallHeight: WALL_HEIGHT,
    bounds: gridBounds(grid),
    grid,
    entries,
    warnings,
  };
}
