import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CloudPacker, loadMesh, loadRangeSensor } from '../src/index.js';
import { scratchFolder } from './support/files.js';

it('names a bad argument', async () => {
  const file = join(scratchFolder({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' }), 'a.obj');
  await expect(loadMesh(file, { up: 'Y' })).rejects.toThrow(/Give x, y or z/);
  await expect(loadMesh(file, { scale: [1, 2] })).rejects.toThrow(/one factor or three/);
  const spec = loadRangeSensor('vlp16');
  expect(() => new CloudPacker({ spec }, 'Ouster')).toThrow(/Did you mean "ouster"/);
});
