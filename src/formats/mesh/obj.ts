import { parse } from 'node:path';
import { decodeText, MEBIBYTE, requireUtf8 } from '../../core/read-file.js';
import { withPaint } from '../../world/mesh.js';
import { addFace } from '../../world/polygons.js';
import { forEachChunk } from './binary.js';
import { ObjPainter } from './mtl.js';
import {
  damaged,
  MAX_PARTS,
  MAX_VERTICES,
  type MeshFormat,
  type PartList,
  refuseOver,
  type UpAxis,
} from './parts.js';
import { notANumber, toNumber } from './words.js';

/**
 * Reading takes five times a file's size in memory.
 * @limit Worlds and meshes: The size of an OBJ file.
 */
const MAX_BYTES = 128 * MEBIBYTE;
const [LINE_FEED, SPACE, HASH, BACKSLASH, F] = Buffer.from('\n #\\f');
/** Statements that say how things look, or that only serve those in LEFT_OUT. */
const HARMLESS = new Set(
  (
    'vn vp vc s mg usemap maplib bevel c_interp d_interp lod shadow_obj trace_obj ' +
    'ctech stech cstype deg bmat step curv2 parm trim hole scrv sp end con'
  ).split(' '),
);
const LEFT_OUT = new Map([
  ['p', 'Points have no surface, and are left out.'],
  ['l', 'Lines have no surface, and are left out.'],
  ['curv', 'Curves have no surface, and are left out.'],
  ['surf', 'Free-form surfaces are left out. Export them as triangles.'],
]);

/** Each statement's words and line. A backslash continues a line. */
function* readStatements(text: string): Generator<[words: string[], line: number]> {
  let held = '';
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = (text.indexOf('\n', start) + 1 || text.length + 1) - 1;
    const statement = text
      .slice(start, end)
      .replace(/(^|\s)#.*/, '')
      .trim();
    start = end + 1;
    const mayGoOn = start < text.length && (held !== '' || /^[vf]\s/.test(statement));
    if (mayGoOn && statement.endsWith('\\')) {
      held += `${statement.slice(0, -1)} `;
    } else if (held !== '' || statement !== '') {
      yield [(held + statement).trimEnd().split(/\s+/), line];
      held = '';
    }
  }
}

function readObj(bytes: Buffer, parts: PartList): UpAxis {
  const { file } = parts;
  const text = decodeText(bytes);
  if (text.includes('\0')) throw damaged('An OBJ file must be text, but this is binary', { file });
  const vertices: number[] = [];
  /** Faces may come before their vertices. Each is its line, its size, and its corners. */
  const groups = new Map<string, number[]>();
  let [object, name] = ['', parse(file).name];
  const warned = new Set<string>();
  const painter = new ObjPainter();
  let triangleCount = 0;

  for (const [words, line] of readStatements(text)) {
    const [keyword] = words;
    if ((keyword === 'v' || keyword === 'f') && words.length < 4) {
      throw damaged(`"${keyword}" needs 3 numbers, but has ${words.length - 1}`, { file, line });
    }
    if (keyword === 'v') {
      refuseOver(vertices.length / 3 + 1, MAX_VERTICES, 'vertices', { file, line });
      for (let i = 1; i <= 3; i++) {
        const value = toNumber(words[i]);
        if (!Number.isFinite(value)) throw notANumber(words[i], { file, line });
        vertices.push(value);
      }
    } else if (keyword === 'f') {
      parts.expect((triangleCount += words.length - 3), { file, line });
      const faces = groups.get(name) ?? [];
      if (faces.length === 0)
        refuseOver(groups.set(name, faces).size, MAX_PARTS, 'objects', { file, line });
      faces.push(line, words.length - 1);
      painter.addFace(name, words);
      for (let i = 1; i < words.length; i++) {
        const number = /^-?\d+(\/|$)/.test(words[i]) ? parseInt(words[i], 10) : NaN;
        if (Number.isNaN(number)) throw notANumber(words[i], { file, line });
        faces.push(number < 0 ? vertices.length / 3 + number : number - 1);
      }
    } else if (keyword === 'o' || keyword === 'g') {
      const own = requireUtf8(words.slice(1).join(' '), { file, line });
      if (keyword === 'o') object = own;
      name = [...new Set([object, own])].filter(Boolean).join('::') || parse(file).name;
    } else if (keyword === 'vt' || keyword === 'usemtl' || keyword === 'mtllib') {
      painter.read(words, { file, line });
    } else if (!HARMLESS.has(keyword) && !warned.has(keyword) && warned.size < 10) {
      warned.add(keyword);
      const unknown = `"${keyword.slice(0, 40)}" is no OBJ statement, and is left out.`;
      parts.warn(LEFT_OUT.get(keyword) ?? unknown, { file, line });
    }
  }

  const packed = Float64Array.from(vertices);
  const count = packed.length / 3;
  if (groups.size === 0 && count > 0 && warned.size === 0)
    parts.warn(`${count} points without faces are left out.`);
  for (const [group, faces] of groups) {
    const triangles: number[] = [];
    const paint = painter.startGroup(group);
    for (let i = 0; i < faces.length; i += 2 + faces[i + 1]) {
      const face = faces.slice(i + 2, i + 2 + faces[i + 1]);
      if (face.some((corner) => corner < 0 || corner >= count)) {
        throw damaged(`This face uses a vertex that is not among the file's ${count}`, {
          file,
          line: faces[i],
        });
      }
      const first = triangles.length;
      addFace(triangles, packed, face);
      paint?.addFace(face, triangles.slice(first));
    }
    parts.add(group, withPaint(parts.checkedMesh(packed, triangles), paint?.finish()));
  }
  return 'z';
}

/** Counts the corners on the lines that begin with "f". */
function survey(_: number, parts: PartList): void {
  let triangles = 0;
  forEachChunk(parts.file, (chunk) => {
    for (let i = chunk.indexOf('\nf '); i >= 0 && i < chunk.length;) {
      let corners = 0;
      for (i += 3; i < chunk.length && chunk[i] !== LINE_FEED && chunk[i] !== HASH; i++)
        if (chunk[i - 1] <= SPACE && chunk[i] > SPACE && chunk[i] !== BACKSLASH) corners++;
      triangles += Math.max(0, corners - 2);
      // Faces mostly follow each other, and a search for each would take longer.
      if (chunk[i] !== LINE_FEED || chunk[i + 1] !== F || chunk[i + 2] !== SPACE)
        i = chunk.indexOf('\nf ', i);
    }
    parts.expect(triangles);
  });
}

export const OBJ: MeshFormat = { read: readObj, survey, maxBytes: MAX_BYTES };
