// The library's own writer is asynchronous, and can neither end a chunk on time nor take one back
// that did not fit. So this one puts the library's records together itself.
import { crc32 } from 'node:zlib';
import { McapChunkBuilder, McapRecordBuilder, type McapTypes, Opcode } from '@mcap/core';
import type { OutputFile } from './output-file.js';

const CHUNK_BYTES = 256 * 1024;
/** Generous, for the summary's fixed parts, and for a channel's share of an index and the counts. */
const [END_BYTES, BYTES_PER_CHANNEL] = [8192, 32];

interface ChunkTotals {
  readonly first: bigint;
  readonly last: bigint;
  readonly counts: ReadonlyMap<number, bigint>;
}

function encodeRecords(build: (records: McapRecordBuilder) => unknown): Uint8Array {
  const records = new McapRecordBuilder();
  build(records);
  return records.buffer;
}

/**
 * Writes an indexed MCAP file. Until `close` adds the index, each chunk is followed by an ending,
 * since readers that start at the end refuse a file without one, as a kill would leave it.
 */
export class McapFileWriter {
  readonly #out: OutputFile;
  readonly #chunk = new McapChunkBuilder({ useMessageIndex: true });
  readonly #records = new McapRecordBuilder();
  /** The parts of the summary. */
  readonly #schemas = new McapRecordBuilder();
  readonly #channels = new McapRecordBuilder();
  readonly #chunkIndexes = new McapRecordBuilder();
  readonly #metadataIndex: Uint8Array;
  readonly #bareEnding: Uint8Array;
  #schemaCount = 0;
  #channelCount = 0;
  #chunkCount = 0;
  #totals: ChunkTotals | undefined;
  /** What the summary may name: only that which has reached the disk. */
  #saved = { schemaCount: 0, channelCount: 0, schemaBytes: 0, channelBytes: 0 };
  /** Where the last two chunks start. */
  #starts: number[] = [];

  constructor(out: OutputFile, header: McapTypes.Header, metadata: McapTypes.Metadata) {
    const records = this.#records;
    records.writeMagic();
    records.writeHeader(header);
    const offset = BigInt(records.length);
    const length = records.writeMetadata(metadata);
    this.#metadataIndex = encodeRecords((index) =>
      index.writeMetadataIndex({ name: metadata.name, offset, length }),
    );
    this.#out = out;
    this.#bareEnding = this.#ending([]);
    out.append(records.buffer, { spare: END_BYTES, tail: this.#bareEnding });
  }

  addSchema(schema: Omit<McapTypes.Schema, 'id'>): number {
    const id = ++this.#schemaCount;
    this.#chunk.addSchema({ ...schema, id });
    this.#schemas.writeSchema({ ...schema, id });
    return id;
  }

  addChannel(channel: Omit<McapTypes.Channel, 'id'>): number {
    const id = ++this.#channelCount;
    this.#chunk.addChannel({ ...channel, id });
    this.#channels.writeChannel({ ...channel, id });
    return id;
  }

  addMessage(message: McapTypes.Message): void {
    this.#chunk.addMessage(message);
    if (this.#chunk.byteLength >= CHUNK_BYTES) this.flush();
  }

  /** Throws a Failure if the chunk does not fit. Then only `close` may follow. */
  flush(): void {
    const [chunk, records] = [this.#chunk, this.#records];
    if (chunk.numMessages === 0) return;
    const { messageStartTime, messageEndTime, buffer } = chunk;
    const uncompressedSize = BigInt(buffer.length);
    const shared = { messageStartTime, messageEndTime, uncompressedSize, compression: '' };
    const start = this.#out.size;
    records.reset();
    const chunkLength = records.writeChunk({
      ...shared,
      uncompressedCrc: crc32(buffer),
      records: buffer,
    });
    const messageIndexOffsets = new Map<number, bigint>();
    const counts = new Map(this.#totals?.counts);
    for (const index of chunk.indices) {
      const { channelId, records: entries } = index;
      if (entries.length === 0) continue;
      messageIndexOffsets.set(channelId, BigInt(start + records.length));
      counts.set(channelId, (counts.get(channelId) ?? 0n) + BigInt(entries.length));
      records.writeMessageIndex(index);
    }
    chunk.reset();
    this.#out.append(records.buffer, { spare: this.#summaryBytes(), tail: this.#bareEnding });

    this.#chunkIndexes.writeChunkIndex({
      ...shared,
      chunkStartOffset: BigInt(start),
      chunkLength,
      messageIndexOffsets,
      messageIndexLength: BigInt(records.length) - chunkLength,
      compressedSize: uncompressedSize,
    });
    const { first = messageStartTime, last = messageEndTime } = this.#totals ?? {};
    this.#totals = {
      first: first < messageStartTime ? first : messageStartTime,
      last: last > messageEndTime ? last : messageEndTime,
      counts,
    };
    this.#chunkCount++;
    this.#starts = [...this.#starts.slice(-1), start];
    this.#saved = {
      schemaCount: this.#schemaCount,
      channelCount: this.#channelCount,
      schemaBytes: this.#schemas.length,
      channelBytes: this.#channels.length,
    };
  }

  /** Ends the file after the last chunk that was flushed. */
  close(): void {
    const out = this.#out;
    out.releaseReserve();
    try {
      out.append(this.#ending(this.#summary()));
    } catch (error) {
      // A limit on the file's size, which no reserve helps. A file is valid without a summary too.
      this.#endBare();
      throw error;
    } finally {
      out.close();
    }
  }

  #endBare(): void {
    for (const size of [this.#out.size, ...this.#starts.toReversed()]) {
      try {
        this.#out.cutTo(size);
        return this.#out.append(this.#bareEnding);
      } catch {
        // One chunk less, then.
      }
    }
  }

  #summaryBytes(): number {
    const known = this.#schemas.length + this.#channels.length + this.#chunkIndexes.length;
    return known + END_BYTES + BYTES_PER_CHANNEL * this.#channelCount;
  }

  #summary(): [Opcode, Uint8Array][] {
    const { schemaCount, channelCount, schemaBytes, channelBytes } = this.#saved;
    const { first = 0n, last = 0n, counts = new Map<number, bigint>() } = this.#totals ?? {};
    const statistics = encodeRecords((records) =>
      records.writeStatistics({
        ...{ schemaCount, channelCount, chunkCount: this.#chunkCount },
        ...{ attachmentCount: 0, metadataCount: 1, messageStartTime: first, messageEndTime: last },
        messageCount: [...counts.values()].reduce((sum, count) => sum + count, 0n),
        channelMessageCounts: new Map(counts),
      }),
    );
    return [
      [Opcode.SCHEMA, this.#schemas.buffer.subarray(0, schemaBytes)],
      [Opcode.CHANNEL, this.#channels.buffer.subarray(0, channelBytes)],
      [Opcode.STATISTICS, statistics],
      [Opcode.METADATA_INDEX, this.#metadataIndex],
      [Opcode.CHUNK_INDEX, this.#chunkIndexes.buffer],
    ];
  }

  /** A checksum of 0 means none. Each chunk has its own. */
  #ending(summary: [Opcode, Uint8Array][]): Uint8Array {
    const dataEnd = encodeRecords((records) => records.writeDataEnd({ dataSectionCrc: 0 }));
    const groups = summary.filter(([, bytes]) => bytes.length > 0);
    const summaryStart = BigInt(this.#out.size + dataEnd.length);
    const footer = encodeRecords((records) => {
      let groupStart = summaryStart;
      for (const [groupOpcode, { length }] of groups) {
        records.writeSummaryOffset({ groupOpcode, groupStart, groupLength: BigInt(length) });
        groupStart += BigInt(length);
      }
      records.writeFooter({
        summaryStart: groups.length > 0 ? summaryStart : 0n,
        summaryOffsetStart: groups.length > 0 ? groupStart : 0n,
        summaryCrc: 0,
      });
      records.writeMagic();
    });
    return Buffer.concat([dataEnd, ...groups.map(([, bytes]) => bytes), footer]);
  }
}
