// Tells a camera's optical frame (z ahead, x to the right) from its body frame (x ahead).
import { transformDirection } from '../../math/transform.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import type { Placement } from './mount.js';

export interface NamedFrame {
  readonly name: string;
  /** Whether the tag that names it is meant for an optical frame. */
  readonly saidOptical?: boolean;
}

/** The cosine of 25 degrees: room for a rounded angle or a tilt, and far short of a quarter turn. */
const ALIGNED = 0.9;

function isOptical({ name, saidOptical }: NamedFrame, placement: Placement): boolean {
  const inSensor = placement.find?.(name);
  return inSensor
    ? transformDirection([0, 0, 1], inSensor)[0] > ALIGNED
    : saidOptical || /optical/i.test(name);
}

/** @param named The frames that a definition names, the most telling first. */
export function chooseFrames(
  named: readonly NamedFrame[],
  isCamera: boolean,
  placement: Placement,
): Pick<RangeSensorSpec, 'frame' | 'opticalFrame'> {
  const optical = named.filter((one) => isCamera && isOptical(one, placement));
  const body = named.find(({ name }) => !optical.some((one) => one.name === name));
  return { frame: body?.name ?? placement.link, opticalFrame: optical.at(0)?.name };
}
