// Writers of valid files of any size.
import { encodePng } from '../../src/formats/image/write-png.js';

/** Content by name. The first is the one to open. */
export type Files = Record<string, string | Uint8Array>;

const times = <Item>(count: number, item: (i: number) => Item): Item[] =>
  Array.from({ length: count }, (_, i) => item(i));
const lines = (count: number, line: (i: number) => string): string => times(count, line).join('\n');
const gridPlace = (i: number): number[] => [2 + 2 * (i % 100), 2 + 2 * Math.floor(i / 100)];

/** Rooms of 5 m with ragged walls, as SLAM leaves them. */
export function makeMap(cells: number, format: 'pgm' | 'png'): Files {
  const side = Math.round(Math.sqrt(cells));
  const data = new Uint8Array(side * side).map((_, i) => {
    const thickness = 2 + (Math.imul(i, 0x9e3779b1) >>> 31);
    return (i % side) % 100 < thickness || Math.floor(i / side) % 100 < thickness ? 0 : 254;
  });
  const keys = 'resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65';
  return {
    'map.yaml': `image: map.${format}\n${keys}\nfree_thresh: 0.196\n`,
    [`map.${format}`]:
      format === 'png'
        ? encodePng(side, side, data)
        : Buffer.concat([Buffer.from(`P5 ${side} ${side} 255\n`), data]),
  };
}

interface Terrain {
  readonly points: number[][];
  readonly faces: number[][];
}

export function makeTerrain(triangles: number): Terrain {
  const side = Math.round(Math.sqrt(triangles / 2));
  const points = times((side + 1) ** 2, (i) =>
    [(i % (side + 1)) / 10, Math.floor(i / (side + 1)) / 10, Math.sin(i) / 100].map((value) =>
      Number(value.toFixed(5)),
    ),
  );
  const faces = times(2 * side * side, (i) => {
    const first = (i >> 1) + Math.floor((i >> 1) / side);
    return i % 2
      ? [first, first + 1, first + side + 2]
      : [first, first + side + 2, first + side + 1];
  });
  return { points, faces };
}

const toBuffer = (array: Float32Array | Uint32Array): Buffer => Buffer.from(array.buffer);
const rows = (items: number[][], prefix = ''): string =>
  items.map((item) => prefix + item.join(' ')).join('\n');

function encodeStl({ points, faces }: Terrain): Buffer {
  const bytes = Buffer.alloc(84 + 50 * faces.length);
  bytes.writeUInt32LE(faces.length, 80);
  faces.forEach((face, i) => {
    face.forEach((corner, j) => {
      points[corner].forEach((value, k) => bytes.writeFloatLE(value, 96 + 50 * i + 12 * j + 4 * k));
    });
  });
  return bytes;
}

function encodeTextStl({ points, faces }: Terrain): string {
  const facets = faces.map((face) => {
    const corners = face.map((corner) => points[corner]);
    return `facet normal 0 0 1\nouter loop\n${rows(corners, 'vertex ')}\nendloop\nendfacet`;
  });
  return `solid\n${facets.join('\n')}\nendsolid\n`;
}

function encodePly({ points, faces }: Terrain): string {
  return `ply\nformat ascii 1.0\nelement vertex ${points.length}
property float x\nproperty float y\nproperty float z\nelement face ${faces.length}
property list uchar int vertex_indices\nend_header\n${rows(points)}\n${rows(faces, '3 ')}\n`;
}

function encodeGltf({ points, faces }: Terrain): Files {
  const runs = [toBuffer(new Float32Array(points.flat())), toBuffer(new Uint32Array(faces.flat()))];
  const json = {
    asset: { version: '2.0' },
    nodes: [{ mesh: 0, rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'VEC3', count: points.length },
      { bufferView: 1, componentType: 5125, type: 'SCALAR', count: 3 * faces.length },
    ],
    bufferViews: runs.map(({ length }, buffer) => ({ buffer, byteLength: length })),
    buffers: runs.map(({ length }, i) => ({ uri: `${i}.bin`, byteLength: length })),
  };
  return { 'a.gltf': JSON.stringify(json), '0.bin': runs[0], '1.bin': runs[1] };
}

function encodeCollada({ points, faces }: Terrain): string {
  return `<COLLADA><asset><up_axis>Z_UP</up_axis></asset><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>${rows(points)}</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles><input semantic="VERTEX" source="#v"/><p>${rows(faces)}</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene>
<node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes></COLLADA>`;
}

export const MESH_WRITERS: Record<string, (terrain: Terrain) => Files> = {
  'binary STL': (terrain) => ({ 'a.stl': encodeStl(terrain) }),
  'text STL': (terrain) => ({ 'a.stl': encodeTextStl(terrain) }),
  OBJ: ({ points, faces }) => {
    const fromOne = faces.map((face) => face.map((corner) => corner + 1));
    return { 'a.obj': `${rows(points, 'v ')}\n${rows(fromOne, 'f ')}\n` };
  },
  'text PLY': (terrain) => ({ 'a.ply': encodePly(terrain) }),
  glTF: encodeGltf,
  COLLADA: (terrain) => ({ 'a.dae': encodeCollada(terrain) }),
};

export function makeSdfWorld(models: number): Files {
  const shape = '<geometry><box><size>1 1 1</size></box></geometry>';
  const model = (i: number): string =>
    `<model name="m${i}"><pose>${gridPlace(i).join(' ')} 0.5 0 0 0</pose><link name="l">` +
    `<visual name="v">${shape}</visual><collision name="c">${shape}</collision></link></model>`;
  return { 'a.sdf': `<sdf version="1.9"><world name="w">${lines(models, model)}</world></sdf>` };
}

export function makeCrowdedWorld(obstacles: number): Files {
  const person = (i: number): string => {
    const [x, y] = gridPlace(i);
    const motion = `{ type: waypoints, points: [[${x}, ${y}], [${x + 1}, ${y}]] }`;
    return `  - { name: p${i}, type: person, motion: ${motion} }`;
  };
  return {
    'a.yaml': `rayrover_world: 1\nroom: [500, 500]\nobstacles:\n${lines(obstacles, person)}`,
  };
}

export function makeTimeline(events: number): Files {
  const event = (i: number): string =>
    i % 2
      ? `  - { at: ${i}, delete: crate }`
      : `  - { at: ${i}, spawn: { name: crate, uri: 'box:1,1,1', pose: [2, 0] } }`;
  const head = `rayrover_scenario: 1\nduration: ${events}\nexpect: [no_contact: true]`;
  return { 'a.yaml': `${head}\ntimeline:\n${lines(events, event)}` };
}

export function makeLidar(rays: number): Files {
  return {
    'a.yaml': `rayrover_sensor: 1\nrate: 10\nrange: { min: 0.1, max: 100 }\npattern:
  type: spherical\n  horizontal: { samples: ${Math.round(rays / 128)} }
  vertical: { samples: 128, min_angle: -0.4, max_angle: 0.4 }\n`,
  };
}
