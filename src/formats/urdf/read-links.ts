// The physical side of a URDF: shapes, colours, inertia, friction, and joints' limits and dynamics.
import {
  type Friction,
  GREY,
  type Inertia,
  type JointDynamics,
  type JointLimits,
  type Link,
  type LinkShape,
  type Material,
} from '../../model/links.js';
import type { Triple } from '../../model/robot.js';
import { readFriction, readStockMaterial } from '../sdf/read-link.js';
import { findResource } from '../sdf/resources.js';
import type { XmlElement } from '../xml/xml-file.js';
import { noteAt } from './description.js';
import { readNumbers, readOrigin } from './link-tree.js';

function readNumber(element: XmlElement | undefined, name: string, usual: number): number {
  return readNumbers(element, name, [usual])[0];
}

function readTriple(element: XmlElement, name: string, each: number): Triple {
  const [x, y, z] = readNumbers(element, name, [each, each, each]);
  return [x, y, z];
}

function readSize(element: XmlElement | undefined, name: string): number {
  const size = readNumber(element, name, 0);
  if (!element || size >= 0) return size;
  throw element.refuse(`must not have a negative ${name}, but has ${size}`, 'Correct it.');
}

/** Gazebo's additions to a link or a joint. */
export function findGazeboBlocks(robot: XmlElement, name: string): XmlElement[] {
  return robot.children('gazebo').filter((block) => block.attribute('reference') === name);
}

/** Gazebo takes a setting as an element's text or as its value, and the last block wins. */
function readSetting(blocks: readonly XmlElement[], name: string, count = 1): number[] | undefined {
  const element = blocks.flatMap((block) => block.children(name)).at(-1);
  if (!element?.attribute('value')) return element?.numbers(count);
  return [...readNumbers(element, 'value', Array<number>(count).fill(0))];
}

function readShape(owner: XmlElement, ignored: string[]): LinkShape | undefined {
  const shape = owner.child('geometry')?.children().at(0);
  const origin = readOrigin(owner);
  const type = shape?.name;
  if (shape && type === 'box') return { type, origin, size: readTriple(shape, 'size', 0) };
  if (type === 'sphere') return { type, origin, radius: readSize(shape, 'radius') };
  if (type === 'cylinder' || type === 'capsule') {
    return { type, origin, radius: readSize(shape, 'radius'), length: readSize(shape, 'length') };
  }
  const uri = shape?.attribute('filename');
  if (shape && type === 'mesh' && uri) {
    const scale = readTriple(shape, 'scale', 1);
    return { type, origin, uri, file: findResource(uri, shape.file), scale };
  }
  const shapes = 'box, sphere, cylinder, capsule or mesh file';
  ignored.push(noteAt(owner, `This <${owner.name}> has no ${shapes}, and is left out.`));
  return undefined;
}

function readInertia(inertial: XmlElement | undefined): Inertia | undefined {
  if (!inertial) return undefined;
  const read = (name: string): number => readNumber(inertial.child('inertia'), name, 0);
  return {
    mass: readSize(inertial.child('mass'), 'value'),
    origin: readOrigin(inertial),
    moments: [read('ixx'), read('iyy'), read('izz')],
    products: [read('ixy'), read('ixz'), read('iyz')],
  };
}

function readLinkFriction(blocks: readonly XmlElement[]): Friction | undefined {
  const [along, across] = ['mu1', 'mu2'].map((name) => readSetting(blocks, name)?.[0]);
  if (along === undefined && across === undefined) {
    return blocks
      .flatMap((block) => block.children('collision').map(readFriction))
      .findLast(Boolean);
  }
  const way = readSetting(blocks, 'fdir1', 3);
  return { along: along ?? 1, across: across ?? 1, direction: way && [way[0], way[1], way[2]] };
}

function readColour(material: XmlElement | undefined): Material | undefined {
  const colour = material?.child('color');
  if (!colour) return undefined;
  const rgba = readNumbers(colour, 'rgba', GREY.rgba);
  return { name: material?.attribute('name') || rgba.join(' '), rgba };
}

/** @param ignored Takes what is left out. */
export function readLinks(robot: XmlElement, ignored: string[]): Link[] {
  // A material that is defined anywhere may be named elsewhere.
  const visuals = robot.children('link').flatMap((link) => link.children('visual'));
  const defined = [...visuals, robot].flatMap((owner) => owner.children('material'));
  const materials = new Map(
    defined.flatMap((one) => readColour(one) ?? []).map((one) => [one.name, one]),
  );
  return robot.children('link').map((link) => {
    const name = link.attribute('name') ?? '';
    const blocks = findGazeboBlocks(robot, name);
    const friction = readLinkFriction(blocks);
    const stock = blocks.map((block) => readStockMaterial(block.child('material')?.text));
    const flags = blocks
      .map((block) => block.child('visual', 'visibility_flags')?.text)
      .find(Boolean);
    return {
      name,
      collisions: link.children('collision').flatMap((collision) => {
        const shape = readShape(collision, ignored);
        return shape ? { ...shape, friction } : [];
      }),
      visuals: link.children('visual').flatMap((visual) => {
        const [shape, own] = [readShape(visual, ignored), visual.child('material')];
        const material =
          readColour(own) ?? materials.get(own?.attribute('name') ?? '') ?? stock.find(Boolean);
        return shape
          ? { shape, material: material ?? GREY, ...(flags && { visibilityFlags: Number(flags) }) }
          : [];
      }),
      inertia: readInertia(link.child('inertial')),
    };
  });
}

/** CAD exporters write 0 for an effort or a velocity that nobody entered. */
export function readLimits(joint: XmlElement): JointLimits {
  const limit = joint.child('limit');
  const isBounded = limit !== undefined && joint.attribute('type') !== 'continuous';
  const most = (name: string): number => Math.max(0, readNumber(limit, name, 0)) || Infinity;
  return {
    lower: isBounded ? readNumber(limit, 'lower', 0) : -Infinity,
    upper: isBounded ? readNumber(limit, 'upper', 0) : Infinity,
    effort: most('effort'),
    velocity: most('velocity'),
  };
}

export function readDynamics(joint: XmlElement, blocks: readonly XmlElement[]): JointDynamics {
  return {
    damping: readNumber(joint.child('dynamics'), 'damping', 0),
    friction: readNumber(joint.child('dynamics'), 'friction', 0),
    stiffness: readSetting(blocks, 'springStiffness')?.[0] ?? 0,
    springReference: readSetting(blocks, 'springReference')?.[0] ?? 0,
  };
}
