import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { projectPose } from '../../../src/math/pose.js';
import {
  compose,
  invertRigid,
  isSameTransform,
  poseTransform,
  transformFromPose7,
} from '../../../src/math/transform.js';
import { PoseTrack, TfBuffer } from '../../../src/ros/tf/tf-buffer.js';
import { fixedTransform } from '../../../src/runtime/blank-messages.js';

function link(parent: string, child: string, list: number[], sec = 0) {
  const [x = 0, y = 0, z = 0, roll = 0, pitch = 0, yaw = 0] = list;
  const header = { stamp: { sec, nanosec: 0 }, frame_id: parent };
  return fixedTransform(header, child, { x, y, z, roll, pitch, yaw });
}

describe('TfBuffer', () => {
  it('joins two branches in three dimensions, as their matrices do', () => {
    const pose = fc.array(fc.double({ min: -3, max: 3, noNaN: true }), { maxLength: 6 });
    const agrees = fc.property(pose, pose, pose, (mast, laser, camera) => {
      const tf = new TfBuffer();
      tf.add(link('/base', 'mast', mast), true);
      tf.add(link('mast', '/laser', laser), true);
      tf.add(link('base', 'camera', camera), true);
      const [a, b, c] = [camera, mast, laser].map(poseTransform);
      const found = transformFromPose7(tf.lookup('camera', 'laser')!.pose);
      return isSameTransform(found, compose(invertRigid(a), b, c));
    });
    fc.assert(agrees, { seed: 1 });
  });

  it('interpolates an upper link at the stamp of the lower, the short way round', () => {
    const tf = new TfBuffer();
    tf.add(link('map', 'odom', [0, 0, 0, 0, 0, 3], 1), false);
    tf.add(link('map', 'odom', [4, 0, 0, 0, 0, -3], 3), false);
    tf.add(link('odom', 'base', [1], 2), false);
    const found = tf.lookup('map', 'base')!;
    expect([found.stamp, found.complete]).toEqual([2, 2]);
    expect(found.pose[0]).toBeCloseTo(1, 9);
    expect(Math.abs(projectPose(found.pose).yaw)).toBeCloseTo(Math.PI, 9);
  });

  it('passes over what tf2 refuses, and finds nothing across a loop or a gap', () => {
    const tf = new TfBuffer();
    const stretched = link('a', 'd', []);
    stretched.transform.rotation.w = 2;
    for (const one of [link('a', 'a', []), link('', 'b', []), link('a', 'c', [NaN]), stretched])
      tf.add(one, true);
    expect([...'abcd'].filter((frame) => tf.parent(frame) !== undefined)).toEqual([]);
    tf.add(link('p', 'q', []), true);
    tf.add(link('q', 'p', []), true);
    expect(tf.lookup('a', 'p')).toBeUndefined();
  });
});

it('keeps ten seconds of a track, and starts again when the clock is set back', () => {
  const track = new PoseTrack();
  const add = (stamp: number, x: number) =>
    track.add(stamp, { x, y: 0, z: 0 }, { x: 0, y: 0, z: 0, w: 1 });
  const xAt = (stamp: number) => track.at(stamp, new Float64Array(7))[0];
  for (let i = 0; i <= 400; i++) add(i / 4, i);
  expect([0, 95.125, 200].map(xAt)).toEqual([360, 380.5, 400]);
  add(1, -1);
  add(1, -2);
  expect([0, 95].map(xAt)).toEqual([-2, -2]);
});
