// ros_gz_bridge's YAML, which says which of gz-sim's topics reach ROS, and by what names.
import { z } from 'zod';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { validate } from '../../core/validate.js';
import { TOPIC } from '../sensor/sensor-schema.js';
import { readYamlFile } from '../yaml/yaml-file.js';
import { relativeName } from './drive.js';

const name = z.string().optional();
const bridgeSchema = z.array(
  z.object({
    topic_name: name,
    ros_topic_name: name,
    gz_topic_name: name,
    ign_topic_name: name,
    service_name: name,
    ros_type_name: z.string(),
  }),
  'a list of topics, each beginning with "- "',
);

export interface BridgedTopic {
  readonly gz: string;
  readonly ros: string;
  /** Without its package: LaserScan. */
  readonly type: string;
  readonly location: SourceLocation;
}

/** Whether parsed YAML is meant as a bridge's file, valid or not. */
export function isBridgeFile(value: unknown): boolean {
  const isEntry = (entry: unknown): boolean =>
    entry instanceof Object && Object.keys(entry).some((key) => /(topic|type)_name$/.test(key));
  return Array.isArray(value) && value.some(isEntry);
}

export function readBridge(path: string, namedAt?: SourceLocation): BridgedTopic[] {
  const yaml = readYamlFile(resolveUserPath(path), 'bridge file', namedAt);
  return validate(yaml, bridgeSchema).flatMap((entry, i) => {
    if (entry.service_name) return [];
    const location = yaml.locate([i]);
    const gzName = entry.gz_topic_name ?? entry.ign_topic_name;
    const [gz, ros] = [
      gzName ?? entry.topic_name ?? entry.ros_topic_name,
      entry.ros_topic_name ?? entry.topic_name ?? gzName,
    ].map((topic = '') =>
      // Launch files fill in a namespace for such a first word.
      relativeName(topic.replace(/^\/?<\w+>/, '')),
    );
    if (!TOPIC.test(ros)) {
      throw new InputError(
        ros ? `"${ros}" is no ROS name.` : 'This entry names no topic.',
        'Give "topic_name", or "ros_topic_name" and "gz_topic_name", in letters, digits, _ and /.',
        location,
      );
    }
    return { gz, ros, type: entry.ros_type_name.replace(/.*\//, ''), location };
  });
}

/** A model is named when it is spawned, so a bridge may call it anything. */
const withoutModel = (topic: string): string => topic.replace(/^model\/[^/]+\//, 'model/');

export function findBridged(
  bridge: readonly BridgedTopic[],
  topic: string,
): BridgedTopic | undefined {
  return bridge.find(({ gz }) => withoutModel(gz) === withoutModel(topic));
}

/** For a sensor with no <topic>, which Gazebo names by its world, model and link. */
export function findScoped(
  bridge: readonly BridgedTopic[],
  sensor: string,
  ending: string,
): BridgedTopic | undefined {
  return bridge.find(({ gz }) => gz.endsWith(`/sensor/${sensor}/${ending}`));
}
