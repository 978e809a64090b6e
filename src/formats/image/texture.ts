import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { errorMessage, InputError, type SourceLocation } from '../../core/errors.js';
import { MEBIBYTE, readUserFile } from '../../core/read-file.js';
import { Texture } from '../../model/appearance.js';
import { decodeColours as decodeJpeg } from './jpeg.js';
import { decodeColours as decodePng } from './png.js';

/** @limit Worlds and meshes: The size of a texture or a material file. */
export const MAX_TEXTURE_BYTES = 64 * MEBIBYTE;

/**
 * @param find Gives its file or its bytes, once a camera sees it.
 * @param at What named it.
 */
export function lazyTexture(
  name: string,
  find: () => string | Buffer | undefined,
  at: SourceLocation,
): Texture {
  return new Texture(() => {
    const refuse = (problem: string, fix: string): InputError =>
      new InputError(`${name} ${problem}, so cameras see a plain colour.`, fix, at);
    const found = find();
    if (!found) throw refuse('was not found', 'Check its path.');
    const options = { kind: 'texture', maxBytes: MAX_TEXTURE_BYTES, namedAt: at };
    const bytes = typeof found === 'string' ? readUserFile(found, options) : found;
    const decode = { 0x89: decodePng, 0xff: decodeJpeg }[bytes[0]];
    if (!decode) throw refuse('is no PNG or JPEG image', 'Convert it to one.');
    try {
      return decode(bytes);
    } catch (error) {
      const why = error instanceof InputError ? error.problem : errorMessage(error);
      throw refuse(`cannot be read (${why})`, 'Save it again, or at a smaller size.');
    }
  });
}

/** A texture that a mesh file names. As in Gazebo, it may also be in its model's materials. */
export function textureBeside(name: string, at: SourceLocation): Texture {
  const path = name.replace(/^file:\/\//, '').replaceAll('\\', '/');
  const folder = dirname(at.file);
  const find = (): string | undefined =>
    [path, unescape(path)]
      .flatMap((one) => [
        resolve(folder, one),
        ...['.', '../materials/textures'].map((near) => join(folder, near, basename(one))),
      ])
      .find((one) => existsSync(one));
  return lazyTexture(name, find, at);
}
