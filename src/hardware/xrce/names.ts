// How ROS 2 names appear in DDS.
import type { DdsTopic } from './entities.js';

/** As ROS 2 names them: `/cmd_vel` and `geometry_msgs/msg/Twist`. */
export interface RosTopic {
  readonly name: string;
  readonly type: string;
}

export function toDdsTopic({ name, type }: RosTopic): DdsTopic {
  return { name: `rt${name}`, type: `${type.replace('/msg/', '::msg::dds_::')}_` };
}

/** Undefined for a topic that ROS 2 could not have made. */
export function toRosTopic({ name, type }: DdsTopic): RosTopic | undefined {
  const [, packageName, message] = /^([a-z]\w*)::msg::dds_::([A-Z][A-Za-z\d]*)_$/.exec(type) ?? [];
  if (!message || name.length + type.length > 255 || !/^rt(\/[A-Za-z_]\w*)+$/.test(name)) {
    return undefined;
  }
  return { name: name.slice(2), type: `${packageName}/msg/${message}` };
}

const CDR_PREFIX = [0, 1, 0, 0];

/** A serialised ROS 2 message is a sample behind four bytes that say "little-endian CDR". */
export function addCdrPrefix(sample: Uint8Array): Uint8Array {
  const message = new Uint8Array(CDR_PREFIX.length + sample.length);
  message.set(CDR_PREFIX);
  message.set(sample, CDR_PREFIX.length);
  return message;
}

/** Returns a copy. */
export function stripCdrPrefix(message: Uint8Array): Uint8Array {
  return new Uint8Array(message.subarray(CDR_PREFIX.length));
}
