import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { McapStreamReader, type McapTypes } from '@mcap/core';
import { ZodError } from 'zod';
import { InputError, errorMessage } from '../core/errors.js';
import { readStart, readUserFile } from '../core/read-file.js';
import type { Codec } from '../ros/dds/codecs.js';
import {
  FORMAT_VERSION,
  JOURNAL_TOPIC,
  type JournalEntry,
  METADATA_NAME,
  parseEntry,
  type RecordedRun,
  runSchema,
} from './format.js';
import { codecOfSchema } from './schemas.js';

const BLOCK_BYTES = 2 ** 18;
/** No record of ours comes near this, so a longer one is a damaged length. */
const MAX_RECORD_BYTES = 2 ** 28;

export interface RecordedMessage {
  readonly kind: 'output';
  /** Nanoseconds. */
  readonly time: number;
  readonly topic: string;
  readonly codec: Codec;
  readonly data: Uint8Array;
}

/** Reads a recording from its start, and needs neither its index nor its end. */
export class BagReader {
  readonly run: RecordedRun;
  readonly #file: string;
  readonly #descriptor: number;
  readonly #stream = new McapStreamReader();
  readonly #block = Buffer.alloc(BLOCK_BYTES);
  readonly #codecs = new Map<number, Codec>();
  readonly #channels = new Map<number, McapTypes.Channel>();
  /** What ended the reading before the file's proper end, if anything did. */
  damage: string | undefined;

  /** Throws an InputError unless the file is a recording that this version can read. */
  constructor(file: string) {
    this.#file = file;
    const start = readStart(file, 5);
    // For its account of why a file cannot be read.
    if (start.length === 0) readUserFile(file, { kind: 'recording', maxBytes: Infinity });
    if (start.toString('latin1') !== '\x89MCAP')
      throw this.#refuse(
        statSync(file).size === 0 ? 'This file is empty.' : 'This is no MCAP file.',
      );
    this.#descriptor = openSync(file, 'r');
    try {
      this.run = this.#readRun();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** The next journal entry, or message that a replay should give, or with `all` any. Undefined at the end. */
  next({ all = false } = {}): JournalEntry | RecordedMessage | undefined {
    try {
      for (let record; !this.damage && (record = this.#nextRecord());) {
        if (record.type === 'Schema' && !this.#codecs.has(record.id))
          this.#codecs.set(record.id, codecOfSchema(Buffer.from(record.data).toString()));
        if (record.type === 'Channel') this.#channels.set(record.id, record);
        if (record.type !== 'Message') continue;
        const { topic = '', schemaId = 0 } = this.#channels.get(record.channelId) ?? {};
        const codec = this.#codecs.get(schemaId);
        if (!codec) throw new Error(`${topic} has no schema`);
        const { data, sequence, logTime } = record;
        const time = Number(logTime);
        if (topic === JOURNAL_TOPIC) {
          const entry = parseEntry((codec.decode(data) as { data: string }).data);
          if (entry.time !== time) throw new Error('an entry of its journal is out of place');
          return entry;
        }
        if (all || sequence > 0) return { kind: 'output', time, topic, codec, data };
      }
      if (!this.#stream.done()) this.damage ??= 'its end is cut off';
    } catch (error) {
      const isJournal = error instanceof ZodError || error instanceof SyntaxError;
      this.damage = isJournal
        ? 'an entry of its journal is malformed'
        : errorMessage(error).replace(/\s+/g, ' ').slice(0, 200);
    }
    return undefined;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #nextRecord(): McapTypes.TypedMcapRecord | undefined {
    for (;;) {
      const record = this.#stream.nextRecord();
      if (record || this.#stream.done()) return record;
      if (this.#stream.bytesRemaining() > MAX_RECORD_BYTES) throw new Error('a record is too long');
      const count = readSync(this.#descriptor, this.#block);
      if (count === 0) return undefined;
      this.#stream.append(this.#block.subarray(0, count));
    }
  }

  #refuse(problem: string, fix = 'Give a file that record:=FILE.mcap wrote.'): InputError {
    return new InputError(problem, fix, { file: this.#file });
  }

  #readRun(): RecordedRun {
    const damaged = this.#refuse("The recording's start is damaged or cut off.");
    let record;
    try {
      record = this.#nextRecord() && this.#nextRecord();
    } catch {
      // Compressed chunks, which only others write, or damage.
      record = null;
    }
    if (record === undefined) throw damaged;
    if (record?.type !== 'Metadata' || record.name !== METADATA_NAME)
      throw this.#refuse('This MCAP file is no recording as rayrover writes them.');
    const version = Number(record.metadata.get('version'));
    if (version > FORMAT_VERSION) {
      throw this.#refuse(
        `This recording has version ${version}, and this rayrover reads up to ${FORMAT_VERSION}.`,
        'Replay it with a newer rayrover.',
      );
    }
    if (version !== FORMAT_VERSION) throw damaged;
    try {
      return runSchema.parse(JSON.parse(record.metadata.get('run') ?? ''));
    } catch {
      throw damaged;
    }
  }
}
