import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import fc from 'fast-check';
import { BoxGeometry, Mesh } from 'three';
import { OBJExporter } from 'three/examples/jsm/exporters/OBJExporter.js';
import { PLYExporter } from 'three/examples/jsm/exporters/PLYExporter.js';
import { STLExporter } from 'three/examples/jsm/exporters/STLExporter.js';
import { describe, expect, test } from 'vitest';
import { loadMesh } from '../../src/formats/mesh/load-mesh.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { countTriangles } from '../../src/world/mesh.js';
import { hasSamples, samplePath, scratchFolder } from '../support/files.js';
import { areaOf, badInput, expectBox, objBox, volumeOf, worldOf } from '../support/meshes.js';

const BOX = [0, 0, 0, 1, 2, 3];
const geometry = new BoxGeometry(1, 2, 3).translate(0.5, 1, 1.5);
const box = new Mesh(geometry);
const ply = (options) => Buffer.from(new PLYExporter().parse(box, undefined, options));

/** The box with y up, written by another library. */
function gltfOf(arrange = (scene, node) => scene.addChild(node)) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const { attributes, index } = geometry.clone().rotateX(-Math.PI / 2);
  const texture = document
    .createTexture()
    .setImage(Uint8Array.of(1, 2, 3))
    .setMimeType('image/png');
  const primitive = document
    .createPrimitive()
    .setAttribute('NORMAL', accessor('VEC3', attributes.normal.array))
    .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
    .setIndices(accessor('SCALAR', index.array))
    .setMaterial(document.createMaterial().setBaseColorTexture(texture));
  arrange(
    document.createScene(),
    document.createNode('crate').setMesh(document.createMesh().addPrimitive(primitive)),
    document,
  );
  return document;
}

async function gltfFiles(change) {
  const { json, resources } = await new NodeIO().writeJSON(gltfOf(), { basename: 'the data' });
  change(json);
  return { 'a.gltf': JSON.stringify(json), 'the data.bin': resources['the data.bin'] };
}

const collada = (
  asset,
  nodes,
  surface = '<polylist count="1"><vcount>4</vcount>',
) => `<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema"><asset>${asset}</asset>
<library_images><image id="wood"><init_from>gone.png</init_from></image></library_images>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array count="12">0 0 0 1 0 0 1 2,0 0 0 2 0</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
${surface}<input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>
<p>9 0 9 1 9 2 9 3</p></${/\w+/.exec(surface)}></mesh></geometry></library_geometries>
<library_nodes><node id="lib"><instance_geometry url="#g"/></node>
<node id="loop"><instance_node url="#loop"/></node></library_nodes>
<library_visual_scenes><visual_scene id="s">${nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>`;
const SHEET = '<node name="sheet"><instance_geometry url="#g"/></node>';

const binaryStl = Buffer.from(new STLExporter().parse(box, { binary: true }).buffer);
const FILES = {
  'text.stl': Buffer.from(new STLExporter().parse(box)),
  'binary.STL': Buffer.concat([Buffer.from('solid'), binaryStl.subarray(5)]),
  'text.ply': ply({}),
  'little.ply': ply({ binary: true, littleEndian: true }),
  'big.ply': ply({ binary: true, littleEndian: false }),
  'a.glb': Buffer.from(await new NodeIO().writeBinary(gltfOf())),
  'a.obj': Buffer.from(`mtllib gone.mtl\n${new OBJExporter().parse(box)}`),
};

describe.each(Object.entries(FILES))('%s', (name, bytes) => {
  test('gives the box that was saved', async () => {
    const mesh = await loadMesh(join(scratchFolder({ [name]: bytes }), name));
    expectBox(mesh, BOX);
    expect([volumeOf(mesh), mesh.triangles.length, mesh.warnings]).toEqual([
      expect.closeTo(6),
      36,
      [],
    ]);
  });

  // An OBJ file does not say how long it is.
  test.skipIf(name === 'a.obj')('is refused when cut short', async () => {
    for (let length = 0; length < bytes.length - 20; length += 37) {
      await expect(worldOf({ [name]: bytes.subarray(0, length) })).rejects.toMatchObject(
        badInput(name),
      );
    }
  });

  test('loads or is refused as bad input, whichever byte is changed', async () => {
    const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), async (at, byte) => {
      const outcome = await worldOf({ [name]: bytes.with(at, byte) }).catch((error) => error);
      if (outcome instanceof Error) expect(outcome.name, outcome.stack).toBe('InputError');
      else
        expect(
          outcome.objects.flatMap(({ vertices }) => [...vertices]).every(Number.isFinite),
        ).toBe(true);
    });
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });
});

test.each(['text.stl', 'text.ply', 'a.obj'])(
  '%s reads the same as Windows saves it',
  async (name) => {
    const text = `\ufeff${FILES[name].toString().replaceAll('\n', '\r\n')}`;
    for (const encoding of ['utf8', 'utf16le']) {
      expectBox((await worldOf({ [name]: Buffer.from(text, encoding) })).objects, BOX);
    }
  },
);

test.each([
  [
    'a.stl',
    Buffer.concat([binaryStl.subarray(0, 80), Buffer.alloc(4, 255), binaryStl.subarray(84)]),
    /promises 4294967295 triangles, but the file holds 12/,
  ],
  [
    'a.ply',
    `${FILES['text.ply']}`.replace('vertex 24', 'vertex 9999999999'),
    /a.ply:\d+: The header promises/,
  ],
  [
    'a.ply',
    `${FILES['text.ply']}`.replace('face 12', 'face 11'),
    /holds more than its header says/,
  ],
  [
    'a.ply',
    'ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n1 2 3\n',
    /point cloud/,
  ],
  ['a.obj', 'v 0 0 0\nv 1 0 0\nf 1 2 3\n', /a.obj:3: This face uses a vertex/],
  ['a.obj', 'v 0 0 0\nv 1 nan 0\n', /a.obj:2: .*"nan"/],
  ['a.dae', collada('', '<node><instance_node url="#loop"/></node>'), /levels of nodes/],
  ['a.dae', collada('', SHEET, '<polylist><vcount>4 4</vcount>'), /a.dae:7: <vcount> promises 8/],
  ['a.dae', collada('', SHEET).slice(0, -30), /not valid XML/],
  ['a.glb', 'version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
  ['a.fbx', 'Kaydara', /does not read .fbx/],
])('refuses a bad %s (%#)', async (name, content, message) => {
  await expect(worldOf({ [name]: content })).rejects.toMatchObject(badInput(message));
});

test('OBJ objects and STL solids become named objects', async () => {
  const text = `${objBox('near', [0, 0, 0], [1, 1, 1])}${objBox('far one', [2, 0, 0], [3, 1, 1])}l 1 2\n`;
  const { objects, warnings } = await worldOf({ 'a.obj': text });
  expect(objects.map(({ name }) => name)).toEqual(['near', 'far one']);
  expectBox(objects[1], [2, 0, 0, 3, 1, 1]);
  expect(warnings).toEqual([expect.stringMatching(/a.obj:31: Lines/)]);
  const solids = await worldOf({
    'a.stl': ['a', 'b'].map((name) => `${FILES['text.stl']}`.replace('exported', name)).join(''),
  });
  expect(solids.objects.map(({ name }) => name)).toEqual(['a', 'b']);
});

describe('glTF', () => {
  test('follows nested and mirroring nodes, and keeps faces outwards', async () => {
    const document = gltfOf((scene, node, maker) => {
      const parent = maker
        .createNode()
        .setTranslation([10, 0, 0])
        .setRotation([0, Math.SQRT1_2, 0, Math.SQRT1_2]);
      scene.addChild(parent.addChild(node.setScale([-2, 1, 1])));
    });
    const { objects } = await worldOf({ 'a.glb': await new NodeIO().writeBinary(document) });
    expectBox(objects, [8, -2, 0, 10, 0, 3]);
    expect([objects[0].name, volumeOf(objects[0])]).toEqual(['crate', expect.closeTo(12)]);
  });

  test('reads a matrix by columns, and a buffer beside the file without the textures', async () => {
    const matrix = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1];
    const { objects } = await worldOf(await gltfFiles((json) => (json.nodes[0].matrix = matrix)));
    expectBox(objects, [0, 0, 5, 4, 2, 8]);
  });

  test('names a Draco mesh that it leaves out', async () => {
    const files = await gltfFiles(({ accessors, meshes, nodes, scenes }) => {
      const POSITION = accessors.push({ componentType: 5126, count: 3, type: 'VEC3' }) - 1;
      meshes.push({
        primitives: [{ attributes: { POSITION }, extensions: { KHR_draco_mesh_compression: {} } }],
      });
      scenes[0].nodes.push(nodes.push({ name: 'statue', mesh: 1 }) - 1);
    });
    await expect(worldOf(files)).rejects.toThrow(/"statue" .* Draco/);
    expect((await worldOf(files, { allowMissing: true })).warnings).toEqual([
      expect.stringMatching(/"statue" .* Draco/),
    ]);
  });

  test.each([
    [(json) => (json.buffers[0].uri = 'https://example.invalid/a.bin'), /fetches nothing/],
    [(json) => json.accessors.forEach((accessor) => (accessor.count = 9e6)), /too short/],
    [(json) => (json.nodes[0].children = [0]), /within itself/],
    [(json) => (json.nodes[0].mesh = 7), /meshes\[7\]/],
  ])('refuses a bad file (%#)', async (change, message) => {
    await expect(worldOf(await gltfFiles(change))).rejects.toMatchObject(badInput(message));
  });
});

describe('COLLADA', () => {
  test.each([
    ['<up_axis>Z_UP</up_axis><unit meter="0.01"/>', [0, 0, 0, 0.01, 0.02, 0]],
    ['<up_axis>Y_UP</up_axis>', [0, 0, 0, 1, 0, 2]],
    ['', [0, 0, 0, 1, 0, 2]],
    ['<up_axis>X_UP</up_axis>', [-2, 0, 0, 0, 0, 1]],
  ])('follows the asset "%s"', async (asset, corners) => {
    expectBox((await worldOf({ 'a.dae': collada(asset, SHEET) })).objects, corners);
  });

  test('applies transforms in order, through instanced nodes', async () => {
    const nodes = `<node><translate>5 0 1</translate><rotate>0 0 2 90</rotate>
      <node><scale>3 -1 1</scale><instance_node url="#lib"/></node></node>`;
    const { objects } = await worldOf({ 'a.dae': collada('<up_axis>Z_UP</up_axis>', nodes) });
    expectBox(objects, [5, 0, 1, 7, 3, 1]);
  });

  test.each(['<polygons>', '<trifans>', '<tristrips>'])('reads %s', async (surface) => {
    const { objects } = await worldOf({ 'a.dae': collada('', SHEET, surface) });
    expect([objects[0].name, areaOf(objects[0])]).toEqual(['sheet', 2]);
  });
});

test.skipIf(!hasSamples).each([
  ['many_objects.dae', 7, 2331, [-11, -11, -0.101, 11, 11, 6.904]],
  ['sphere.ply', 1, 1280, [-1, -1, -1, 1, 1, 1]],
])('%s has its published figures', async (name, parts, triangles, corners) => {
  const { objects, warnings } = await loadWorld(samplePath('worlds', name));
  expect([objects.length, countTriangles(objects), warnings]).toEqual([parts, triangles, []]);
  expectBox(objects, corners, 3);
});
