import { packagePath } from '../../src/core/paths.js';
import { CONTROL_PERIOD } from '../../src/drive/wheel-pid.js';
import { defineNode, type NodeContext, type NodeDefinition } from '../../src/runtime/node.js';
import type { FileHash, RecordedRun } from '../../src/recording/format.js';
import { checkNewFile, OutputFile } from '../../src/recording/output-file.js';
import { Capture } from '../../src/recording/capture.js';
import { CsvSink } from '../../src/recording/csv-sink.js';
import { type FilesRead, hashFile, describePlatform } from '../../src/recording/provenance.js';
import type { Signal } from '../../src/recording/signals.js';
import type { Sink } from '../../src/recording/sink.js';

/** Wall seconds. A kill loses no more than this. */
const FLUSH_SECONDS = 0.5;
const DISCOVERY_SECONDS = 0.25;

type Context = NodeContext<{ readonly use_sim_time: boolean }>;

export interface RecordingPlan {
  readonly file: string;
  readonly run: Pick<RecordedRun, 'arguments' | 'namespace' | 'topics' | 'unrepeatable'>;
  readonly reads: FilesRead;
  /** For a CSV file. Unset, it is an MCAP file. */
  readonly signals?: readonly Signal[];
}

function hashFiles(files: Iterable<string>): FileHash[] {
  return [...files].flatMap((file) => {
    const sha256 = hashFile(file);
    return sha256 ? { file, sha256 } : [];
  });
}

async function openSink(context: Context, plan: RecordingPlan, out: OutputFile): Promise<Sink> {
  if (plan.signals) return new CsvSink(context, out, plan.signals);
  const { McapSink } = await import('../../src/recording/mcap-sink.js');
  return new McapSink(context, out, {
    ...plan.run,
    folder: process.cwd(),
    installation: packagePath(),
    platform: describePlatform(plan.run.arguments.backend ?? 'auto'),
    files: hashFiles(plan.reads.files),
  });
}

/** It must start before the nodes that it records. Only a launch can say what it needs to know. */
export function recorderFor(plan: RecordingPlan): NodeDefinition {
  const { file, reads } = plan;
  return defineNode({
    name: 'recorder',
    description: 'Writes topics to an MCAP file, or signals to a CSV file.',
    parameters: {},
    load: () => checkNewFile(file),

    async start(context) {
      context.onStop(() => reads.close());
      const out = new OutputFile(file);
      const sink = await openSink(context, plan, out).catch((error: unknown) => {
        out.close();
        throw error;
      });
      const capture = new Capture(context, sink);
      context.tapPoint.tap = capture;
      context.onStop(() => sink.close());
      context.onStop(() => capture.finish());
      reads.onNew = (read) =>
        hashFiles([read]).map((one) => capture.note({ kind: 'file', ...one }));
      context.poll(FLUSH_SECONDS, () => capture.use(() => sink.flush()));
      if (context.graph.distro) context.poll(DISCOVERY_SECONDS, () => capture.followNetwork());
      if (sink instanceof CsvSink)
        context.clock.every(CONTROL_PERIOD, 'end', () => capture.use(() => sink.addRow()));
      context.log.info(`Recording to ${file}.`);
    },
  });
}
