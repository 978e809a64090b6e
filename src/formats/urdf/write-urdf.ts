// Writes links and joints as URDF.
import { pathToFileURL } from 'node:url';
import { escapeMarkup } from '../../core/markup.js';
import type { Pose3D } from '../../math/pose.js';
import type { Inertia, Joint, JointLimits, Link, LinkShape } from '../../model/links.js';

type Attributes = Record<string, string | number | readonly number[]>;

/** Drops the stray last digit of a sum such as 0.1 + 0.2. */
function numeral(value: number): string {
  return String(Number(value.toPrecision(15)));
}

function tag(name: string, attributes: Attributes, ...children: string[]): string {
  const written = Object.entries(attributes).map(([key, value]) => {
    const text =
      typeof value === 'string' ? escapeMarkup(value) : [value].flat().map(numeral).join(' ');
    return ` ${key}="${text}"`;
  });
  const opening = `<${name}${written.join('')}`;
  if (children.length === 0) return `${opening}/>`;
  return `${opening}>\n  ${children.join('\n').replaceAll('\n', '\n  ')}\n</${name}>`;
}

function originTag({ x, y, z, roll, pitch, yaw }: Readonly<Pose3D>): string {
  return tag('origin', { xyz: [x, y, z], rpy: [roll, pitch, yaw] });
}

/** URDF has no infinity, and demands limits of all but a continuous joint. */
function limitTag({ lower, upper, effort, velocity }: JointLimits): string {
  const finite = (value: number): number => Math.max(-1e16, Math.min(value, 1e16));
  const all = Object.entries({ lower, upper, effort, velocity });
  return tag('limit', Object.fromEntries(all.map(([name, value]) => [name, finite(value)])));
}

function jointTag({ name, type, parent, child, origin, axis, limits, mimic }: Joint): string {
  const ends = [tag('parent', { link: parent }), tag('child', { link: child })];
  const motion = [
    axis && tag('axis', { xyz: axis }),
    limits && type !== 'continuous' && limitTag(limits),
    mimic && tag('mimic', mimic),
  ].filter((one) => typeof one === 'string');
  return tag('joint', { name, type }, ...ends, originTag(origin), ...motion);
}

function geometryTag(shape: LinkShape): string {
  if (shape.type === 'box') return tag('box', { size: shape.size });
  if (shape.type === 'sphere') return tag('sphere', { radius: shape.radius });
  if (shape.type !== 'mesh') {
    const { type, radius, length } = shape;
    return tag('cylinder', { radius, length: type === 'capsule' ? length + 2 * radius : length });
  }
  const { uri, file, scale } = shape;
  return tag('mesh', { filename: file ? pathToFileURL(file).href : uri, ...(scale && { scale }) });
}

function shapeTags(shape: LinkShape): string[] {
  const { origin } = shape;
  return [...(origin ? [originTag(origin)] : []), tag('geometry', {}, geometryTag(shape))];
}

function inertialTag({ mass, origin, moments, products = [0, 0, 0] }: Inertia): string {
  const [ixx, iyy, izz] = moments.map((moment) => Number(moment.toPrecision(6)));
  const [ixy, ixz, iyz] = products;
  const inertia = tag('inertia', { ixx, ixy, ixz, iyy, iyz, izz });
  const centre = origin ? [originTag(origin)] : [];
  return tag('inertial', {}, ...centre, tag('mass', { value: mass }), inertia);
}

function linkTag({ name, visuals = [], collisions = [], inertia }: Link): string {
  return tag(
    'link',
    { name },
    ...visuals.map(({ shape, material }) =>
      tag('visual', {}, ...shapeTags(shape), tag('material', { name: material.name })),
    ),
    ...collisions.map((shape) => tag('collision', {}, ...shapeTags(shape))),
    ...(inertia ? [inertialTag(inertia)] : []),
  );
}

export function writeUrdf(name: string, links: readonly Link[], joints: readonly Joint[]): string {
  const used = links.flatMap(({ visuals = [] }) => visuals.map(({ material }) => material));
  const materials = [...new Map(used.map((one) => [one.name, one])).values()].map(
    ({ name, rgba }) => tag('material', { name }, tag('color', { rgba })),
  );
  const robot = tag(
    'robot',
    { name },
    ...materials,
    ...links.map(linkTag),
    ...joints.map(jointTag),
  );
  return `<?xml version="1.0"?>\n${robot}\n`;
}
