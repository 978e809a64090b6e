import { between, block } from '../../core/schema.js';
import { validate } from '../../core/validate.js';
import { type Conditions, mapConditions } from '../../world/conditions.js';
import { parseYaml } from '../yaml/yaml-file.js';

/** Any of the conditions. */
export const conditionsSchema = block(
  mapConditions(({ min, max, usual, about }) =>
    between(min, max).optional().describe(`${about} It begins as ${usual}.`),
  ),
);

/** Of YAML or JSON, such as `{wind_speed: 8}`. */
export function parseConditions(text: string): Partial<Conditions> {
  return validate(parseYaml(text, 'environment'), conditionsSchema);
}
