import { basename } from 'node:path';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { writeOutputs } from '../../core/write-file.js';
import { mapImage, mapYaml } from '../../formats/map/write-map.js';
import type { OccupancyGrid } from '../../world/grid.js';

export interface MapFiles {
  readonly yaml: string;
  readonly image: string;
}

export function planMapFiles(target: string): MapFiles {
  const yaml = resolveUserPath(target);
  const image = yaml.replace(/\.ya?ml$/i, '.pgm');
  if (image === yaml) {
    throw new InputError(
      `--export takes the name of a YAML file, but got "${target}".`,
      'Write, say, --export map.yaml. The image goes beside it as map.pgm.',
    );
  }
  return { yaml, image };
}

export function writeMap(
  grid: OccupancyGrid,
  { yaml, image }: MapFiles,
  force?: boolean,
): Promise<void> {
  return writeOutputs([
    { file: yaml, content: mapYaml(grid, basename(image)), force },
    { file: image, content: mapImage(grid), force },
  ]);
}
