import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { McapIndexedReader, McapStreamReader } from '@mcap/core';
import { startSimulation } from '../../src/api/index.js';
import { scratchFolder } from './files.js';

/** Records what `script` does to a paused simulation, and resolves to the file. */
export async function record(script, options = {}, name = 'run.mcap') {
  const file = join(scratchFolder(), name);
  await using simulation = await startSimulation({ record: file, ...options });
  await script(simulation);
  return file;
}

/** The records of an MCAP file from its start, with their checksums checked. It needs no end. */
export function recordsOf(file) {
  const stream = new McapStreamReader({ validateCrcs: true });
  stream.append(readFileSync(file));
  const records = [];
  for (let next; (next = stream.nextRecord());) records.push(next);
  return records;
}

/** Reads through the index, as Foxglove does, and decodes with nothing but the file's own schemas. */
export async function readBag(file) {
  const bytes = readFileSync(file);
  const reader = await McapIndexedReader.Initialize({
    readable: {
      size: async () => BigInt(bytes.length),
      read: async (offset, size) => bytes.subarray(Number(offset), Number(offset + size)),
    },
  });
  const decoders = new Map();
  for (const { id, data } of reader.schemasById.values()) {
    const definitions = parse(Buffer.from(data).toString(), { ros2: true });
    decoders.set(id, new MessageReader(definitions, { timeType: 'sec,nanosec' }));
  }
  const topics = {};
  for await (const { channelId, data, logTime } of reader.readMessages({ validateCrcs: true })) {
    const { topic, schemaId } = reader.channelsById.get(channelId);
    const message = decoders.get(schemaId).readMessage(Uint8Array.from(data));
    (topics[topic] ??= []).push(Object.defineProperty(message, 'logTime', { value: logTime }));
  }
  return { reader, topics };
}
