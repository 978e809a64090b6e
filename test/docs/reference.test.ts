import { expect, it } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import { startProgram } from '../support/cli.js';

it('the reference and the JSON Schemas are what `npm run docs` writes', async () => {
  const { ended } = startProgram(process.execPath, [packagePath('tools/docs/run.js'), '--check']);
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});
