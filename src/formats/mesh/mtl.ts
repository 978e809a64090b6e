import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { SourceLocation } from '../../core/errors.js';
import { decodeText, readUserFile } from '../../core/read-file.js';
import type { Paint, SurfaceMaterial } from '../../model/appearance.js';
import { MAX_TEXTURE_BYTES, textureBeside } from '../image/texture.js';
import { parseColour } from './words.js';

/** The materials of the MTL file that an OBJ file names. Undefined if it is not there. */
export function readMtl(
  name: string,
  at: SourceLocation,
): Map<string, SurfaceMaterial> | undefined {
  const file = resolve(dirname(at.file), name.replaceAll('\\', '/'));
  if (name === '' || !existsSync(file)) return undefined;
  const bytes = readUserFile(file, { kind: 'MTL file', maxBytes: MAX_TEXTURE_BYTES, namedAt: at });
  const blocks = decodeText(bytes).split(/^[ \t]*newmtl[ \t]+/m);
  return new Map(
    blocks.slice(1).map((block) => {
      const read = (key: string): string | undefined =>
        new RegExp(`^[ \\t]*${key}[ \\t]+(.*)`, 'mi').exec(block)?.[1].trim();
      // Options such as "-s 1 1 1" may come before the name.
      const image = read('map_Kd')?.replace(/^(-\w+(\s+([-+.\d]+|on|off))+\s+)+/, '');
      const material = image
        ? { texture: textureBeside(image, { file }) }
        : { colour: parseColour(read('Kd')) };
      return [block.split('\n', 1)[0].trim(), { ...material, emissive: parseColour(read('Ke')) }];
    }),
  );
}

interface GroupPainter {
  /** Call it for each face in turn, with its vertices and those of the triangles made of it. */
  addFace(face: readonly number[], corners: readonly number[]): void;
  finish(): Paint;
}

/** Follows the statements of an OBJ file that say how its faces look. */
export class ObjPainter {
  readonly #known = new Map<string, SurfaceMaterial>();
  /** In the order of first use, after the one that faces have before any is named. */
  readonly #used = new Map([['', 0]]);
  /** Stands for those of a missing MTL file, so that a camera tells of it. */
  #missing: SurfaceMaterial = {};
  #current = 0;
  /** By group: how many faces came before the file said anything of looks. */
  readonly #plain = new Map<string, number>();
  readonly #uvs: number[] = [];
  /** By group: each face's material, and then each of its corners' number in `#uvs`. */
  readonly #faces = new Map<string, number[]>();

  read([keyword, ...words]: string[], at: SourceLocation): void {
    const name = words.join(' ');
    if (keyword === 'vt') {
      this.#uvs.push(Number(words[0]) || 0, 1 - (Number(words[1]) || 0));
    } else if (keyword === 'usemtl') {
      this.#current = this.#used.get(name) ?? this.#used.size;
      this.#used.set(name, this.#current);
    } else {
      const library = readMtl(name, at) ?? words.flatMap((one) => [...(readMtl(one, at) ?? [])]);
      for (const [key, material] of library) this.#known.set(key, material);
      if (this.#known.size === 0) this.#missing = { texture: textureBeside(name, at) };
    }
  }

  addFace(group: string, words: readonly string[]): void {
    if (this.#uvs.length === 0 && this.#current === 0) {
      this.#plain.set(group, (this.#plain.get(group) ?? 0) + 1);
      return;
    }
    const faces = this.#faces.get(group) ?? [];
    if (faces.length === 0) this.#faces.set(group, faces);
    faces.push(this.#current);
    for (let i = 1; i < words.length; i++) {
      const number = parseInt(words[i].split('/')[1], 10);
      faces.push(number < 0 ? this.#uvs.length / 2 + number : number - 1);
    }
  }

  startGroup(group: string): GroupPainter | undefined {
    const given = this.#faces.get(group) ?? [];
    if (given.length === 0) return undefined;
    const [faces, uvs]: number[][] = [[], []];
    const all = [...this.#used.keys()].map((name) => this.#known.get(name) ?? this.#missing);
    let [at, plain] = [0, this.#plain.get(group) ?? 0];
    return {
      addFace: (face, corners) => {
        const isPlain = plain-- > 0;
        for (const [i, vertex] of corners.entries()) {
          const from = 2 * given[at + 1 + face.indexOf(vertex)];
          if (i % 3 === 0) faces.push(isPlain ? 0 : given[at]);
          if (this.#uvs.length > 0) uvs.push(this.#uvs[from] ?? 0, this.#uvs[from + 1] ?? 0);
        }
        if (!isPlain) at += 1 + face.length;
      },
      finish: () => ({
        materials: all,
        faces: Uint32Array.from(faces),
        uvs: uvs.length > 0 ? Float32Array.from(uvs) : undefined,
      }),
    };
  }
}
