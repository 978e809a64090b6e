// Content that SDF does not have. Dropped, it would leave a shape at a default size or place.
import { nearestName } from '../../core/suggest.js';
import type { PartList } from '../mesh/parts.js';
import type { XmlElement } from '../xml/xml-file.js';

/** Each element's children in SDF, whether or not they bear on shape. */
const CHILDREN = new Map([
  ['box', ['size']],
  ['ellipsoid', ['radii']],
  ['sphere', ['radius']],
  ['cylinder', ['radius', 'length']],
  ['capsule', ['radius', 'length']],
  ['cone', ['radius', 'length']],
  ['plane', ['normal', 'size']],
  ['polyline', ['point', 'height']],
  ['mesh', ['uri', 'scale', 'submesh', 'convex_decomposition']],
  ['submesh', ['name', 'center']],
  ['heightmap', ['uri', 'size', 'pos', 'texture', 'blend', 'use_terrain_paging', 'sampling']],
]);
const REPEATABLE = ['point', 'texture', 'blend'];
/** The one attribute that a shape has in SDF. URDF gives all of a shape's settings that way. */
const MESH_ATTRIBUTE = 'optimization';

function fixFor(name: string, known: readonly string[]): string {
  const meant = nearestName(name === 'filename' ? 'uri' : name, known);
  return meant ? `Write it as <${meant}>...</${meant}>.` : `It takes <${known.join('>, <')}>.`;
}

/** Warns of the attributes, children and text that a shape does not have. */
export function warnOfStrays(shape: XmlElement, parts: PartList): void {
  const known = CHILDREN.get(shape.name);
  if (!known) return;
  const warn = (what: string, fix: string, { location }: XmlElement): void =>
    parts.passOver(
      `<${shape.name}> has no ${what} in SDF, so that is passed over. ${fix}`,
      location,
    );
  for (const name of shape.attributeNames) {
    if (name === MESH_ATTRIBUTE || name.includes(':')) continue;
    warn(`attribute "${name}"`, fixFor(name, known), shape);
  }
  const children = shape.children();
  if (children.length === 0 && shape.text) warn('text of its own', fixFor('', known), shape);
  const seen = new Set<string>();
  for (const child of children) {
    const { name } = child;
    if (!known.includes(name)) warn(`<${name}>`, fixFor(name, known), child);
    else if (seen.has(name) && !REPEATABLE.includes(name))
      warn(`second <${name}>`, 'Remove one.', child);
    else warnOfStrays(child, parts);
    seen.add(name);
  }
}

/** Warns of attempts to place or scale an include, link, visual or collision as SDF cannot. */
export function warnOfStrayPlacing(element: XmlElement, parts: PartList): void {
  const warn = (what: string, fix: string, { location }: XmlElement): void =>
    parts.passOver(`${what} is not SDF, and is passed over. ${fix}`, location);
  const usePose = 'Write <pose>x y z roll pitch yaw</pose>.';
  for (const child of element.children()) {
    const what = `<${child.name}> in <${element.name}>`;
    if (child.name === 'origin') warn(what, usePose, child);
    if (child.name === 'scale') warn(what, 'Resize the shapes, or scale the <mesh>.', child);
    if (child.name === 'pose' && (child.attribute('xyz') ?? child.attribute('rpy')) !== undefined)
      warn('xyz or rpy on a <pose>', usePose, child);
  }
}
