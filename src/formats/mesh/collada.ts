import { unescape } from 'node:querystring';
import { decodeText } from '../../core/read-file.js';
import {
  compose,
  IDENTITY,
  isSameTransform,
  rotation,
  scaling,
  type Transform,
  transformFromRows,
  translation,
} from '../../math/transform.js';
import type { SurfaceMaterial } from '../../model/appearance.js';
import type { Mesh } from '../../model/shapes.js';
import { parseXml, type XmlElement } from '../xml/xml-file.js';
import { forEachChunk } from './binary.js';
import { numbersIn, readGeometry } from './collada-geometry.js';
import { readMaterials } from './collada-materials.js';
import {
  damaged,
  MAX_DEPTH,
  MAX_PARTS,
  type MeshFormat,
  type PartList,
  refuseOver,
  type UpAxis,
} from './parts.js';
import { toNumber } from './words.js';

const UP_AXES: Partial<Record<string, UpAxis>> = { X_UP: 'x', Y_UP: 'y', Z_UP: 'z' };
const HOLDERS = /^(library_(geometries|nodes|controllers|visual_scenes)|visual_scene|node)$/;

function readValues(step: XmlElement, count: number): number[] {
  const values = numbersIn(step);
  if (values.length === count) return values;
  throw damaged(
    `<${step.name}> must hold ${count} numbers, but holds ${values.length}`,
    step.location,
  );
}

function readTransformStep(step: XmlElement, parts: PartList): Transform {
  switch (step.name) {
    case 'matrix':
    case 'bind_shape_matrix':
      return transformFromRows(readValues(step, 16));
    case 'translate':
    case 'scale': {
      const [x, y, z] = readValues(step, 3);
      return step.name === 'scale' ? scaling(x, y, z) : translation(x, y, z);
    }
    case 'rotate': {
      const [x, y, z, degrees] = readValues(step, 4);
      const half = (degrees * Math.PI) / 360;
      const sine = Math.sin(half) / (Math.hypot(x, y, z) || 1);
      return rotation(x * sine, y * sine, z * sine, Math.cos(half));
    }
    case 'lookat':
    case 'skew':
      parts.passOver(
        `<${step.name}> is not applied, so this node may be misplaced.`,
        step.location,
      );
  }
  return IDENTITY;
}

/** Gazebo takes a node's first <matrix> alone, or else one <translate>, each <rotate> and one <scale>. */
function stepsInGazebo(node: XmlElement): XmlElement[] {
  const matrix = node.child('matrix');
  const steps = matrix
    ? [matrix]
    : [node.child('translate'), ...node.children('rotate'), node.child('scale')];
  return steps.filter((step) => step !== undefined);
}

class ColladaScene {
  /** By element name and id, since exporters reuse an id for things of different kinds. */
  readonly #named = new Map<string, XmlElement>();
  /** By geometry, and then by the materials that are bound to it. */
  readonly #meshes = new Map<XmlElement, Map<string, Mesh>>();
  readonly #materials: Map<string, SurfaceMaterial>;
  #visits = 0;

  constructor(
    root: XmlElement,
    readonly parts: PartList,
  ) {
    this.#materials = readMaterials(root);
    const holders = [root];
    for (const holder of holders) {
      for (const child of holder.children()) {
        const id = child.attribute('id');
        if (id !== undefined) this.#named.set(`${child.name}#${id}`, child);
        if (HOLDERS.test(child.name)) holders.push(child);
      }
    }
  }

  /** What an element points to, unless that is in another file. */
  follow(from: XmlElement, ...kinds: string[]): XmlElement | undefined {
    const url = from.attribute('url') ?? from.attribute('source') ?? '';
    const id = url.replace(/^#?/, '#');
    const [found] = kinds.flatMap(
      (kind) => this.#named.get(kind + id) ?? this.#named.get(kind + unescape(id)) ?? [],
    );
    if (found) return found;
    if (url.indexOf('#') <= 0)
      throw damaged(`There is no <${kinds[0]}> called "${url}"`, from.location);
    this.parts.lack(
      'unsupported_assets',
      `${url} is in another file`,
      'Export the scene as one file.',
      from.location,
    );
    return undefined;
  }

  addNode(node: XmlElement, parent: Transform, depth: number, inherited = ''): void {
    refuseOver(depth, MAX_DEPTH, 'levels of nodes', node.location);
    refuseOver(++this.#visits, MAX_PARTS, 'nodes', node.location);
    const children = node.children();
    const holdsShapes = children.some(({ name }) =>
      /^(node|instance_(node|geometry|controller))$/.test(name),
    );
    if (!holdsShapes) return;
    const transform = this.#place(parent, children);
    const name = node.attribute('name') || node.attribute('id') || inherited;
    if (node.name === 'node') this.#compareWithGazebo(node, name);
    for (const child of children) {
      if (child.name === 'instance_geometry' || child.name === 'instance_controller') {
        this.#addShape(name, child, transform, depth);
      } else if (child.name === 'node' || child.name === 'instance_node') {
        const inner = child.name === 'node' ? child : this.follow(child, 'node');
        if (inner) this.addNode(inner, transform, depth + 1, name);
      }
    }
  }

  #place(parent: Transform, steps: readonly XmlElement[]): Transform {
    return steps.reduce(
      (placed, step) => compose(placed, readTransformStep(step, this.parts)),
      parent,
    );
  }

  #compareWithGazebo(node: XmlElement, name: string): void {
    const children = node.children();
    if (
      !isSameTransform(this.#place(IDENTITY, children), this.#place(IDENTITY, stepsInGazebo(node)))
    ) {
      this.parts.warn(
        `"${name}" is placed by all its transforms in order, as COLLADA says, but Gazebo would place it differently. Export one <matrix> for each node.`,
        node.location,
      );
    }
    const instances = children.filter((child) =>
      /^instance_(node|geometry|controller)$/.test(child.name),
    );
    if (instances.length > 1 && node.child('instance_node')) {
      this.parts.warn(
        `Of what "${name}" places, Gazebo would show only the first <instance_node>. Give each a <node> of its own.`,
        node.location,
      );
    }
  }

  #addShape(
    name: string,
    from: XmlElement,
    transform: Transform,
    depth: number,
    instance = from,
  ): void {
    refuseOver(depth, MAX_DEPTH, 'levels of nodes', from.location);
    const kinds = ['geometry', 'controller'];
    const shape = this.follow(
      from,
      ...(from.name === 'instance_controller' ? kinds.reverse() : kinds),
    );
    if (!shape) return;
    const bender = shape.child('skin') ?? shape.child('morph');
    if (bender) {
      this.parts.warn(
        `"${name}" is bent by a ${bender.name}, and is read in its rest shape.`,
        from.location,
      );
      const bind = bender.child('bind_shape_matrix');
      this.#addShape(
        name,
        bender,
        bind ? compose(transform, readTransformStep(bind, this.parts)) : transform,
        depth + 1,
        instance,
      );
      return;
    }
    const bindings = instance.child('bind_material', 'technique_common')?.children() ?? [];
    const targets = new Map(
      bindings.map((one) => [one.attribute('symbol'), one.attribute('target')]),
    );
    const key = [...targets].join();
    const read = this.#meshes.get(shape) ?? new Map<string, Mesh>();
    const mesh =
      read.get(key) ??
      readGeometry(shape, this.parts, (symbol) =>
        this.#materials.get(targets.get(symbol) ?? `#${symbol}`),
      );
    this.#meshes.set(shape, read.set(key, mesh));
    this.parts.add(name || (shape.attribute('id') ?? ''), mesh, transform, from.location);
  }
}

function readUnit(root: XmlElement): number {
  const unit = root.child('asset', 'unit');
  const metres = toNumber(unit?.attribute('meter') ?? '1');
  if (!unit || (metres > 0 && metres < Infinity)) return metres;
  throw unit.refuse(
    'must give "meter" as a number above 0',
    'Write meter="0.001" for millimetres.',
  );
}

function readCollada(bytes: Buffer, parts: PartList): UpAxis {
  const root = parseXml(decodeText(bytes), parts.file);
  if (root.name !== 'COLLADA')
    throw root.refuse('is not how a COLLADA file begins', 'Check that this is the right file.');
  const scene = new ColladaScene(root, parts);
  const chosen = root.child('scene', 'instance_visual_scene');
  const top = chosen
    ? scene.follow(chosen, 'visual_scene')
    : root.child('library_visual_scenes', 'visual_scene');
  if (top) scene.addNode(top, scaling(readUnit(root)), 0);
  else parts.warn('No <visual_scene> places the geometry, so it is left out.', root.location);

  const axis = root.child('asset', 'up_axis');
  const up = UP_AXES[axis?.text.toUpperCase() ?? ''];
  if (axis && !up)
    throw axis.refuse(`must be X_UP, Y_UP or Z_UP, but is "${axis.text}"`, 'Correct it.');
  return up ?? 'y';
}

/** Adds up the faces that the surfaces say they have. */
function survey(_: number, parts: PartList): void {
  let faces = 0;
  forEachChunk(parts.file, (chunk) => {
    const tags = /<(?:triangles|polylist|polygons)\s[^<>]*?\bcount=["'](\d+)/g;
    for (const [, count] of chunk.toString('latin1').matchAll(tags)) faces += Number(count);
    parts.expect(faces);
  });
}

export const COLLADA: MeshFormat = { read: readCollada, survey };
