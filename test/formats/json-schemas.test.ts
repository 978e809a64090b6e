import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { mapFileSchema } from '../../src/formats/map/map-schema.js';
import { robotFileSchema } from '../../src/formats/robot/schema.js';
import { sensorFileSchema } from '../../src/formats/sensor/sensor-schema.js';
import { worldFileSchema } from '../../src/formats/world/world-schema.js';
import { packagePath } from '../../src/core/paths.js';
import { scenarioFileSchema } from '../../src/scenario/run/scenario-schema.js';

// After changing a schema: npx vitest run test/config/json-schemas --update
test.each([
  ['map', mapFileSchema],
  ['robot', robotFileSchema],
  ['scenario', scenarioFileSchema],
  ['sensor', sensorFileSchema],
  ['world', worldFileSchema],
])('the JSON Schema of %s files is current', async (name, schema) => {
  const filepath = packagePath('config', 'schemas', `${name}.schema.json`);
  const json = JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }));
  const text = await format(json, { ...(await resolveConfig(filepath)), filepath });
  await expect(text).toMatchFileSnapshot(filepath);
});
