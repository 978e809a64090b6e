import { type Finding, listed, orPassed, problem, type Result } from './finding.js';
import {
  type Edge,
  nearestTree,
  listNodeNames,
  type Observation,
  ODOMETRY,
  type Topic,
  treeNamespace,
} from './observation.js';

/** Robots that share a tree put a prefix on their frames. */
const ODOM = /^(.*[/_])?odom(_combined)?$/;
const BASE_FRAMES = ['base_link', 'base_footprint'];
const MOUNT_FIX =
  "Add the link to the robot's description, or publish it: ros2 run tf2_ros " +
  'static_transform_publisher --frame-id PARENT --child-frame-id CHILD.';
const OWNER_FIX =
  'Leave it to one node. map -> odom belongs to AMCL or SLAM; odom -> base to the base or to the ' +
  "EKF (then turn the base's off: publish_tf:=false); the rest to one robot description.";

/** The sets of frames that are joined to each other. */
function connectedParts(edges: readonly Edge[]): Set<string>[] {
  const partByFrame = new Map<string, Set<string>>();
  for (const { parent, child } of edges) {
    const [small, large] = [parent, child]
      .map((frame) => partByFrame.get(frame) ?? new Set([frame]))
      .sort((a, b) => a.size - b.size);
    for (const frame of [...small, parent, child]) partByFrame.set(frame, large.add(frame));
  }
  return [...new Set(partByFrame.values())];
}

function twoOwners(edges: readonly Edge[], topics: readonly Topic[]): Finding[] {
  const claims = new Map<string, Edge[]>();
  for (const edge of edges) claims.set(edge.child, [...(claims.get(edge.child) ?? []), edge]);
  return [...claims].flatMap(([child, all]) => {
    // One after the other is a restart or a handover.
    const rivals = all.filter((a) =>
      all.some((b) => a !== b && a.from < b.until && b.from < a.until),
    );
    if (rivals.length === 0) return [];
    const sources = topics.filter(({ name }) => rivals.some(({ topic }) => topic === name));
    const who = rivals.every(({ node }) => node)
      ? listed(rivals.map(({ node, topic }) => `${node} on ${topic}`))
      : `among ${listNodeNames(sources.flatMap(({ publishers }) => publishers))}`;
    const parents = new Set(rivals.map(({ parent }) => parent));
    return parents.size > 1
      ? problem(
          'two_parents',
          `The frame ${child} has ${parents.size} parents, ${listed(parents)} (${who}).`,
          `A frame can have only one. Have odometry move the root of the robot's description. ${OWNER_FIX}`,
        )
      : problem(
          'two_owners',
          `${rivals[0].parent} -> ${child} has ${rivals.length} publishers (${who}).`,
          OWNER_FIX,
        );
  });
}

/** A simulator's ground truth is odometry in a frame of its own, which tf need not know. */
function needsFrames({ name, publishers, heard }: Topic): boolean {
  const isOdometry = publishers.some(({ type }) => type === ODOMETRY);
  return Boolean(heard?.frames.size) && (!isOdometry || /\/odom[^/]*(\/\w+)?$/.test(name));
}

function missingBases(tree: string, part: Set<string>): Finding[] {
  const frames = [...part];
  const missing = BASE_FRAMES.filter((base) => !frames.some((frame) => frame.endsWith(base)));
  if (missing.length === 0) return [];
  return [
    problem(
      'base_frame',
      `${tree}tf does not join ${listed(missing)} to ${frames.find((frame) => ODOM.test(frame))}. ` +
        'Stock Nav2 and SLAM Toolbox need both base_link and base_footprint.',
      `${MOUNT_FIX} Or set every base frame parameter to a frame that exists.`,
    ),
  ];
}

function missingFrames(tree: string, edges: readonly Edge[], users: readonly Topic[]): Finding[] {
  const parts = connectedParts(edges);
  const rooted = parts.filter((part) => [...part].some((frame) => ODOM.test(frame)));
  if (rooted.length === 0) {
    return [
      problem(
        'missing_frame',
        `Nothing on ${tree}tf gives the frame odom, so the robot has no pose.`,
        'Have the base (publish_tf:=true) or an EKF publish odom -> base_footprint. In a ' +
          'namespace, remap /tf:=tf and /tf_static:=tf_static for every node or for none.',
      ),
    ];
  }
  const islands = parts
    .filter((part) => !rooted.includes(part))
    .map((part) =>
      problem(
        'split_tree',
        `The tree on ${tree}tf is split: ${listed(part)} are not joined to odom.`,
        MOUNT_FIX,
      ),
    );
  const unplaced = users.flatMap(({ name, publishers, heard }) => {
    const lost = [...(heard?.frames ?? [])].filter(
      (frame) => !rooted.some((part) => part.has(frame)),
    );
    if (lost.length === 0) return [];
    return problem(
      'missing_frame',
      `${name}, from ${listNodeNames(publishers)}, is in the frame ${listed(lost.map((frame) => `"${frame}"`))}, which ${tree}tf does not join to odom.`,
      `Correct the publisher's frame_id if it is wrong. Otherwise: ${MOUNT_FIX}`,
    );
  });
  return [...rooted.flatMap((part) => missingBases(tree, part)), ...islands, ...unplaced];
}

/** @param stopped Whether time stands still, so that moving transforms are not sent. */
export function checkFrames({ topics, edges }: Observation, stopped: boolean): Result[] {
  const published = [...new Set(edges.map(({ topic }) => treeNamespace(topic) ?? '/'))];
  const users = topics.filter(needsFrames);
  const trees = new Set([...published, ...users.map(({ name }) => nearestTree(published, name))]);
  if (trees.size === 0) return [];
  const findings = [...trees].sort().flatMap((tree) => {
    const own = edges.filter(({ topic }) => treeNamespace(topic) === tree);
    const served = users.filter(({ name }) => nearestTree(published, name) === tree);
    return [...twoOwners(own, topics), ...(stopped ? [] : missingFrames(tree, own, served))];
  });
  const where = listed([...trees].map((tree) => `${tree}tf`));
  return orPassed(
    findings,
    'frames',
    `${edges.length} transforms on ${where}, each with one owner${stopped ? '' : ' and joined to odom'}`,
  );
}
