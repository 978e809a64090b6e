// Reads a user's URDF or xacro file, and holds it to one tree of links.
import type { SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { nearestName, suggestName } from '../../core/suggest.js';
import { BASE_FRAME, DRIVEN_TYPES, type Joint, JOINT_TYPES } from '../../model/links.js';
import { isModelFolder } from '../mesh/formats.js';
import { readPose } from '../sdf/pose.js';
import { describeSdf } from '../sdf/read-robot.js';
import { findModelFile } from '../sdf/resources.js';
import type { XmlElement } from '../xml/xml-file.js';
import { type DescribedParts, detachWorld, type RobotDescription } from './description.js';
import { LinkTree, readLinkName, readNumbers, readOrigin, UNEXPANDED } from './link-tree.js';
import { findGazeboBlocks, readDynamics, readLimits, readLinks } from './read-links.js';
import { readExpandedXml, splitXacroArguments } from './xacro.js';

/** @limit Robots and sensors: Links in a URDF. */
const MAX_LINKS = 1000;
/** Frames that lie above a robot's. */
const OUTER_FRAMES = ['map', 'odom'];

type Named = Map<string, XmlElement>;

function byName(robot: XmlElement, tag: string): Named {
  const named: Named = new Map();
  for (const element of robot.children(tag)) {
    const name = element.attribute('name');
    if (!name) throw element.refuse('has no name', 'Add name="...".');
    if (UNEXPANDED.test(name)) {
      throw element.refuse(`is called "${name}"`, 'Run the file through xacro first.');
    }
    const first = named.get(name);
    if (first) {
      const problem = `"${name}" is already defined on line ${first.location.line}`;
      throw element.refuse(problem, 'Rename or remove one of them.');
    }
    if (named.set(name, element).size > MAX_LINKS) {
      throw element.refuse(`is one too many: the limit is ${MAX_LINKS}`, 'Remove some.');
    }
  }
  return named;
}

function readJointEnd(joint: XmlElement, end: 'parent' | 'child', links: Named): string {
  const link = readLinkName(joint, end);
  if (links.has(link)) return link;
  if (!link) throw joint.refuse(`names no ${end}`, `Add <${end} link="..."/>.`);
  const nearest = nearestName(link, links.keys());
  throw (joint.child(end) ?? joint).refuse(
    `names the link "${link}", which is not defined`,
    nearest ? `Did you mean "${nearest}"?` : `Add <link name="${link}"/>.`,
  );
}

function readAxis(joint: XmlElement): number[] {
  const element = joint.child('axis');
  const axis = readNumbers(element, 'xyz', [1, 0, 0]);
  const length = Math.hypot(...axis);
  if (length > 0) return axis.map((part) => part / length);
  throw (element ?? joint).refuse('has no direction', 'Give one, such as xyz="0 1 0".');
}

function readMimic(element: XmlElement | undefined, joints: Named): Joint['mimic'] {
  if (!element) return undefined;
  const joint = element.attribute('joint') ?? '';
  if (!joints.has(joint)) {
    const fix = suggestName(joint, joints.keys());
    throw element.refuse(`names the joint "${joint}", which is not defined`, fix);
  }
  const [multiplier] = readNumbers(element, 'multiplier', [1]);
  return { joint, multiplier, offset: readNumbers(element, 'offset', [0])[0] };
}

function readJoints(robot: XmlElement, links: Named): Joint[] {
  const elements = byName(robot, 'joint');
  const holders = new Map<string, string>();
  return [...elements].map(([name, element]) => {
    const given = element.attribute('type') ?? '';
    const type = JOINT_TYPES.find((known) => known === given);
    if (!type) throw element.refuse(`has the type "${given}"`, suggestName(given, JOINT_TYPES));
    const [parent, child] = [
      readJointEnd(element, 'parent', links),
      readJointEnd(element, 'child', links),
    ];
    if (holders.has(child)) {
      throw element.refuse(
        `gives "${child}" a second parent, after the joint "${holders.get(child)}"`,
        'Remove one of the two: the links must form a tree, with no loop.',
      );
    }
    holders.set(child, name);
    const joint = { name, type, parent, child, origin: readOrigin(element) };
    if (!DRIVEN_TYPES.some((driven) => driven === type)) return joint;
    return {
      ...joint,
      axis: readAxis(element),
      mimic: readMimic(element.child('mimic'), elements),
      limits: readLimits(element),
      dynamics: readDynamics(element, findGazeboBlocks(robot, name)),
    };
  });
}

function findRoot(tree: LinkTree, links: Named): string {
  const roots = new Set([...links.keys()].map((link) => tree.climb(link).root));
  const [root, second] = roots;
  for (const [name, link] of links) {
    if (name === second) {
      throw link.refuse(
        `"${second}" is a second root, beside "${root}"`,
        'Join them with a <joint>, or remove one.',
      );
    }
    if (name === root && !links.has(BASE_FRAME) && /\/base_(link|footprint)$/.test(name)) {
      throw link.refuse(
        `"${name}" has a prefix`,
        'Leave it out of the URDF, and set "frame_prefix", which goes before every frame.',
      );
    }
    if (OUTER_FRAMES.includes(name)) {
      throw link.refuse(
        `"${name}" is no part of a mobile robot`,
        'Remove it and its joint. Odometry places the robot.',
      );
    }
  }
  return root;
}

function describeUrdf(element: XmlElement): DescribedParts {
  const named = byName(element, 'link');
  if (named.size === 0) {
    throw element.refuse('has no <link>', 'Name the file that puts the whole robot together.');
  }
  const joints = readJoints(element, named);
  const root = findRoot(new LinkTree(element), named);
  const ignored: string[] = [];
  const links = readLinks(element, ignored);
  const blocks = element.children('gazebo');
  const sensors = blocks.flatMap((block) =>
    block.children('sensor').map((sensor) => ({
      element: sensor,
      parents: [element, block],
      link: block.attribute('reference') ?? root,
      pose: readPose(sensor.child('pose')),
    })),
  );
  return {
    ...detachWorld({ root, links, joints }, element),
    name: element.attribute('name') ?? '',
    element,
    plugins: blocks.flatMap((block) => block.children('plugin')),
    sensors,
    ignored,
  };
}

/**
 * Reads a URDF or an SDF model, through xacro if it needs that.
 * @param source A path, and after it any `name:=value` arguments for xacro.
 */
export function readUrdf(source: string, namedAt?: SourceLocation): RobotDescription {
  const { file, text, element } = readExpandedXml(
    isModelFolder(resolveUserPath(source)) ? findModelFile(resolveUserPath(source)) : source,
    'URDF',
    namedAt,
  );
  const named = { file, source: [file, ...splitXacroArguments(source).slice(1)].join(' ') };
  if (element.name === 'robot') return { ...describeUrdf(element), ...named, text };
  if (element.name === 'sdf') return { ...describeSdf(element, file), ...named };
  throw element.refuse(
    'begins no robot',
    'Name a URDF, whose outermost element is <robot>, or an SDF model.',
  );
}
