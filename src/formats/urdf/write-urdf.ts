// Writes links and joints as URDF.
import { escapeMarkup } from '../../core/markup.js';
import { ORIGIN_3D, type Pose3D } from '../../math/pose.js';
import type { Joint } from './joint.js';

const COLOURS = { blue: '0.15 0.4 0.75 1', black: '0.1 0.1 0.1 1', grey: '0.6 0.6 0.6 1' };

/** A solid of even density, centred on its link. */
export interface UrdfGeometry {
  readonly geometry: string;
  /** About the link's x, y and z, for each kilogram. */
  readonly inertia: readonly number[];
  readonly origin?: Readonly<Pose3D>;
}

export interface Solid {
  readonly shape: UrdfGeometry;
  readonly mass: number;
  readonly colour: keyof typeof COLOURS;
  /** The URI of what is shown in place of the shape. */
  readonly mesh?: string;
}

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

export function box(x: number, y: number, z: number): UrdfGeometry {
  const inertia = [y * y + z * z, x * x + z * z, x * x + y * y].map((sum) => sum / 12);
  return { geometry: tag('box', { size: [x, y, z] }), inertia };
}

export function sphere(radius: number): UrdfGeometry {
  const moment = 0.4 * radius * radius;
  return { geometry: tag('sphere', { radius }), inertia: [moment, moment, moment] };
}

export function cylinder(radius: number, length: number, axis: 'y' | 'z'): UrdfGeometry {
  const [along, across] = [radius ** 2 / 2, radius ** 2 / 4 + length ** 2 / 12];
  const geometry = tag('cylinder', { radius, length });
  return axis === 'z'
    ? { geometry, inertia: [across, across, along] }
    : { geometry, inertia: [across, along, across], origin: { ...ORIGIN_3D, roll: Math.PI / 2 } };
}

function originTag({ x, y, z, roll, pitch, yaw }: Readonly<Pose3D>): string {
  return tag('origin', { xyz: [x, y, z], rpy: [roll, pitch, yaw] });
}

function solidTags({ shape, mass, colour, mesh }: Solid): string[] {
  const placed = [
    ...(shape.origin ? [originTag(shape.origin)] : []),
    tag('geometry', {}, shape.geometry),
  ];
  const shown = mesh ? [tag('geometry', {}, tag('mesh', { filename: mesh }))] : placed;
  const [ixx, iyy, izz] = shape.inertia.map((moment) => Number((mass * moment).toPrecision(6)));
  const inertia = tag('inertia', { ixx, ixy: 0, ixz: 0, iyy, iyz: 0, izz });
  return [
    tag('visual', {}, ...shown, tag('material', { name: colour })),
    tag('collision', {}, ...placed),
    tag('inertial', {}, tag('mass', { value: mass }), inertia),
  ];
}

function jointTag({ name, type, parent, child, origin, axis }: Joint): string {
  const ends = [tag('parent', { link: parent }), tag('child', { link: child })];
  const turning = axis ? [tag('axis', { xyz: axis })] : [];
  return tag('joint', { name, type }, ...ends, originTag(origin), ...turning);
}

/** @param solids By link. Any other link is a bare frame. */
export function writeUrdf(
  name: string,
  joints: readonly Joint[],
  solids: ReadonlyMap<string, Solid>,
): string {
  const materials = Object.entries(COLOURS).map(([name, rgba]) =>
    tag('material', { name }, tag('color', { rgba })),
  );
  const links = [...new Set(joints.flatMap(({ parent, child }) => [parent, child]))].map((link) => {
    const solid = solids.get(link);
    return tag('link', { name: link }, ...(solid ? solidTags(solid) : []));
  });
  const robot = tag('robot', { name }, ...materials, ...links, ...joints.map(jointTag));
  return `<?xml version="1.0"?>\n${robot}\n`;
}
