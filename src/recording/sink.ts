import type { Topic } from './bag-writer.js';
import type { JournalEntry } from './format.js';

/**
 * `simulation` is what a replay gives again, and `process` all else that is published here. `input`
 * is what the simulation was sent. `network` came over DDS, which also echoes this process's own.
 */
export type Source = 'simulation' | 'process' | 'input' | 'network';

/** A file's format. Each method may throw a Failure, after which only `close` is called. */
export interface Sink {
  takes(topic: string): boolean;
  write(topic: Topic, message: unknown, source: Source): void;
  /** From now on this topic is heard on the network too. */
  expectEchoes?(topic: Topic): void;
  note?(entry: JournalEntry): void;
  flush(): void;
  close(): void;
}
