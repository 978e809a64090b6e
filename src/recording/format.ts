// What a recording holds beside the topics: how the run was started, and all that was done to it.
import { z } from 'zod';

export const FORMAT_VERSION = 1;
/** The name of the MCAP metadata record. Its keys are `version` and `run`. */
export const METADATA_NAME = 'rayrover';
export const JOURNAL_TOPIC = '/rayrover/journal';
export const JOURNAL_TYPE = 'std_msgs/msg/String';

const fileHash = z.object({ file: z.string(), sha256: z.string() });
export type FileHash = z.infer<typeof fileHash>;

export const runSchema = z.object({
  /** Those that bringup was given. */
  arguments: z.record(z.string(), z.string()),
  /** Where the launch was started, and where rayrover was installed. */
  folder: z.string(),
  installation: z.string(),
  /** rayrover's and Node's versions, the processor and the backend. */
  platform: z.record(z.string(), z.string()),
  files: z.array(fileHash),
  namespace: z.string(),
  topics: z.array(z.string()),
  /** Why the run cannot be repeated, if it cannot. */
  unrepeatable: z.string().optional(),
});
export type RecordedRun = z.infer<typeof runSchema>;

/** `time` is the clock's, in nanoseconds; `task` counts the simulation's timers begun at it. */
const place = { time: z.int().min(0), task: z.int().min(0) };
const input = { ...place, node: z.string(), name: z.string(), type: z.string() };
const entrySchema = z.discriminatedUnion('kind', [
  // `joined`: it came in one go with the message before, so no promise was settled between them.
  z.object({
    kind: z.literal('message'),
    ...input,
    value: z.unknown(),
    joined: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('request'), ...input, value: z.unknown(), answer: z.unknown() }),
  z.object({ kind: z.literal('mark'), ...place, name: z.string(), value: z.unknown() }),
  fileHash.extend({ kind: z.literal('file'), ...place }),
  z.object({ kind: z.literal('end'), ...place }),
]);
export type JournalEntry = z.infer<typeof entrySchema>;

const ARRAYS = [
  ...[Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array],
];

/** What JSON lacks becomes `{"$": kind, "value": …}`. No ROS field can be named `$`. */
function tagged(this: Record<string, unknown>, key: string): unknown {
  const value = this[key];
  if (typeof value === 'bigint') return { $: 'bigint', value: String(value) };
  if (Object.is(value, -0)) return { $: 'number', value: '-0' };
  if (typeof value === 'number' && !Number.isFinite(value))
    return { $: 'number', value: String(value) };
  const array = ArrayBuffer.isView(value) && ARRAYS.find((kind) => value instanceof kind);
  return array ? { $: array.name, value: Array.from(value as Uint8Array) } : value;
}

function untagged(_key: string, item: unknown): unknown {
  if (!(item instanceof Object && '$' in item && 'value' in item)) return item;
  if (item.$ === 'bigint') return BigInt(item.value as string);
  if (item.$ === 'number') return Number(item.value);
  const array = ARRAYS.find(({ name }) => name === item.$) as typeof Uint8Array | undefined;
  return array && Array.isArray(item.value) ? array.from(item.value) : item;
}

export function entryText(entry: JournalEntry): string {
  return JSON.stringify(entry, tagged);
}

export function parseEntry(text: string): JournalEntry {
  return entrySchema.parse(JSON.parse(text, untagged));
}
