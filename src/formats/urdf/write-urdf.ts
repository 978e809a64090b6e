// Writes links and joints as URDF.
import { escapeMarkup } from '../../core/markup.js';
import type { Pose3D } from '../../math/pose.js';
import type { Inertia, Joint, Link, LinkShape } from '../../model/links.js';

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

function jointTag({ name, type, parent, child, origin, axis }: Joint): string {
  const ends = [tag('parent', { link: parent }), tag('child', { link: child })];
  const turning = axis ? [tag('axis', { xyz: axis })] : [];
  return tag('joint', { name, type }, ...ends, originTag(origin), ...turning);
}

function shapeTags({ origin, ...shape }: LinkShape): string[] {
  const { type, ...sizes } = shape;
  const geometry = tag(type, shape.type === 'mesh' ? { filename: shape.uri } : sizes);
  return [...(origin ? [originTag(origin)] : []), tag('geometry', {}, geometry)];
}

function inertialTag({ mass, moments }: Inertia): string {
  const [ixx, iyy, izz] = moments.map((moment) => Number(moment.toPrecision(6)));
  const inertia = tag('inertia', { ixx, ixy: 0, ixz: 0, iyy, iyz: 0, izz });
  return tag('inertial', {}, tag('mass', { value: mass }), inertia);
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
  const materials = [...new Set(used)].map(({ name, rgba }) =>
    tag('material', { name }, tag('color', { rgba })),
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
