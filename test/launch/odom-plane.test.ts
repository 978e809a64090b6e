import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { blankHeader, blankOdometry } from '../../src/runtime/blank-messages.js';
import { scratchFolder } from '../support/files.js';
import { joint, urdfOf } from '../support/urdf.js';
import { launchRobot, TYPES } from './in-process.js';

const urdfFile = (...parts) => join(scratchFolder({ 'r.urdf': urdfOf(...parts) }), 'r.urdf');

/** Plays a board at rest. */
function attach(context) {
  const board = context.publisher('odom/unfiltered', TYPES.odom);
  const message = blankOdometry(blankHeader('odom'), 'base_footprint');
  context.clock.every(0.02, 'motion', () => board.publish(message));
}

describe.each([
  ['simulated', {}, {}],
  ['as linorobot2', { sim_base: true, ekf: false }, {}],
  ['real', { mode: 'real', micro_ros: false, lidar: false, ekf: false, speed: 1 }, { attach }],
])('base_footprint lies in the plane of odom, %s,', (_, args, options) => {
  it.each([
    ['base_link', undefined, 0.05],
    ['base_link', [joint('base_link', 'base_footprint', '0 0 -0.07')], 0.07],
    ['base_footprint', [joint('base_footprint', 'base_link', '0 0 0.02')], 0],
  ])('under the root %s (%#)', async (root, joints, height) => {
    const urdf = joints && { urdf: urdfFile(root, ...joints) };
    const { seen, edges } = await launchRobot({ ...args, ...urdf, duration: 0.1 }, options);
    const zOf = (parent, child) => edges(parent, child).at(-1)?.transform.translation.z;
    expect(zOf('odom', root) + (zOf(root, 'base_footprint') ?? 0)).toBeCloseTo(0, 9);
    expect(seen.odom.at(-1).pose.pose.position.z).toBeCloseTo(height, 9);
    for (const { pose } of seen['odom/unfiltered']) expect(pose.pose.position.z).toBe(0);
  });
});
