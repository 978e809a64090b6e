// @gltf-transform/core checks no reference, length or count: it reads an accessor past its buffer
// view, takes a missing mesh for none, and distorts a node whose matrix shears.
import { isUtf8 } from 'node:buffer';
import { dirname, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { z } from 'zod';
import { errorMessage, InputError } from '../../core/errors.js';
import { decodeText, readUserFile, requireUtf8 } from '../../core/read-file.js';
import { type SurfaceMaterial, Texture } from '../../model/appearance.js';
import { lazyTexture, textureBeside } from '../image/texture.js';
import { dataView, type Scalar, SCALARS } from './binary.js';
import { type Gltf, gltfSchema } from './gltf-schema.js';
import { damaged, MAX_MESH_BYTES, MAX_VERTICES, refuseOver } from './parts.js';

/** By componentType: the scalar, and the value that means 1 when it is normalised. */
const COMPONENTS: Partial<Record<number, [Scalar, number]>> = {
  5120: [SCALARS.int8, 127],
  5121: [SCALARS.uint8, 255],
  5122: [SCALARS.int16, 32767],
  5123: [SCALARS.uint16, 65535],
  5125: [SCALARS.uint32, 1],
  5126: [SCALARS.float32, 1],
};

interface Run {
  readonly bufferView: number;
  readonly byteOffset: number;
  readonly componentType: number;
  readonly count: number;
  readonly normalized?: boolean;
}

/** The JSON, and the binary chunk if there is one. */
function splitChunks(bytes: Buffer, file: string): Buffer[] {
  if (bytes.toString('latin1', 0, 4) !== 'glTF') return [bytes];
  if (bytes.length < 20 || bytes.readUInt32LE(8) > bytes.length) {
    throw damaged(`The GLB header promises more than the file's ${bytes.length} bytes`, { file });
  }
  const chunks: Buffer[] = [];
  for (let start = 20; chunks.length < 2 && start <= bytes.length;) {
    const end = start + bytes.readUInt32LE(start - 8);
    if (end > bytes.length) throw damaged('A chunk reaches past the end of the file', { file });
    chunks.push(bytes.subarray(start, end));
    start = end + 8;
  }
  return chunks;
}

function parseJson(bytes: Buffer, file: string): Gltf {
  const text = decodeText(bytes).replace(/\0{1,3}$/, '');
  // Exporters write U+FFFD itself into names that they could not decode.
  if (!isUtf8(bytes)) requireUtf8(text, { file });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(`This is not valid JSON: ${errorMessage(error).split('\n')[0]}`, { file });
  }
  const { data, error } = gltfSchema.safeParse(value);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new InputError(
    `This is not valid glTF, at "${z.core.toDotPath(path)}": ${message}.`,
    'Export it again, as glTF 2.0.',
    { file },
  );
}

/** A glTF or GLB file, whose every reference and length is checked before it is followed. */
export class GltfFile {
  readonly json: Gltf;
  readonly #buffers = new Map<number, Buffer>();
  readonly #textures: (Texture | undefined)[] = [];

  constructor(
    bytes: Buffer,
    readonly file: string,
  ) {
    const [json, binary] = splitChunks(bytes, file);
    this.json = parseJson(json, file);
    if (binary && this.json.buffers[0]?.uri === undefined) this.#buffers.set(0, binary);
  }

  item<Key extends 'scenes' | 'nodes' | 'meshes' | 'accessors' | 'bufferViews' | 'buffers'>(
    key: Key,
    index: number,
  ): Gltf[Key][number] {
    if (index < this.json[key].length) return this.json[key][index];
    throw damaged(`${key}[${index}] is used, but is not there`, { file: this.file });
  }

  /** Whether an accessor's data are only there in a compressed form. */
  isCompressed(accessor: number): boolean {
    const { bufferView } = this.item('accessors', accessor);
    if (bufferView === undefined) return false;
    return Object.keys(this.item('bufferViews', bufferView).extensions).some(
      (name) => name.includes('meshopt') && this.json.extensionsRequired.includes(name),
    );
  }

  /** Its colours are linear, and come back as they are displayed. */
  material(index: number): SurfaceMaterial {
    const { materials, textures } = this.json;
    const {
      pbrMetallicRoughness: pbr,
      emissiveFactor,
      emissiveTexture,
    } = materials.at(index) ?? {};
    const display = (linear?: number[]): number[] | undefined =>
      linear?.slice(0, 3).map((value) => Math.max(value, 0) ** (1 / 2.2));
    const source = pbr?.baseColorTexture && textures.at(pbr.baseColorTexture.index)?.source;
    return {
      colour: display(pbr?.baseColorFactor ?? [1, 1, 1]),
      emissive: emissiveTexture ? undefined : display(emissiveFactor),
      texture:
        source === undefined ? undefined : (this.#textures[source] ??= this.#texture(source)),
    };
  }

  #texture(image: number): Texture {
    const at = { file: this.file };
    const { uri, bufferView } = this.json.images.at(image) ?? {};
    if (uri && !uri.startsWith('data:')) return textureBeside(uri, at);
    const find = (): Buffer => {
      if (bufferView === undefined) return this.#loadBuffer(uri);
      const { buffer, byteOffset, byteLength } = this.item('bufferViews', bufferView);
      return this.#buffer(buffer).subarray(byteOffset, byteOffset + byteLength);
    };
    return lazyTexture(`images[${image}]`, find, at);
  }

  /** @param width The numbers in each item. */
  read(index: number, width: number): Float64Array {
    const at = { file: this.file };
    const accessor = this.item('accessors', index);
    const { bufferView, count, sparse, type } = accessor;
    const wanted = width === 1 ? 'SCALAR' : `VEC${width}`;
    if (type !== wanted) throw damaged(`accessors[${index}] must be ${wanted}, but is ${type}`, at);
    if (bufferView === undefined && !sparse) throw damaged(`accessors[${index}] has no data`, at);
    refuseOver(count, MAX_VERTICES, 'corners', at);
    const values =
      bufferView === undefined
        ? new Float64Array(count * width)
        : this.#readRun({ ...accessor, bufferView }, width);
    if (!sparse) return values;
    const changes = this.#readRun({ ...accessor, ...sparse.values, count: sparse.count }, width);
    this.#readRun({ ...sparse.indices, count: sparse.count }, 1).forEach((item, i) => {
      if (!(item >= 0 && item < count))
        throw damaged(`accessors[${index}] has no item ${item}`, at);
      values.set(changes.subarray(i * width, (i + 1) * width), item * width);
    });
    return values;
  }

  #readRun(
    { bufferView, byteOffset, componentType, count, normalized }: Run,
    width: number,
  ): Float64Array {
    const at = { file: this.file };
    const [scalar, one = 1] = COMPONENTS[componentType] ?? [];
    if (!scalar) throw damaged(`${componentType} is no componentType`, at);
    const slice = this.item('bufferViews', bufferView);
    const bytes = this.#buffer(slice.buffer).subarray(
      slice.byteOffset,
      slice.byteOffset + slice.byteLength,
    );
    const stride = Math.max(slice.byteStride ?? 0, width * scalar.bytes);
    if (count > 0 && byteOffset + (count - 1) * stride + width * scalar.bytes > bytes.length) {
      throw damaged(`bufferViews[${bufferView}] is too short for the ${count} items in it`, at);
    }
    const view = dataView(bytes);
    const values = new Float64Array(count * width);
    for (let item = 0, i = 0; item < count; item++) {
      for (let k = 0; k < width; k++) {
        const value = scalar.read(view, byteOffset + item * stride + k * scalar.bytes, true);
        values[i++] = normalized ? Math.max(value / one, -1) : value;
      }
    }
    return values;
  }

  #buffer(index: number): Buffer {
    const buffer = this.#buffers.get(index) ?? this.#loadBuffer(this.item('buffers', index).uri);
    this.#buffers.set(index, buffer);
    return buffer;
  }

  #loadBuffer(uri?: string): Buffer {
    const namedAt = { file: this.file };
    if (uri === undefined) throw damaged('A buffer has no data', namedAt);
    if (uri.startsWith('data:')) return Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
    if (/^(?!file:)\w+:\/\//.test(uri)) {
      throw new InputError(
        `The buffer ${uri} is remote, and rayrover fetches nothing.`,
        'Put it beside this file and name it so, or export a GLB.',
        namedAt,
      );
    }
    const path = unescape(uri.replace(/^file:\/\//, '')).replaceAll('\\', '/');
    return readUserFile(resolve(dirname(this.file), path), {
      kind: 'buffer',
      maxBytes: MAX_MESH_BYTES,
      namedAt,
    });
  }
}
