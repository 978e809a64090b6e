import { mergeMeshes } from '../../world/mesh.js';
import { addFace, addRun } from '../../world/polygons.js';
import type { Mesh } from '../../world/scene.js';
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

/** The vertex numbers of each <p>, without the normals and texture places between them. */
function readLists(surface: XmlElement, parts: PartList): number[][] {
  const readOffset = (input?: XmlElement): number => Number(input?.attribute('offset') ?? 0);
  const stride =
    1 + surface.children('input').reduce((most, input) => Math.max(most, readOffset(input)), 0);
  const offset = readOffset(findInput(surface, 'VERTEX'));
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

function readSurface(surface: XmlElement, vertices: Float64Array, parts: PartList): Mesh {
  const lists = readLists(surface, parts);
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
  return parts.checkedMesh(vertices, triangles, surface.location);
}

export function readGeometry(geometry: XmlElement, parts: PartList): Mesh {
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
  return mergeMeshes(surfaces.map((surface) => readSurface(surface, vertices, parts)));
}
