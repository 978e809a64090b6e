import { InputError } from '../core/errors.js';
import { type Quaternion, quaternionYaw } from '../math/pose.js';
import { suggestName } from '../core/suggest.js';
import { joinNamespaces } from '../runtime/names.js';
import { splitList } from './topic-choice.js';

const SHORT_NAMES = new Map(
  Object.entries({
    x: 'ground_truth.pose.pose.position.x',
    y: 'ground_truth.pose.pose.position.y',
    yaw: 'ground_truth.pose.pose.orientation.yaw',
    vx: 'ground_truth.twist.twist.linear.x',
    vy: 'ground_truth.twist.twist.linear.y',
    wz: 'ground_truth.twist.twist.angular.z',
    odom_x: 'odom.pose.pose.position.x',
    odom_y: 'odom.pose.pose.position.y',
    odom_yaw: 'odom.pose.pose.orientation.yaw',
    cmd_vx: 'cmd_vel.linear.x',
    cmd_vy: 'cmd_vel.linear.y',
    cmd_wz: 'cmd_vel.angular.z',
    voltage: 'battery.voltage',
    charge: 'battery.percentage',
    touching: 'contact.touching',
  }),
);
const USUAL = 'x,y,yaw,vx,wz,odom_x,odom_y,odom_yaw,cmd_vx,cmd_wz';
/** @limit Other files: Columns of a CSV recording. */
const MAX_COLUMNS = 16_000;
const FORM = /^(\/?[a-z_]\w*(?:\/[a-z_]\w*)*)((?:\.\w+|\[\d+\])+)$/i;

export interface Signal {
  readonly column: string;
  readonly topic: string;
  readonly path: readonly string[];
}

/** @param robots Each robot's name and namespace. A relative signal has a column for each. */
export function parseSignals(
  list: string | undefined,
  robots: readonly { readonly name: string; readonly namespace: string }[],
): Signal[] {
  const items = splitList(list ?? USUAL);
  const signals = (items.length > 0 ? items : ['']).flatMap((item) => {
    const [, topic, fields] = FORM.exec(SHORT_NAMES.get(item) ?? item) ?? [];
    if (!topic) {
      throw new InputError(
        `"${item}" in record_signals is no signal.`,
        `${suggestName(item, SHORT_NAMES.keys())} Or give a topic and a field, such as scan.ranges[0].`,
      );
    }
    const path = fields.split(/[.[\]]+/).filter(Boolean);
    if (topic.startsWith('/')) return { column: item, topic, path };
    return robots.map(({ name, namespace }) => ({
      column: robots.length > 1 ? `${name}/${item}` : item,
      topic: joinNamespaces(namespace, topic),
      path,
    }));
  });
  if (signals.length <= MAX_COLUMNS) return signals;
  throw new InputError(
    `That makes ${signals.length} columns, and the limit is ${MAX_COLUMNS}.`,
    'Give fewer record_signals, or record to an .mcap file.',
  );
}

function readField(parent: object, key: string): unknown {
  if (Object.hasOwn(parent, key) || (key in parent && key !== 'constructor'))
    return (parent as Record<string, unknown>)[key];
  if (key === 'yaw' && 'w' in parent) return quaternionYaw(parent as Quaternion);
  // One name serves both types of cmd_vel.
  return 'twist' in parent && 'header' in parent
    ? readField(parent.twist as object, key)
    : undefined;
}

export type Cell = string | number | bigint | boolean | undefined;

/** Undefined beyond the end of an array. It throws an InputError for a field that there is not. */
export function readSignal({ column, topic, path }: Signal, message: unknown): Cell {
  let value = message;
  for (const key of path) {
    const parent = value instanceof Object ? value : {};
    const isList = 'length' in parent;
    value = readField(parent, key);
    if (value !== undefined && typeof value !== 'function') continue;
    if (isList && /^\d+$/.test(key)) return undefined;
    throw new InputError(
      `${topic} has no field "${key}" where the signal ${column} looks for it.`,
      isList ? 'Give an index, such as [0].' : suggestName(key, Object.keys(parent)),
    );
  }
  if (!(value instanceof Object)) return value as Cell;
  const next = 'length' in value ? '[0]' : `.${Object.keys(value)[0]}`;
  throw new InputError(
    `The signal ${column} is no single value.`,
    `Go on, as in ${column}${next}.`,
  );
}
