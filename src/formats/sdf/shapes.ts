import { readStart } from '../../core/read-file.js';
import { boxOfMeshes } from '../../world/bounds.js';
import { mergeMeshes } from '../../world/mesh.js';
import { prismMesh } from '../../world/polygons.js';
import {
  boxMesh,
  capsuleMesh,
  coneMesh,
  cylinderMesh,
  ellipsoidMesh,
  planeMesh,
  ROUND_TRIANGLES,
  sphereMesh,
} from '../../world/primitives.js';
import { terrainMesh } from '../../world/terrain.js';
import {
  compose,
  IDENTITY,
  isSameTransform,
  rotation,
  scaling,
  type Transform,
  translation,
} from '../../math/transform.js';
import type { Mesh } from '../../model/shapes.js';
import type { Solid } from '../../world/scene.js';
import { isImageFile, readImage } from '../image/read-image.js';
import { type MeshFile, readMeshFile } from '../mesh/load-mesh.js';
import { isMeshFile, MESH_FORMATS } from '../mesh/formats.js';
import type { PartList } from '../mesh/parts.js';
import type { XmlElement } from '../xml/xml-file.js';
import { findResource, noteMissing } from './resources.js';
import { warnOfStrays } from './strays.js';

export interface SdfGeometry {
  readonly mesh: Solid;
  readonly transform?: Transform;
  /** The name of a mesh file's part, where the file has several. */
  readonly part?: string;
}

/** A child's numbers, or SDF's defaults for them. */
function readValues(shape: XmlElement, name: string, ...defaults: number[]): number[] {
  return shape.child(name)?.numbers(defaults.length) ?? defaults;
}

function readSizes(shape: XmlElement, name: string, ...defaults: number[]): number[] {
  const sizes = readValues(shape, name, ...defaults);
  if (sizes.every((size) => size >= 0)) return sizes;
  throw (shape.child(name) ?? shape).refuse(
    `must not be negative, but is ${sizes.join(' ')}`,
    'Correct it.',
  );
}

function round(
  build: (radius: number, length: number) => Mesh,
  radius: number,
): (shape: XmlElement) => Mesh {
  return (shape) => build(readSizes(shape, 'radius', radius)[0], readSizes(shape, 'length', 1)[0]);
}

function boxy(
  build: (x: number, y: number, z: number) => Mesh,
  name: string,
): (shape: XmlElement) => Mesh {
  return (shape) => {
    const [x, y, z] = readSizes(shape, name, 1, 1, 1);
    return build(x, y, z);
  };
}

const PRIMITIVES = new Map([
  ['box', boxy(boxMesh, 'size')],
  ['ellipsoid', boxy(ellipsoidMesh, 'radii')],
  ['sphere', round(sphereMesh, 1)],
  ['cylinder', round(cylinderMesh, 1)],
  ['capsule', round(capsuleMesh, 0.5)],
  ['cone', round(coneMesh, 0.5)],
]);

/** The fewest triangles that a <visual> or <collision> makes, found without building it. */
export function leastTriangles(owner: XmlElement): number {
  const name = owner.child('geometry')?.children()[0]?.name ?? '';
  return ROUND_TRIANGLES.get(name) ?? 0;
}

function readPlane(plane: XmlElement, parts: PartList): SdfGeometry {
  // Gazebo's own examples give a third size, which it passes over.
  const [sizeX, sizeY] = plane.child('size')?.numbers(2, 3) ?? [1, 1];
  if (sizeX < 0 || sizeY < 0) throw plane.refuse('must not have a negative size', 'Correct it.');
  const [x, y, z] = readValues(plane, 'normal', 0, 0, 1);
  if (x !== 0 || y !== 0) {
    parts.warn(
      'This plane faces its <normal>, as SDF says, but rmagine in Gazebo Classic would take 0 0 1. Turn it with a <pose>.',
      plane.location,
    );
  }
  const isDown = x === 0 && y === 0 && z < 0;
  const transform = isDown ? rotation(1, 0, 0, 0) : rotation(-y, x, 0, Math.hypot(x, y, z) + z);
  return { mesh: planeMesh(sizeX, sizeY), transform };
}

/** All of a geometry's polylines make one solid, as high as the first. */
function readPolylines(polylines: readonly XmlElement[]): SdfGeometry {
  const outlines = polylines.map((polyline) => {
    const points = polyline.children('point').map((point) => point.numbers(2));
    const corners = points.filter(
      (point, i) => point.join() !== points[(i + 1) % points.length].join(),
    );
    if (corners.length < 3)
      throw polyline.refuse('needs 3 different points or more', 'Add <point>x y</point>.');
    return corners;
  });
  return {
    mesh: { ...prismMesh(outlines, readSizes(polylines[0], 'height', 1)[0]), filled: true },
  };
}

/** Turns <geometry> elements into triangles, and reads each mesh file once. */
export class ShapeReader {
  readonly #meshes = new Map<string, MeshFile>();

  constructor(readonly parts: PartList) {}

  /** @param pose The owner's, in the world. */
  async read(owner: XmlElement, pose: Transform): Promise<SdfGeometry[]> {
    const shapes = owner.child('geometry')?.children() ?? [];
    // Some generators leave an <empty/> before the real shape.
    const shape = shapes.find(({ name }) => name !== 'empty');
    if (shapes.length === 0)
      this.parts.passOver(`This <${owner.name}> has no geometry, and is left out.`, owner.location);
    if (!shape) return [];
    for (const one of shapes) {
      if (one === shape || (one.name === 'polyline' && shape.name === 'polyline'))
        warnOfStrays(one, this.parts);
      else if (one.name !== 'empty')
        this.#leaveOut(`<${one.name}> is left out, as a <geometry> holds one shape.`, one);
    }
    const build = PRIMITIVES.get(shape.name);
    if (build) return [{ mesh: { ...build(shape), filled: true } }];
    if (shape.name === 'plane') return [readPlane(shape, this.parts)];
    if (shape.name === 'polyline')
      return [readPolylines(shapes.filter(({ name }) => name === 'polyline'))];
    if (shape.name === 'mesh') return this.#readMesh(shape);
    if (shape.name === 'heightmap') return this.#readHeightmap(shape, pose);
    return this.#leaveOut(`The shape <${shape.name}> is left out.`, shape);
  }

  #leaveOut(text: string, element: XmlElement): [] {
    this.parts.passOver(text, element.location);
    return [];
  }

  #findFile(shape: XmlElement): string | undefined {
    const uri = shape.child('uri');
    if (!uri?.text) throw shape.refuse('has no <uri>', 'Add one that names its file.');
    const file = findResource(uri.text, shape.file);
    if (!file) noteMissing(uri.text, this.parts, uri.location);
    return file;
  }

  /** Gazebo takes a mesh's axes as they are, whichever the file calls up, and poses allow for that. */
  async #readMesh(shape: XmlElement): Promise<SdfGeometry[]> {
    const file = this.#findFile(shape);
    if (!file) return [];
    if (!isMeshFile(file)) {
      const problem = `${file} is no mesh that rayrover reads`;
      this.parts.lack(
        'unsupported_assets',
        problem,
        `Export it as ${MESH_FORMATS}.`,
        shape.location,
      );
      return [];
    }
    const read = this.#meshes.get(file) ?? (await readMeshFile(file, shape.location));
    this.#meshes.set(file, read);
    this.parts.adopt(read, shape.location);
    const [x, y, z] = readValues(shape, 'scale', 1, 1, 1);
    const transform = scaling(x, y, z);
    const name = shape.child('submesh', 'name')?.text;
    if (!name) {
      return read.objects.map((mesh) => ({
        mesh,
        transform,
        part: read.objects.length > 1 ? mesh.name : undefined,
      }));
    }
    const chosen = read.objects.filter(
      (object) => object.name === name || object.name.split('::').includes(name),
    );
    if (chosen.length === 0) {
      const names = read.objects.slice(0, 10).map((object) => object.name);
      const problem = `The submesh "${name}" is not in ${file}`;
      this.parts.lack(
        'missing_assets',
        problem,
        `Name one of: ${names.join(', ')}.`,
        shape.location,
      );
      return [];
    }
    const { minX, minY, minZ, maxX, maxY, maxZ } = boxOfMeshes(chosen);
    const shift = shape.child('submesh', 'center')?.flag()
      ? translation(-(minX + maxX) / 2, -(minY + maxY) / 2, -(minZ + maxZ) / 2)
      : IDENTITY;
    return [{ mesh: mergeMeshes(chosen), transform: compose(transform, shift) }];
  }

  async #readHeightmap(shape: XmlElement, pose: Transform): Promise<SdfGeometry[]> {
    const file = this.#findFile(shape);
    if (!file) return [];
    if (!isImageFile(file) && !/\.(png|pgm|bmp|jpe?g)$/i.test(file)) {
      const problem = `The heightmap ${file} is no image`;
      this.parts.lack('unsupported_assets', problem, 'Convert it to a PNG image.', shape.location);
      return [];
    }
    // A PNG's header gives its size, and decoding a large one takes seconds.
    const header = readStart(file, 24);
    if (header.length === 24 && header.toString('latin1', 12, 16) === 'IHDR')
      this.parts.expect(
        2 * (header.readUInt32BE(16) - 1) * (header.readUInt32BE(20) - 1),
        shape.location,
      );
    const image = await readImage(file, shape.location);
    if (image.width < 2 || image.height < 2)
      throw shape.refuse('needs an image of 2 x 2 pixels or more', 'Enlarge it.');
    this.parts.expect(2 * (image.width - 1) * (image.height - 1), shape.location);
    if (!isSameTransform(pose, IDENTITY)) {
      this.parts.warn(
        'This heightmap follows its <pose>, as SDF says, but rmagine in Gazebo Classic would place it by <pos> alone. Place it with <pos>, and leave the poses at zero.',
        shape.location,
      );
    }
    if (!image.grey.includes(255) && image.grey.some(Boolean)) {
      this.parts.warn(
        "This heightmap's brightest pixel is at the full height, as in Gazebo, but rmagine in gz-sim would put it lower. Make that pixel white.",
        shape.location,
      );
    }
    const [x, y, z] = readValues(shape, 'pos', 0, 0, 0);
    return [
      {
        mesh: terrainMesh(image, readSizes(shape, 'size', 1, 1, 1)),
        transform: translation(x, y, z),
      },
    ];
  }
}
