import { blankTime } from '../runtime/blank-messages.js';
import type { NodeContext } from '../runtime/node.js';
import { type BagChannel, BagWriter, type Topic } from './bag-writer.js';
import {
  entryText,
  JOURNAL_TOPIC,
  JOURNAL_TYPE,
  type JournalEntry,
  type RecordedRun,
} from './format.js';
import type { OutputFile } from './output-file.js';
import { findRos } from '../ros/dds/environment.js';
import { stampNanoseconds } from '../runtime/stamps.js';
import { RELIABLE } from '../runtime/transport.js';
import type { Sink, Source } from './sink.js';
import { topicMatcher, unmatched } from './topic-choice.js';

const JOURNAL: Topic = { name: JOURNAL_TOPIC, type: JOURNAL_TYPE, qos: RELIABLE };
/** Of a topic's own messages, this many are known again when DDS hands them back. */
const ECHOES_KEPT = 2000;

type Context = NodeContext<{ readonly use_sim_time: boolean }>;

export class McapSink implements Sink {
  readonly takes: (topic: string) => boolean;
  readonly #context: Context;
  readonly #bag: BagWriter;
  readonly #run: RecordedRun;
  readonly #repeatable: boolean;
  readonly #channels = new Map<string, BagChannel | undefined>();
  /** The bytes of a topic's latest own messages, as text. */
  readonly #echoes = new Map<string, Set<string>>();
  readonly #stamp = blankTime();

  constructor(context: Context, out: OutputFile, run: RecordedRun) {
    const matches = topicMatcher(run.topics, run.namespace);
    this.takes = (topic) => topic !== JOURNAL_TOPIC && matches(topic);
    this.#context = context;
    this.#bag = new BagWriter(out, run, (context.graph.distro && findRos()?.prefixes) || []);
    this.#run = run;
    this.#repeatable = run.unrepeatable === undefined;
  }

  write(topic: Topic, message: unknown, source: Source): void {
    const channel = this.#findChannel(topic);
    if (!channel) return;
    const data = channel.encode(message);
    if (topic.qos.latched) this.expectEchoes(topic);
    const own = this.#echoes.get(topic.name);
    if (own && source === 'network') {
      if (own.has(data.toString('latin1'))) return;
    } else if (own && own.add(data.toString('latin1')).size > ECHOES_KEPT) {
      const [oldest] = own;
      own.delete(oldest);
    }
    channel.write(data, this.#time(), this.#repeatable && source === 'simulation');
  }

  expectEchoes({ name }: Topic): void {
    if (!this.#echoes.has(name)) this.#echoes.set(name, new Set());
  }

  note(entry: JournalEntry): void {
    this.write(JOURNAL, { data: entryText(entry) }, 'process');
  }

  flush(): void {
    this.#bag.mcap.flush();
  }

  close(): void {
    const topics = [...this.#channels.keys()].map((key) => key.split(' ')[0]);
    const absent = unmatched(this.#run.arguments.record_topics, this.#run.namespace, topics);
    if (absent.length > 0) this.#context.log.warn(`Nothing came on ${absent.join(', ')}.`);
    this.#bag.mcap.close();
  }

  #findChannel(topic: Topic): BagChannel | undefined {
    const key = `${topic.name} ${topic.type}`;
    if (this.#channels.has(key)) return this.#channels.get(key);
    const channel = this.#bag.open(topic);
    this.#channels.set(key, channel);
    if (!channel)
      this.#context.log.warn(`${topic.name} is not recorded: ${topic.type} is not installed.`);
    return channel;
  }

  /** Where the clock is our own, its count is taken, which a reset does not turn back. */
  #time(): bigint {
    const { clock, parameters } = this.#context;
    if (this.#repeatable) return BigInt(clock.now);
    if (!parameters.use_sim_time) return BigInt(Date.now()) * 1_000_000n;
    clock.stamp(this.#stamp);
    return stampNanoseconds(this.#stamp);
  }
}
