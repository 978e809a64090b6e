import {
  compose,
  poseTransform,
  rotation,
  type Transform,
  translation,
} from '../../math/transform.js';
import type { XmlElement } from '../xml/xml-file.js';

/** A <pose> as it is written, whichever frame it is relative to. */
export function readPose(pose?: XmlElement): Transform {
  if (!pose || pose.text === '') return poseTransform([]);
  const format = pose.attribute('rotation_format') ?? 'euler_rpy';
  if (format === 'quat_xyzw') {
    const [x, y, z, qx, qy, qz, qw] = pose.numbers(7);
    return compose(translation(x, y, z), rotation(qx, qy, qz, qw));
  }
  if (format !== 'euler_rpy')
    throw pose.refuse(`has the rotation_format "${format}"`, 'Use euler_rpy or quat_xyzw.');
  const unit = /^(true|1)$/i.test(pose.attribute('degrees') ?? '') ? Math.PI / 180 : 1;
  return poseTransform(pose.numbers(6).map((value, i) => (i < 3 ? value : value * unit)));
}
