import { parse } from 'node:path';
import type { SourceLocation } from '../../core/errors.js';
import { decodeText, readStart } from '../../core/read-file.js';
import { addFace, addRun } from '../../world/polygons.js';
import { dataView, forEachChunk, type Scalar, SCALARS } from './binary.js';
import {
  damaged,
  MAX_TRIANGLES,
  MAX_VERTICES,
  type MeshFormat,
  type PartList,
  refuseOver,
  type UpAxis,
} from './parts.js';
import { Words } from './words.js';

const MAX_HEADER_BYTES = 2 ** 20;
const HEADER_END = /^[ \t]*end_header[ \t]*(\r?\n|\r|$)/m;
const CORNER_LIST = /^vertex_ind/;
/** A count of one byte, and three corners of four. */
const TRIANGLE_BYTES = 13;
const OLD_NAMES = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'float', 'double'];
const TYPES = new Map<string, Scalar>([
  ...Object.entries(SCALARS),
  ...Object.values(SCALARS).map((scalar, i) => [OLD_NAMES[i], scalar] as const),
]);

interface Property {
  readonly name: string;
  readonly type: Scalar;
  /** The type of a list's length. */
  readonly length?: Scalar;
}

interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
  readonly at: SourceLocation;
}

/** The numbers after the header. */
interface Body {
  /** No more numbers than this can fit. */
  readonly room: number;
  read(type: Scalar, isUsed: boolean): number;
  hasMore(): boolean;
  /** Reads an element at once if it is nothing but triangles, as most large scans' faces are. */
  readTriangles?(element: Element): Uint32Array | undefined;
}

function readHeader(header: string, file: string): Element[] {
  const elements: Element[] = [];
  header.split(/\r\n?|\n/).forEach((text, i) => {
    const at = { file, line: i + 1 };
    const [keyword, ...words] = text.trim().split(/\s+/);
    const refuse = (): Error => damaged(`The header line "${text.slice(0, 60)}" is not valid`, at);
    if (keyword === 'element') {
      if (!/^\d+$/.test(words[1] ?? '')) throw refuse();
      elements.push({ name: words[0], count: Number(words[1]), properties: [], at });
    } else if (keyword === 'property') {
      const isList = words[0] === 'list';
      const [length, type] = isList
        ? [TYPES.get(words[1]), TYPES.get(words[2])]
        : [undefined, TYPES.get(words[0])];
      if (!type || (isList && !length) || elements.length === 0) throw refuse();
      elements[elements.length - 1].properties.push({ name: words[isList ? 3 : 1], type, length });
    }
  });
  return elements;
}

function textBody(text: string, file: string): Body {
  const end = HEADER_END.exec(text);
  const words = new Words(text, file, end ? end.index + end[0].length : text.length);
  return {
    room: text.length / 2,
    read: (_, isUsed) => words.number(!isUsed),
    hasMore: () => words.next() !== '',
  };
}

function binaryBody(bytes: Buffer, littleEndian: boolean, file: string): Body {
  const view = dataView(bytes);
  let offset = 0;
  return {
    room: bytes.length,
    read(type) {
      offset += type.bytes;
      if (offset > bytes.length)
        throw damaged('The file ends before all that its header promises', { file });
      return type.read(view, offset - type.bytes, littleEndian);
    },
    readTriangles({ count, properties }) {
      const [{ name, type, length }] = properties;
      const plain =
        properties.length === 1 &&
        CORNER_LIST.test(name) &&
        length?.bytes === 1 &&
        (type === SCALARS.int32 || type === SCALARS.uint32);
      if (!plain || offset + TRIANGLE_BYTES * count > bytes.length) return undefined;
      const triangles = new Uint32Array(3 * count);
      for (let face = 0, at = offset; face < count; face++, at += TRIANGLE_BYTES) {
        const a = view.getInt32(at + 1, littleEndian);
        const b = view.getInt32(at + 5, littleEndian);
        const c = view.getInt32(at + 9, littleEndian);
        if (bytes[at] !== 3 || (a | b | c) < 0) return undefined;
        triangles[3 * face] = a;
        triangles[3 * face + 1] = b;
        triangles[3 * face + 2] = c;
      }
      offset += TRIANGLE_BYTES * count;
      return triangles;
    },
    hasMore: () => bytes.subarray(offset).some((byte) => byte !== 0 && byte !== 10 && byte !== 13),
  };
}

/** Hands over the named properties of each item, with a list's values one after another. */
function readItems(
  { count, properties }: Element,
  body: Body,
  names: readonly string[],
  visit: (value: number, slot: number, item: number) => void,
): void {
  const slots = properties.map(({ name }) => names.indexOf(name));
  for (let item = 0; item < count && slots.length > 0; item++) {
    for (let i = 0; i < slots.length; i++) {
      const { type, length } = properties[i];
      const values = length ? body.read(length, true) : 1;
      for (let k = 0; k < values; k++) {
        const value = body.read(type, slots[i] >= 0);
        if (slots[i] >= 0) visit(value, slots[i], item);
      }
    }
  }
}

function readVertices(element: Element, body: Body): Float64Array {
  const axes = ['x', 'y', 'z'];
  if (!axes.every((axis) => element.properties.some(({ name }) => name === axis))) {
    throw damaged('The vertices lack x, y or z', element.at);
  }
  refuseOver(element.count, MAX_VERTICES, 'vertices', element.at);
  const vertices = new Float64Array(3 * element.count);
  readItems(element, body, axes, (value, axis, vertex) => (vertices[3 * vertex + axis] = value));
  return vertices;
}

/** The corners of all faces or strips, with NaN after each. */
function readCorners(element: Element, body: Body): number[] {
  const list = element.properties.find(({ name, length }) => length && CORNER_LIST.test(name));
  if (!list && element.count > 0) throw damaged('The faces lack vertex_indices', element.at);
  const corners: number[] = [];
  let last = 0;
  readItems(element, body, list ? [list.name] : [], (corner, _, face) => {
    if (face !== last) corners.push(NaN);
    corners.push(corner === -1 && element.name === 'tristrips' ? NaN : corner);
    last = face;
    // No triangle takes more than its three corners and a NaN.
    refuseOver(corners.length / 4, MAX_TRIANGLES, 'triangles', element.at);
  });
  corners.push(NaN);
  return corners;
}

function readPly(bytes: Buffer, parts: PartList): UpAxis {
  const { file } = parts;
  const head = bytes.subarray(0, MAX_HEADER_BYTES);
  const binary = /^\s*format\s+binary_(little|big)_endian/m.exec(head.toString('latin1'));
  const text = binary ? head.toString('latin1') : decodeText(bytes);
  const end = HEADER_END.exec(text);
  if (!end || !/^\s*ply\s/i.test(text) || (!binary && !/^\s*format\s+ascii/m.test(text))) {
    throw damaged('A PLY header has the lines "ply", "format" and "end_header", and this has not', {
      file,
    });
  }
  const body = binary
    ? binaryBody(bytes.subarray(end.index + end[0].length), binary[1] === 'little', file)
    : textBody(text, file);

  let vertices: Float64Array = new Float64Array();
  const runs = new Map<Element, number[]>();
  const elements = readHeader(text.slice(0, end.index), file);
  const surfaces = elements.filter(({ name }) => name === 'face' || name === 'tristrips');
  let plainTriangles: Uint32Array | undefined;
  for (const element of elements) {
    const { name, count, properties, at } = element;
    if (count * properties.length > body.room) {
      throw damaged(
        `The header promises ${count} of "${name}", which is more than the file holds`,
        at,
      );
    }
    if (name === 'face') parts.expect(count, at);
    if (name === 'edge' && count > 0) parts.warn('Edges have no surface, and are left out.', at);
    if (name === 'face' && surfaces.length === 1 && properties.length > 0) {
      plainTriangles = body.readTriangles?.(element);
      if (plainTriangles) continue;
    }
    if (name === 'vertex') vertices = readVertices(element, body);
    else if (surfaces.includes(element)) runs.set(element, readCorners(element, body));
    else readItems(element, body, [], () => {});
  }
  if (body.hasMore()) throw damaged('The file holds more than its header says', { file });

  const triangles: number[] = [];
  for (const [{ name, at }, corners] of runs) {
    let hasLines = false;
    for (let first = 0, i = 0; i < corners.length; i++) {
      if (!Number.isNaN(corners[i])) continue;
      hasLines ||= i > first && i < first + 3;
      parts.expect(triangles.length / 3 + i - first - 2, at);
      if (name === 'face') addFace(triangles, vertices, corners.slice(first, i));
      else addRun(triangles, 'strip', corners.slice(first, i));
      first = i + 1;
    }
    if (hasLines) parts.warn('Faces with fewer than 3 corners are left out.', at);
  }
  if ((plainTriangles ?? triangles).length === 0 && vertices.length > 0) {
    parts.warn(
      `This point cloud of ${vertices.length / 3} points has no surface, and is left out. Make a mesh of it first.`,
    );
  }
  parts.add(parse(file).name, parts.checkedMesh(vertices, plainTriangles ?? triangles));
  return 'z';
}

function countWords(file: string): number {
  let [words, previous] = [0, 0];
  forEachChunk(file, (chunk) => {
    let [found, before] = [0, previous];
    for (let i = 0; i < chunk.length; before = chunk[i++])
      if (before <= 0x20 && chunk[i] > 0x20) found++;
    [words, previous] = [words + found, before];
  });
  return words;
}

/** Where the faces' corners are the only list, they are what the body holds besides the rest. */
function survey(size: number, parts: PartList): void {
  const head = readStart(parts.file, MAX_HEADER_BYTES).toString('latin1');
  const end = HEADER_END.exec(head);
  if (!end) return;
  const header = head.slice(0, end.index + end[0].length);
  const elements = readHeader(header, parts.file).filter(({ count }) => count <= size);
  const [vertices, faces] = ['vertex', 'face'].map((name) =>
    elements.find((one) => one.name === name),
  );
  if (vertices) refuseOver(vertices.count, MAX_VERTICES, 'vertices', vertices.at);
  if (!faces) return;
  parts.expect(faces.count, faces.at);
  const lists = elements.flatMap(({ properties }) => properties.filter(({ length }) => length));
  if (lists.length !== 1 || !faces.properties.includes(lists[0])) return;
  const isText = /^\s*format\s+ascii/m.test(header);
  const width = (type: Scalar): number => (isText ? 1 : type.bytes);
  let left = isText
    ? countWords(parts.file) - header.trim().split(/\s+/).length
    : size - header.length;
  for (const { count, properties } of elements)
    for (const { type, length } of properties) left -= count * width(length ?? type);
  parts.expect(Math.floor(left / width(lists[0].type)) - 2 * faces.count, faces.at);
}

export const PLY: MeshFormat = { read: readPly, survey };
