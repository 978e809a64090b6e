import { stringify } from 'yaml';
import type { Codec } from '../ros/dds/codecs.js';
import type { Qos } from '../runtime/transport.js';
import { FORMAT_VERSION, METADATA_NAME, type RecordedRun } from './format.js';
import { McapFileWriter } from './mcap-writer.js';
import type { OutputFile } from './output-file.js';
import { codecOfSchema, schemaText } from './schemas.js';

export interface Topic {
  readonly name: string;
  readonly type: string;
  readonly qos: Qos;
}

export interface BagChannel {
  readonly encode: Codec['encode'];
  /** @param repeatable Whether a replay should give it again. Only such are numbered, from 1. */
  write(data: Uint8Array, time: bigint, repeatable: boolean): void;
}

/** In rmw's numbers, as Humble writes them and later distributions still read them. */
function qosText({ reliable, latched, depth }: Qos): string {
  const unset = (): object => ({ sec: 0, nsec: 0 });
  return stringify([
    {
      ...{ history: 1, depth, reliability: reliable ? 1 : 2, durability: latched ? 1 : 2 },
      ...{ deadline: unset(), lifespan: unset(), liveliness: 1 },
      ...{ liveliness_lease_duration: unset(), avoid_ros_namespace_conventions: false },
    },
  ]);
}

/** An MCAP file as rosbag2 would write it. */
export class BagWriter {
  readonly mcap: McapFileWriter;
  readonly #prefixes: readonly string[];
  readonly #types = new Map<string, { text: string; codec: Codec; id?: number } | undefined>();

  /** @param prefixes Those of the ROS 2 in use, if there is one. */
  constructor(out: OutputFile, run: RecordedRun, prefixes: readonly string[]) {
    const metadata = new Map([
      ['version', String(FORMAT_VERSION)],
      ['run', JSON.stringify(run)],
    ]);
    const header = { profile: 'ros2', library: `rayrover ${run.platform.rayrover}` };
    this.mcap = new McapFileWriter(out, header, { name: METADATA_NAME, metadata });
    this.#prefixes = prefixes;
  }

  /** Undefined if the type's definition is not at hand. */
  open({ name, type, qos }: Topic): BagChannel | undefined {
    if (!this.#types.has(type)) {
      const text = schemaText(type, this.#prefixes);
      this.#types.set(type, text === undefined ? undefined : { text, codec: codecOfSchema(text) });
    }
    const known = this.#types.get(type);
    if (!known) return undefined;
    const { mcap } = this;
    known.id ??= mcap.addSchema({ name: type, encoding: 'ros2msg', data: Buffer.from(known.text) });
    const channelId = mcap.addChannel({
      topic: name,
      schemaId: known.id,
      messageEncoding: 'cdr',
      metadata: new Map([['offered_qos_profiles', qosText(qos)]]),
    });
    let count = 0;
    return {
      encode: known.codec.encode,
      write(data, time, repeatable) {
        const sequence = repeatable ? (count++ % 0xffffffff) + 1 : 0;
        mcap.addMessage({ channelId, sequence, logTime: time, publishTime: time, data });
      },
    };
  }
}
