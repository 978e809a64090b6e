// `sim spawn --from FILE`: a YAML or JSON list of things to spawn together.
import { dirname } from 'node:path';
import { z } from 'zod';
import { block, flag, numeric } from '../../core/schema.js';
import { validate } from '../../core/validate.js';
import { InputError } from '../../core/errors.js';
import { readYamlFile } from '../../formats/yaml/yaml-file.js';
import { SpawnError } from '../../ros/run-control/entity-client.js';
import { fromHere } from '../../ros/run-control/requests.js';
import type { Simulation } from '../../api/simulation.js';
import { poseFrom } from './arguments.js';

/** @limit Run control: Entries of a spawn list. */
const MAX_ENTRIES = 10_000;

const POSE = z.union([z.string(), z.array(numeric(z.number())).min(2).max(4).transform(poseFrom)], {
  error: "[x, y], [x, y, yaw], [x, y, yaw, z] or a pose's name",
});

const SPAWN_LIST = z
  .array(
    block({
      uri: z.string().min(1),
      name: z.string().optional(),
      pose: POSE.optional(),
      namespace: z.string().optional(),
      rename: flag.optional(),
    }),
  )
  .min(1)
  .max(MAX_ENTRIES);

/** Reads and checks the file, and returns the function that spawns what it lists. */
export function readSpawnList(
  file: string,
  rename: boolean | undefined,
): (simulation: Simulation) => Promise<string[]> {
  const yaml = readYamlFile(file, 'spawn list');
  const list = validate(yaml, SPAWN_LIST).map((entry) => ({
    ...entry,
    uri: fromHere(entry.uri, dirname(file)),
    rename: entry.rename ?? rename,
  }));
  return (simulation) =>
    simulation.spawn(list).catch((error: unknown) => {
      if (!(error instanceof SpawnError)) throw error;
      const problem = `${error.problem} Nothing was spawned.`;
      throw new InputError(problem, error.fix, yaml.locate([error.index]));
    });
}
