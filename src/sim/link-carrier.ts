import { multiplyPoses } from '../math/pose7.js';
import { compose, invertRigid, pose7FromTransform, translation } from '../math/transform.js';
import { linkInRoot, listMovers } from '../model/links.js';
import type { RobotEntity } from './robot-entity.js';
import type { LinkCarrier } from './scanner.js';

/** For a sensor on that link. Undefined if no joint moves it. */
export function followLink(robot: RobotEntity, link: string): LinkCarrier | undefined {
  const { joints, geometry } = robot.spec.model;
  if (listMovers(joints, link).length === 0) return undefined;
  const down = pose7FromTransform(translation(0, 0, -geometry.baseHeight));
  const back = pose7FromTransform(
    invertRigid(compose(geometry.rootPose, linkInRoot(joints, link))),
  );
  let index: number | undefined;
  return (poses, at) => {
    const { assembly } = robot;
    if (!assembly) return;
    multiplyPoses(poses, at, down, poses, at);
    multiplyPoses(poses, at, assembly.links[(index ??= assembly.findLink(link))].pose, poses, at);
    multiplyPoses(poses, at, back, poses, at);
  };
}
