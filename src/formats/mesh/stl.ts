import { parse } from 'node:path';
import { decodeText, notUtf8, readStart } from '../../core/read-file.js';
import type { Mesh } from '../../model/shapes.js';
import { damaged, type MeshFormat, type PartList, type UpAxis } from './parts.js';
import { dataView } from './binary.js';
import { Words } from './words.js';

const HEADER_BYTES = 84;
/** A normal, three corners, and two spare bytes. */
const FACET_BYTES = 50;

function triangleSoup(vertices: Mesh['vertices'], parts: PartList): Mesh {
  return parts.checkedMesh(
    vertices,
    new Uint32Array(vertices.length / 3).map((_, i) => i),
  );
}

function readBinary(bytes: Buffer, count: number, parts: PartList): void {
  parts.expect(count);
  const view = dataView(bytes);
  const vertices = new Float32Array(9 * count);
  for (let facet = 0; facet < count; facet++) {
    const corners = HEADER_BYTES + facet * FACET_BYTES + 12;
    for (let i = 0; i < 9; i++) vertices[9 * facet + i] = view.getFloat32(corners + 4 * i, true);
  }
  parts.add(parse(parts.file).name, triangleSoup(vertices, parts));
}

function readText(words: Words, parts: PartList): void {
  const refuse = (wanted: string, word: string): Error =>
    damaged(
      `Expected "${wanted}", but ${word ? `found "${word.slice(0, 40)}"` : 'the file ends'}`,
      words.location,
    );
  const expect = (wanted: string, word = words.next()): void => {
    if (word.toLowerCase() !== wanted) throw refuse(wanted, word);
  };
  for (let word = words.next(); word !== ''; word = words.next()) {
    expect('solid', word);
    const given = words.restOfLine();
    if (given.includes('\ufffd')) throw notUtf8(words.location);
    const name = given || parse(parts.file).name;
    const vertices: number[] = [];
    while ((word = words.next().toLowerCase()) === 'facet') {
      // Normals are not used, and some programs write "nan" or nothing for them.
      for (let i = 0; i < 5 && word !== 'outer'; i++) word = words.next().toLowerCase();
      expect('outer', word);
      expect('loop');
      for (let corner = 0; corner < 3; corner++) {
        expect('vertex');
        vertices.push(words.number(), words.number(), words.number());
      }
      expect('endloop');
      expect('endfacet');
    }
    if (word !== 'endsolid' && !(word === 'end' && words.next() === 'solid'))
      throw refuse('endsolid', word);
    words.restOfLine();
    parts.add(name, triangleSoup(Float64Array.from(vertices), parts));
  }
}

/** Binary files may begin with "solid" too, so the size decides first. */
function readStl(bytes: Buffer, parts: PartList): UpAxis {
  const { file } = parts;
  const count = bytes.length < HEADER_BYTES ? NaN : bytes.readUInt32LE(HEADER_BYTES - 4);
  const room = Math.floor((bytes.length - HEADER_BYTES) / FACET_BYTES);
  const start = decodeText(bytes.subarray(0, 1024));
  if (count === room) readBinary(bytes, count, parts);
  else if (!start.includes('\0') && /^\s*solid/i.test(start))
    readText(new Words(decodeText(bytes), file), parts);
  else if (room < 0 || !start.includes('\0'))
    throw damaged('This is no STL file: it is not binary, and does not begin with "solid"', {
      file,
    });
  else
    throw damaged(`The STL header promises ${count} triangles, but the file holds ${room}`, {
      file,
    });
  return 'z';
}

/** A text file of the largest size cannot hold too many triangles. */
function survey(size: number, parts: PartList): void {
  const count = readStart(parts.file, HEADER_BYTES).readUInt32LE(HEADER_BYTES - 4);
  if (count === Math.floor((size - HEADER_BYTES) / FACET_BYTES)) parts.expect(count);
}

export const STL: MeshFormat = { read: readStl, survey };
