// Turns the shapes of a robot's links into triangles: what it collides with, and what rays hit.
import { extname } from 'node:path';
import { asWarning, InputError } from '../../core/errors.js';
import { compose, scaling, translation } from '../../math/transform.js';
import { type Link, linkInRoot, type LinkShape } from '../../model/links.js';
import type { LinkMeshes, RobotModel, Structure } from '../../model/robot.js';
import { findLayers } from '../../world/body-layers.js';
import { placedMesh } from '../../world/link-mesh.js';
import { countTriangles, mergeMeshes, transformMesh } from '../../world/mesh.js';
import type { Mesh } from '../../model/shapes.js';
import { COLLADA } from '../mesh/collada.js';
import { GLTF } from '../mesh/gltf.js';
import { readMeshAs } from '../mesh/load-mesh.js';
import { OBJ } from '../mesh/obj.js';
import type { MeshFormat } from '../mesh/parts.js';
import { STL } from '../mesh/stl.js';
import { isBuiltInRobot } from './find-file.js';
import type { RobotFile } from './schema.js';

/** @limit Robots: Triangles of a robot's visuals. Beyond it, its largest links are seen as their collision shapes. */
const MAX_SEEN_TRIANGLES = 200_000;

/** A robot loads at once, so it cannot wait for a reader to be imported, as a world does. */
const FORMATS: Partial<Record<string, MeshFormat>> = {
  '.stl': STL,
  '.obj': OBJ,
  '.dae': COLLADA,
  '.gltf': GLTF,
  '.glb': GLTF,
};

/** Like Gazebo and RViz, it keeps the file's own axes. */
function readLinkMesh(file: string, warnings: string[]): Mesh | undefined {
  try {
    const format = FORMATS[extname(file).toLowerCase()];
    if (format) return mergeMeshes(readMeshAs(format, file).objects);
    warnings.push(`${file}: This mesh is left out. Export it as STL, OBJ, COLLADA or glTF.`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warnings.push(`A mesh of the robot is left out. ${asWarning(error)}`);
  }
  return undefined;
}

/** With the triangles of their mesh files. */
function readMeshes(links: readonly Link[], warnings: string[]): Link[] {
  const files = new Map<string, Mesh | undefined>();
  const read = (shape: LinkShape): LinkShape => {
    if (shape.type !== 'mesh' || shape.file === undefined) return shape;
    if (!files.has(shape.file)) files.set(shape.file, readLinkMesh(shape.file, warnings));
    const mesh = files.get(shape.file);
    return { ...shape, mesh: mesh && transformMesh(mesh, scaling(...(shape.scale ?? [1, 1, 1]))) };
  };
  return links.map((link) => ({
    ...link,
    collisions: link.collisions?.map(read),
    visuals: link.visuals?.map((visual) => ({ ...visual, shape: read(visual.shape) })),
  }));
}

/** With every joint at 0, from the point on the floor beneath the robot's origin. */
function placeLinks({ links, joints, geometry }: Structure): LinkMeshes[] {
  const root = compose(translation(0, 0, geometry.baseHeight), geometry.rootPose);
  const place = ({ name }: Link, shape: LinkShape): Mesh[] => {
    const mesh = placedMesh(shape);
    const inRoot = linkInRoot(joints, name);
    return mesh?.triangles.length ? [transformMesh(mesh, compose(root, inRoot))] : [];
  };
  return links.map((link) => ({
    link,
    collisions: (link.collisions ?? []).flatMap((shape) => place(link, shape)),
    visuals: (link.visuals ?? []).flatMap(({ shape, visibilityFlags }) =>
      place(link, shape).map((mesh) => ({ ...mesh, visibilityFlags })),
    ),
  }));
}

/** A link with no visual is seen as its collision shapes. */
function mergeSeen(all: readonly LinkMeshes[]): Mesh {
  const links = all.filter(({ link }) => !link.hidden);
  const seen = links.map(({ visuals, collisions }) => (visuals.length > 0 ? visuals : collisions));
  const saving = (i: number): number =>
    countTriangles(seen[i]) - countTriangles(links[i].collisions);
  for (const i of [...links.keys()].sort((a, b) => saving(b) - saving(a))) {
    if (countTriangles(seen.flat()) > MAX_SEEN_TRIANGLES && saving(i) > 0)
      seen[i] = links[i].collisions;
  }
  return mergeMeshes(seen.flat());
}

type Shaped = Pick<RobotModel, 'layers' | 'mesh' | 'linkMeshes'> &
  Partial<Pick<RobotModel, 'radius' | 'footprint' | 'height' | 'links'>>;

/**
 * What a robot's own shapes say of it. An outline or a height in the user's robot file wins. A robot
 * with no URDF keeps its usual disc, unless it steers: then a disc about its rear axle would not fit.
 */
export function readOwnShapes(
  robot: Structure & Pick<RobotModel, 'kinematics' | 'yaml'>,
  { base_controller: { simulation } }: RobotFile,
  warnings: string[],
): Shaped {
  if (!robot.ownUrdf && !robot.kinematics.steering) return {};
  const links = readMeshes(robot.links, warnings);
  const linkMeshes = placeLinks({ ...robot, links });
  const seen = robot.ownUrdf && mergeSeen(linkMeshes);
  const solid = linkMeshes.flatMap(({ collisions }) => collisions);
  const own = findLayers(solid) ?? findLayers(linkMeshes.flatMap(({ visuals }) => visuals));
  if (!own) return {};
  const isFiled =
    !isBuiltInRobot(robot.yaml.file) && (simulation.footprint ?? simulation.robot_radius);
  const { footprint, radius } = own;
  if (!seen) return isFiled ? {} : { footprint, radius };
  const height = simulation.robot_height ?? own.height;
  const layers = height === own.height ? own.layers : undefined;
  return { links, linkMeshes, mesh: seen, height, ...(!isFiled && { footprint, radius, layers }) };
}
