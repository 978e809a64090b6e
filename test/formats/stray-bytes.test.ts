// Windows-1252 bytes outside YAML: passed over in comments, and refused in values.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bundle } from '../../src/launcher/compile.js';
import { scratchFolder } from '../support/files.js';
import { badInput, worldOf } from '../support/meshes.js';

const latin1 = (text) => Buffer.from(text, 'latin1');
const refusedAt = (line) => badInput(new RegExp(`:${line}: [^]*save as UTF-8`));

describe.each([
  ['a.obj', (name) => `o ${name}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n`, '# 90°\n'],
  [
    'a.sdf',
    (name) => `<sdf><model name="${name}"><link name="l"><visual name="v">
      <geometry><box/></geometry></visual></link></model></sdf>`,
    '<!-- 90° -->\n',
  ],
])('%s', (file, write, comment) => {
  test('keeps its UTF-8 names beside a stray byte in a comment', async () => {
    const { objects } = await worldOf({
      [file]: Buffer.concat([latin1(comment), Buffer.from(write('Tür'))]),
    });
    expect(objects[0].name).toContain('Tür');
  });

  test('is refused for one in a name', async () => {
    const files = { [file]: latin1(comment + write('Tür')) };
    await expect(worldOf(files)).rejects.toMatchObject(refusedAt(2));
  });
});

test.each([
  ['a.stl', '\nsolid Tür\nendsolid\n'],
  ['a.gltf', '{ "asset": { "version": "2.0" },\n"nodes": [{ "name": "Tür" }] }'],
])('%s is refused for one in a name', async (file, text) => {
  await expect(worldOf({ [file]: latin1(text) })).rejects.toMatchObject(refusedAt(2));
});

test('a launch file may have one in a comment, and not in a string', async () => {
  const compile = (text) => bundle(join(scratchFolder({ 'a.ts': latin1(text) }), 'a.ts'));
  expect((await compile('/** Tür */\nexport default "door";')).code).toContain('door');
  await expect(compile('// Tür\nexport default "Tür";')).rejects.toMatchObject(refusedAt(2));
});
