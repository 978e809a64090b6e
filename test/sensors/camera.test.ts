import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { encodePng } from '../../src/formats/image/write-png.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { MovingObjects } from '../../src/raycast/moving-objects.js';
import { renderImage } from '../../src/sensors/render-image.js';
import { repaint } from '../../src/world/paint.js';
import { boxMesh } from '../../src/world/primitives.js';
import { scratchFolder } from '../support/files.js';

/** Red and green above blue and white, in blocks of 8 x 8. */
const CORNERS = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];
const PNG = encodePng(
  16,
  16,
  Uint8Array.from(
    Array.from({ length: 256 }, (_, i) => CORNERS[2 * (i >> 7) + ((i >> 3) & 1)]).flat(),
  ),
);
const FLAT = { ambient: [1, 1, 1], lights: [] };

async function load(files, name = Object.keys(files)[0]) {
  const folder = scratchFolder(files);
  writeFileSync(join(folder, 'tag.png'), PNG);
  return loadWorld(join(folder, name));
}

const worldFile = (keys) => JSON.stringify({ rayrover_world: 1, floor: false, ...keys });
const facing = (x, y, yaw) => [x, y, 0, 0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2)];

/** Four pixels, which from 2 m away fall on the middles of a 1 m square's quarters. */
async function quarters(scene, pose = facing(-2, 0, 0), options = {}) {
  const size = { width: 2, height: 2, horizontalFov: 2 * Math.atan(0.25) };
  const { rgb } = await renderImage({ ...scene, lighting: FLAT }, pose, { ...size, ...options });
  return [0, 3, 6, 9].map((at) => [...rgb.subarray(at, at + 3)]);
}

async function middle(scene, pose = facing(-2, 0, 0)) {
  const { rgb, labels, depth } = await renderImage(scene, pose, { width: 1, height: 1 });
  return { rgb: [...rgb], label: labels[0], depth: depth[0] };
}

describe('a texture is upright and unmirrored', () => {
  it('on each side of a box, fixed or moving, on any backend', async () => {
    const box = { type: 'box', size: [1, 1, 1], material: { texture: 'tag.png' } };
    const scene = await load({ 'w.yaml': worldFile({ objects: [box] }) });
    const moving = new MovingObjects();
    moving.add(scene.objects[0], facing(10, 0, Math.PI / 2));
    for (const yaw of [0, 1, 2, 3].map((turn) => (turn * Math.PI) / 2)) {
      const [x, y] = [-2.5 * Math.cos(yaw), -2.5 * Math.sin(yaw)];
      expect(await quarters(scene, facing(x, y, yaw))).toEqual(CORNERS);
      expect(await quarters(scene, facing(10 + x, y, yaw), { moving, backend: 'js' })).toEqual(
        CORNERS,
      );
    }
  });

  // Each is a square in the plane x = 0, from its bottom left as seen from -x, counter-clockwise.
  const places = [0, 0.5, -0.5, 0, -0.5, -0.5, 0, -0.5, 0.5, 0, 0.5, 0.5];
  const buffer = Buffer.from(Float32Array.of(...places, 0, 1, 1, 1, 1, 0, 0, 0).buffer);
  const MESHES = {
    'm.obj': `mtllib m.mtl\nv 0 .5 -.5\nv 0 -.5 -.5\nv 0 -.5 .5\nv 0 .5 .5
      vt 1 1\nvt 0 1\nvt 0 0\nvt 1 0\nusemtl tag\nf 1/3 2/4 3/1 4/-3`,
    'm.dae': `<COLLADA><library_images><image id="i"><init_from>tag.png</init_from></image></library_images>
      <library_effects><effect id="e"><profile_COMMON>
      <newparam sid="s"><surface><init_from>i</init_from></surface></newparam>
      <newparam sid="t"><sampler2D><source>s</source></sampler2D></newparam>
      <technique><phong><diffuse><texture texture="t"/></diffuse></phong></technique></profile_COMMON></effect></library_effects>
      <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
      <library_geometries><geometry id="g"><mesh><source id="p"><float_array>${places.join(' ')}</float_array></source>
      <source id="uv"><float_array>1 1 0 1 0 0 1 0</float_array></source>
      <vertices><input semantic="POSITION" source="#p"/></vertices>
      <polylist material="x"><input semantic="VERTEX" offset="0"/><input semantic="TEXCOORD" source="#uv" offset="1"/>
      <vcount>4</vcount><p>0 2 1 3 2 0 3 1</p></polylist></mesh></geometry></library_geometries>
      <library_visual_scenes><visual_scene><node><instance_geometry url="#g"><bind_material><technique_common>
      <instance_material symbol="x" target="#m"/></technique_common></bind_material></instance_geometry></node>
      </visual_scene></library_visual_scenes></COLLADA>`,
    'm.gltf': JSON.stringify({
      asset: { version: '2.0' },
      nodes: [{ mesh: 0 }],
      meshes: [
        { primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 6, material: 0 }] },
      ],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ source: 0 }],
      images: [{ uri: `data:image/png;base64,${PNG.toString('base64')}` }],
      accessors: [
        { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3' },
        { bufferView: 0, byteOffset: 48, componentType: 5126, count: 4, type: 'VEC2' },
      ],
      bufferViews: [{ buffer: 0, byteLength: buffer.length }],
      buffers: [{ uri: `data:;base64,${buffer.toString('base64')}` }],
    }),
  };
  it.each(Object.keys(MESHES))('in %s, and mirrors with its mesh', async (file) => {
    const scaled = (scale) =>
      load({
        'w.yaml': worldFile({ objects: [{ type: 'mesh', file, up: 'z', scale }] }),
        [file]: MESHES[file],
        'm.mtl': 'newmtl other\nKd 0 0 0\n\nnewmtl tag\nKd 0.5 0.5 0.5\nmap_Kd -s 1 1 1 tag.png\n',
      });
    expect(await quarters(await scaled(1))).toEqual(CORNERS);
    expect(await quarters(await scaled([1, -1, 1]))).toEqual([1, 0, 3, 2].map((i) => CORNERS[i]));
  });
});

describe('an SDF world', () => {
  const sheet = (material, more = '') =>
    load({
      'w.sdf': `<sdf><world name="w">${more}<model name="m"><link name="l"><visual name="v">
        <pose>0.01 0 0 0 0 0</pose><geometry><box><size>0.02 1 1</size></box></geometry><material>${material}</material></visual></link>
        <plugin filename="gz-sim-label-system"><label>7</label></plugin></model></world></sdf>`,
      'own.material':
        'material Other\n{\n}\nmaterial Tag\n{ technique { pass {\n texture_unit {\n texture tag.png\n}}}}',
    });

  it('has textures from PBR maps and OGRE scripts, and stock colours', async () => {
    expect(
      await quarters(await sheet('<pbr><metal><albedo_map>tag.png</albedo_map></metal></pbr>')),
    ).toEqual(CORNERS);
    const script = (name) => `<script><uri>file://own.material</uri><name>${name}</name></script>`;
    expect(await quarters(await sheet(script('Tag')))).toEqual(CORNERS);
    expect((await quarters(await sheet(script('Gazebo/Yellow'))))[0]).toEqual([255, 255, 0]);
  });

  it('tells once of a texture that is missing, and draws without it', async () => {
    const scene = await sheet(
      '<diffuse>1 0 0 1</diffuse><pbr><metal><albedo_map>gone.png</albedo_map></metal></pbr>',
    );
    const warnings = [];
    expect((await quarters(scene, undefined, { warn: (text) => warnings.push(text) }))[3]).toEqual([
      255, 0, 0,
    ]);
    expect(warnings).toEqual([expect.stringMatching(/w\.sdf:2: gone\.png was not found/)]);
  });

  it("is lit by Lambert's law", async () => {
    const lit = async (light) =>
      middle(
        await sheet(
          '<diffuse>1 0.5 0 1</diffuse>',
          `<scene><ambient>0.2 0.2 0.2 1</ambient></scene>${light}`,
        ),
      );
    const sun = (direction) =>
      `<light type="directional"><diffuse>0.8 0.8 0.8 1</diffuse><direction>${direction}</direction></light>`;
    const lamp = (
      type,
      direction,
    ) => `<light type="${type}"><pose>-2 0 0 0 0 0</pose><direction>${direction}</direction>
      <attenuation><linear>0</linear><quadratic>1</quadratic></attenuation><spot><outer_angle>1</outer_angle></spot></light>`;
    // 0.2 + 0.8 cos 60°, and 0.2 + 1 / (1 + 2²).
    expect(await lit(sun('1 0 -1.7320508'))).toEqual({
      rgb: [153, expect.closeTo(76.5, -0.1), 0],
      label: 7,
      depth: 2,
    });
    expect((await lit(sun('-1 0 0'))).rgb[0]).toBe(51);
    expect((await lit(lamp('point', '0 0 -1'))).rgb[0]).toBe(102);
    expect((await lit(lamp('spot', '1 0 0'))).rgb[0]).toBe(102);
    expect((await lit(lamp('spot', '1 0 -1'))).rgb[0]).toBe(51);
  });
});

it('numbers walls, objects and nothing in a segmentation image', async () => {
  const box = { ...repaint(boxMesh(1, 1, 1), { colour: [0, 0, 1] }), name: 'box' };
  const scene = { walls: Float64Array.of(-5, -1, -5, 1), wallHeight: 2, objects: [box] };
  const seen = (yaw) => middle(scene, [-2, 0, 0.2, ...facing(0, 0, yaw).slice(3)]);
  expect(await seen(0)).toMatchObject({ label: 257, depth: 1.5 });
  expect(await seen(Math.PI)).toMatchObject({ label: 256, depth: 3 });
  expect(await seen(Math.PI / 2)).toMatchObject({ label: 0, depth: Infinity });
});
