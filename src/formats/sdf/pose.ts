import { poseTransform, type Transform, transformFromPose7 } from '../../math/transform.js';
import type { XmlElement } from '../xml/xml-file.js';

/** A <pose> as it is written, whichever frame it is relative to. */
export function readPose(pose?: XmlElement): Transform {
  if (!pose || pose.text === '') return poseTransform([]);
  const format = pose.attribute('rotation_format') ?? 'euler_rpy';
  if (format === 'quat_xyzw') return transformFromPose7(pose.numbers(7));
  if (format !== 'euler_rpy')
    throw pose.refuse(`has the rotation_format "${format}"`, 'Use euler_rpy or quat_xyzw.');
  const unit = /^(true|1)$/i.test(pose.attribute('degrees') ?? '') ? Math.PI / 180 : 1;
  return poseTransform(pose.numbers(6).map((value, i) => (i < 3 ? value : value * unit)));
}
