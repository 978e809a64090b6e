import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { decodeText, readStart } from '../../core/read-file.js';
import { ResourceError } from '../world/resource-error.js';
import type { MeshFormat } from './parts.js';

const loadGltf = async (): Promise<MeshFormat> => (await import('./gltf.js')).GLTF;

/** By file extension. A reader is only loaded when a file needs it. */
const READERS: Partial<Record<string, () => Promise<MeshFormat>>> = {
  '.stl': async () => (await import('./stl.js')).STL,
  '.obj': async () => (await import('./obj.js')).OBJ,
  '.ply': async () => (await import('./ply.js')).PLY,
  '.dae': async () => (await import('./collada.js')).COLLADA,
  '.gltf': loadGltf,
  '.glb': loadGltf,
};

/** Formats that are worth naming, so that they are not taken for broken YAML. */
const OTHER_3D_FORMATS =
  /\.(fbx|blend|3ds|3mf|usd[acz]?|step|stp|iges|igs|skp|wrl|x3d|off|pcd|la[sz]|e57|mjcf|wbt)$/i;

export const MESH_FORMATS = 'STL, OBJ, PLY, glTF, GLB or COLLADA';

export function readerFor(file: string): (() => Promise<MeshFormat>) | undefined {
  return READERS[extname(file).toLowerCase()];
}

export function isMeshFile(file: string): boolean {
  return readerFor(file) !== undefined;
}

export function isModelFolder(path: string): boolean {
  return ['model.config', 'model.sdf'].some((name) => existsSync(join(path, name)));
}

/** Whether a path is named as SDF files are, holds XML, or is a Gazebo model's folder. */
export function isSdfFile(path: string): boolean {
  return (
    /\.(sdf|world|xacro)(\s+[\w-]+:=.*)?$/i.test(path) ||
    isModelFolder(path) ||
    /^\s*<(?!<)/.test(decodeText(readStart(path, 256)))
  );
}

export function refuseOtherFormat(file: string): void {
  if (!OTHER_3D_FORMATS.test(file)) return;
  throw new ResourceError(
    'unsupported_format',
    `rayrover does not read ${extname(file)} files.`,
    `Export a mesh as ${MESH_FORMATS}.`,
    { file },
  );
}
