// Robots and obstacles, in one draw for all of a shape.
import {
  Color,
  DoubleSide,
  GreaterDepth,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Vector3,
  type BufferGeometry,
  type Material,
  type Raycaster,
} from 'three';
import type { Body, Slots } from '../../src/cockpit/protocol.js';
import { atHeight, meshGeometry, pointGeometry } from './geometry.js';
import { changeDetector, free, ORDER, slot, type Frame, type Layer } from './layer.js';
import { headedRing } from './marks.js';
import type { Palette } from './palette.js';

interface Batch {
  readonly solid: InstancedMesh;
  /** For each instance, its index in the roster. */
  readonly members: readonly number[];
}

/** Numbers for each body in the slot `poses`. */
const STRIDE = 4;

/** Something else to draw wherever the instances of `solid` are. */
function companion(
  solid: InstancedMesh,
  geometry: BufferGeometry,
  material: Material,
  order: number,
): InstancedMesh {
  const mesh = new InstancedMesh(geometry, material, solid.count);
  mesh.instanceMatrix = solid.instanceMatrix;
  mesh.renderOrder = order;
  mesh.frustumCulled = false;
  return mesh;
}

/** An arrowhead on top, since a round robot does not show which way it faces. */
function arrowhead(solid: InstancedMesh, palette: Palette): InstancedMesh {
  solid.geometry.computeBoundingBox();
  const { x, y, z } = solid.geometry.boundingBox?.max ?? new Vector3();
  const size = 0.75 * Math.min(x, y);
  const corners = Float32Array.of(size, 0, -0.5 * size, 0.6 * size, -0.5 * size, -0.6 * size);
  const material = new MeshBasicMaterial({ color: palette.floor });
  return companion(solid, pointGeometry(atHeight(corners, z + 0.005)), material, ORDER.bodies);
}

/** Draws the parts of robots that the scenery hides, after it and before the robots themselves. */
function silhouette(solid: InstancedMesh, color: string, palette: Palette): InstancedMesh {
  const material = new MeshBasicMaterial({
    color: new Color(color).lerp(new Color(palette.object), 0.25),
    depthFunc: GreaterDepth,
    depthWrite: false,
  });
  return companion(solid, solid.geometry, material, ORDER.hidden);
}

function instances(geometry: BufferGeometry, color: string, count: number): InstancedMesh {
  const material = new MeshLambertMaterial({ color, flatShading: true, side: DoubleSide });
  const solid = new InstancedMesh(geometry, material, count);
  solid.renderOrder = ORDER.bodies;
  solid.frustumCulled = false;
  return solid;
}

export class Bodies implements Layer {
  readonly root = new Group();
  readonly #recast = changeDetector();
  #batches: Batch[] = [];
  #bodies: readonly Body[] = [];
  #poses: Float32Array = new Float32Array();
  #ring = headedRing('white');

  update({ slots, picked, palette }: Frame): boolean {
    const roster = slot(slots, 'roster');
    const meshes = slot(slots, 'shapeMeshes');
    const poses = slot(slots, 'poses')?.poses ?? this.#poses;
    const recast = this.#recast(roster, meshes, picked, palette);
    const moved =
      poses.length !== this.#poses.length || poses.some((value, i) => value !== this.#poses[i]);
    if (!recast && !moved) return false;
    this.#bodies = roster?.bodies ?? [];
    this.#poses = poses;
    if (recast) this.#build(meshes ?? {}, picked, palette);
    this.#place();
    const index = this.#bodies.findIndex(({ name }) => name === picked);
    this.#ring.visible = index >= 0;
    if (roster && index >= 0) {
      this.#ring.position.fromArray(poses, STRIDE * index).setZ(0);
      this.#ring.rotation.z = poses[STRIDE * index + 3];
      this.#ring.scale.setScalar(roster.shapes[this.#bodies[index].shape].radius + 0.15);
    }
    return true;
  }

  findPosition(name: string | undefined): Vector3 | undefined {
    const index = this.#bodies.findIndex((body) => body.name === name);
    return index >= 0 && STRIDE * index < this.#poses.length ? this.#position(index) : undefined;
  }

  /** The body that a ray hits, or else the robot that it misses by least, within `slack` radians. */
  pick(raycaster: Raycaster, slack: number): string | undefined {
    const solids = this.#batches.map(({ solid }) => solid);
    for (const solid of solids) solid.computeBoundingSphere();
    const hit = raycaster.intersectObjects(solids, false).at(0);
    const batch = this.#batches.find(({ solid }) => solid === hit?.object);
    if (batch) return this.#bodies[batch.members[hit?.instanceId ?? 0]].name;

    const { origin, direction } = raycaster.ray;
    let nearest: string | undefined;
    let least = slack;
    this.#bodies.forEach(({ name, category }, index) => {
      const miss = this.#position(index).sub(origin).angleTo(direction);
      if (category === 'robot' && miss < least) [nearest, least] = [name, miss];
    });
    return nearest;
  }

  #position(index: number): Vector3 {
    return new Vector3().fromArray(this.#poses, STRIDE * index);
  }

  #build(
    meshes: Partial<Slots['shapeMeshes']>,
    picked: string | undefined,
    palette: Palette,
  ): void {
    free(this.root);
    this.#ring = headedRing(palette.picked);
    this.root.clear().add(this.#ring);
    const alike = new Map<string, number[]>();
    this.#bodies.forEach(({ name, shape, category }, index) => {
      const key = `${shape} ${category} ${name === picked}`;
      if (!alike.get(key)?.push(index)) alike.set(key, [index]);
    });
    this.#batches = [...alike.values()].flatMap((members) => {
      const { name, shape, category } = this.#bodies[members[0]];
      const mesh = meshes[shape];
      if (!mesh) return [];
      const color = name === picked ? palette.picked : palette.bodies[category];
      const solid = instances(meshGeometry(mesh), color, members.length);
      this.root.add(solid);
      if (category === 'robot')
        this.root.add(silhouette(solid, color, palette), arrowhead(solid, palette));
      return [{ solid, members }];
    });
  }

  #place(): void {
    const poses = this.#poses;
    const matrix = new Matrix4();
    for (const { solid, members } of this.#batches) {
      members.forEach((index, instance) => {
        const at = STRIDE * index;
        matrix.makeRotationZ(poses[at + 3]).setPosition(poses[at], poses[at + 1], poses[at + 2]);
        solid.setMatrixAt(instance, matrix);
      });
      solid.instanceMatrix.needsUpdate = true;
    }
  }
}
