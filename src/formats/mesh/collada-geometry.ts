import type { SurfaceMaterial } from '../../model/appearance.js';
import { mergeMeshes, withPaint } from '../../world/mesh.js';
import { addFace, addRun } from '../../world/polygons.js';
import type { Mesh } from '../../model/shapes.js';
import type { XmlElement } from '../xml/xml-file.js';
import { damaged, MAX_VERTICES, type PartList, refuseOver } from './parts.js';
import { notANumber, toNumber, Words } from './words.js';

const SURFACES = ['triangles', 'polylist', 'polygons', 'tristrips', 'trifans'];
/** In one element. A corner may name a position, a normal, a texture place and a colour. */
const MAX_NUMBERS = 4 * MAX_VERTICES;

export function numbersIn(element?: XmlElement): number[] {
  if (!element) return [];
  const words = new Words(element.text, element.file);
  const { location } = element;
  const numbers: number[] = [];
  for (let word = words.next(); word !== ''; word = words.next()) {
    const value = toNumber(word);
    if (!Number.isFinite(value)) throw notANumber(word, location);
    refuseOver(numbers.push(value), MAX_NUMBERS, 'numbers', location);
  }
  return numbers;
}

/** Holds an element to its own "count", if it has one. */
function checkCount(element: XmlElement, found: number): void {
  const count = element.attribute('count');
  if (!count || Number(count) === found) return;
  throw damaged(`<${element.name}> promises ${count} items, but holds ${found}`, element.location);
}

function findInput(element: XmlElement | undefined, semantic: string): XmlElement | undefined {
  return element?.children('input').find((input) => input.attribute('semantic') === semantic);
}

function readPositions(mesh: XmlElement): Float64Array {
  const id = findInput(mesh.child('vertices'), 'POSITION')?.attribute('source')?.replace(/^#/, '');
  const source = mesh.children('source').find((one) => one.attribute('id') === id);
  const array = source?.child('float_array');
  if (!source || !array) throw damaged('This <mesh> has no positions', mesh.location);
  const numbers = numbersIn(array);
  checkCount(array, numbers.length);
  const accessor = source.child('technique_common', 'accessor');
  const stride = Number(accessor?.attribute('stride') ?? 3);
  const offset = Number(accessor?.attribute('offset') ?? 0);
  if (!Number.isInteger(stride + offset) || stride < 3 || offset < 0) {
    throw damaged('Positions need an x, a y and a z each', source.location);
  }
  const count = Math.max(0, Math.floor((numbers.length - offset - 3) / stride) + 1);
  return new Float64Array(3 * count).map(
    (_, i) => numbers[offset + Math.floor(i / 3) * stride + (i % 3)],
  );
}

/** One input's numbers in each <p>, without those of the others between them. */
function readLists(surface: XmlElement, parts: PartList, semantic: string): number[][] {
  const readOffset = (input?: XmlElement): number => Number(input?.attribute('offset') ?? 0);
  const stride =
    1 + surface.children('input').reduce((most, input) => Math.max(most, readOffset(input)), 0);
  const offset = readOffset(findInput(surface, semantic));
  const holed = surface.children('ph');
  if (holed.length > 0)
    parts.warn('Holes in polygons are filled in. Export triangles.', holed[0].location);
  return [surface, ...holed]
    .flatMap((parent) => parent.children('p'))
    .map((list) => {
      const numbers = numbersIn(list);
      if (numbers.length % stride !== 0)
        throw damaged(`<p> must hold ${stride} numbers for each corner`, list.location);
      return numbers.filter((_, i) => i % stride === offset);
    });
}

function triangulate(surface: XmlElement, vertices: Float64Array, lists: number[][]): number[] {
  let triangles: number[] = [];
  if (surface.name === 'triangles') {
    triangles = lists.flat();
    checkCount(surface, triangles.length / 3);
  } else if (surface.name === 'polylist') {
    const [corners, sizes] = [lists.flat(), numbersIn(surface.child('vcount'))];
    checkCount(surface, sizes.length);
    let first = 0;
    for (const size of sizes) addFace(triangles, vertices, corners.slice(first, (first += size)));
    if (first !== corners.length) {
      throw damaged(
        `<vcount> promises ${first} corners, but <p> holds ${corners.length}`,
        surface.location,
      );
    }
  } else {
    for (const list of lists) {
      if (surface.name === 'polygons') addFace(triangles, vertices, list);
      else addRun(triangles, surface.name === 'trifans' ? 'fan' : 'strip', list);
    }
  }
  return triangles;
}

/** u, v for each corner of the triangles that `triangulate` makes of these lists. */
function readUvs(
  mesh: XmlElement,
  surface: XmlElement,
  vertices: Float64Array,
  lists: number[][],
  parts: PartList,
): Float32Array | undefined {
  const own = findInput(surface, 'TEXCOORD');
  const id = (own ?? findInput(mesh.child('vertices'), 'TEXCOORD'))?.attribute('source')?.slice(1);
  const source = id && mesh.children('source').find((one) => one.attribute('id') === id);
  if (!source) return undefined;
  // Some exporters write NaN here, which must not cost the shape.
  const numbers = source.child('float_array')?.text.split(/\s+/).map(Number) ?? [];
  const stride = Number(source.child('technique_common', 'accessor')?.attribute('stride') ?? 2);
  const corners = lists.flat();
  const places = own ? readLists(surface, parts, 'TEXCOORD').flat() : corners;
  // With a vertex for each corner, the same triangles tell which corners they are made of.
  let count = 0;
  const made = triangulate(
    surface,
    new Float64Array(3 * corners.length).map(
      (_, i) => vertices[3 * corners[(i / 3) | 0] + (i % 3)],
    ),
    lists.map((list) => list.map(() => count++)),
  );
  return new Float32Array(2 * made.length).map((_, i) => {
    const value = numbers[stride * places[made[i >> 1]] + (i % 2)] || 0;
    return i % 2 ? 1 - value : value;
  });
}

/** @param findMaterial Takes the name by which a surface knows its material. */
export function readGeometry(
  geometry: XmlElement,
  parts: PartList,
  findMaterial: (symbol: string) => SurfaceMaterial | undefined,
): Mesh {
  const name = geometry.attribute('name') ?? geometry.attribute('id');
  const mesh = geometry.child('mesh');
  const surfaces = mesh?.children().filter((child) => SURFACES.includes(child.name)) ?? [];
  const lines = mesh?.child('lines') ?? mesh?.child('linestrips');
  if (lines)
    parts.warn(`The lines of "${name}" have no surface, and are left out.`, lines.location);
  if (!mesh || surfaces.length === 0) {
    if (!lines)
      parts.warn(`"${name}" has no triangles or polygons, and is left out.`, geometry.location);
    return mergeMeshes([]);
  }
  const vertices = readPositions(mesh);
  return mergeMeshes(
    surfaces.map((surface) => {
      const lists = readLists(surface, parts, 'VERTEX');
      const made = parts.checkedMesh(
        vertices,
        triangulate(surface, vertices, lists),
        surface.location,
      );
      const material = findMaterial(surface.attribute('material') ?? '');
      const uvs =
        material && !material.texture ? undefined : readUvs(mesh, surface, vertices, lists, parts);
      return withPaint(made, (material ?? uvs) && { materials: [material ?? {}], uvs });
    }),
  );
}
