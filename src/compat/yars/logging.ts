// An experiment's <logging>: sources give columns, and sinks write a row of them at each step.
import { closeSync, ftruncateSync } from 'node:fs';
import { checkOutputs, openOutput, writeAll } from '../../core/write-file.js';
import type { XmlElement } from '../../formats/xml/xml-file.js';
import {
  listKnown,
  lookUp,
  readChoice,
  readCount,
  readFlag,
  readNumber,
  readText,
} from '../../formats/yars/attributes.js';
import type { Experiment } from '../../formats/yars/load-experiment.js';
import { poseFromTransform } from '../../math/transform.js';
import { remap } from './channel.js';
import type { Robot } from './robot.js';

const COORDINATES = { x: 'x', y: 'y', z: 'z', alpha: 'roll', beta: 'pitch', gamma: 'yaw' } as const;
const SINKS = ['csv', 'file', 'console'];
const MAX_PRECISION = 20;

type Column = readonly [title: string, read: () => number];
type Source = (element: XmlElement, robots: readonly Robot[]) => Column[];

interface Sink {
  /** Unset, it is the console. */
  readonly file?: string;
  readonly header: string;
  /** Empty at a step that is not logged. */
  formatRow(step: number): string;
}

/** Where several robots have the name, the first counts. */
function findTarget<Value>(
  element: XmlElement,
  robots: readonly Robot[],
  list: (robot: Robot) => Iterable<readonly [string, Value]>,
): [Value, Robot] {
  const all = robots.flatMap((robot) =>
    [...list(robot)].map(([name, value]): [string, [Value, Robot]] => [name, [value, robot]]),
  );
  return lookUp(element, 'target', new Map(all.reverse()));
}

const SOURCES: Readonly<Record<string, Source>> = {
  object(element, robots) {
    const [link, robot] = findTarget(element, robots, ({ links }) => links);
    return listKnown(element, ['use']).map((use) => {
      const name = readChoice(use, 'value', Object.keys(COORDINATES)) as keyof typeof COORDINATES;
      return [name, () => poseFromTransform(robot.locate(link))[COORDINATES[name]]];
    });
  },
  sensor(element, robots) {
    const [channels] = findTarget(element, robots, ({ sensors }) =>
      sensors.map((one) => [one.name, one.channels] as const),
    );
    return channels.flatMap((channel, i) =>
      listKnown(element, ['internal', 'external']).map(({ name }): Column => [
        channels.length > 1 ? `${i} ${name}` : name,
        () => (name === 'internal' ? channel.internal : channel.external),
      ]),
    );
  },
  actuator(element, robots) {
    const [{ drives }] = findTarget(element, robots, ({ actuators }) => actuators);
    const kinds = ['internal', 'external', 'desired', 'appliedForce', 'appliedVelocity'];
    return listKnown(element, kinds).flatMap(({ name }) =>
      drives.map((drive, i): Column => {
        const channel = drive.channels.at(-1);
        const ranges = channel?.ranges;
        const readers: Record<string, () => number> = {
          internal: () => drive.deflection,
          external: () =>
            ranges ? remap(drive.deflection, ranges.domain, ranges.mapping) : drive.deflection,
          desired: () => channel?.internal ?? 0,
          appliedForce: () => drive.force,
          appliedVelocity: () => drive.speed,
        };
        const title = name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
        return [drives.length > 1 ? `${i + 1} ${title}` : title, readers[name]];
      }),
    );
  },
};

function quote(title: string): string {
  return /[",\n]/.test(title) ? `"${title.replaceAll('"', '""')}"` : title;
}

function readSink(sink: XmlElement, logging: XmlElement, robots: readonly Robot[]): Sink {
  const sources = logging.children().filter(({ name }) => Object.hasOwn(SOURCES, name));
  const byTarget = new Map(sources.map((source) => [readText(source, 'target'), source]));
  const columns = listKnown(sink, ['target']).flatMap((target) => {
    const source = lookUp(target, 'name', byTarget);
    const digits = Math.min(readCount(source, 'precision', 3), MAX_PRECISION);
    return SOURCES[source.name](source, robots).map(([title, read]) => ({
      title: quote(`${readText(source, 'target')} ${title}`),
      format: (): string => read().toFixed(digits),
    }));
  });
  const isCsv = sink.name === 'csv';
  const hasStep = readFlag(sink, 'usetimestep');
  const [start, stop] = [readNumber(sink, 'start', 0), readNumber(sink, 'stop', -1)];
  const now = new Date().toISOString().slice(0, 19).replace(/\D/g, '-');
  const ending = `${readFlag(sink, 'date', true) ? `-${now}` : ''}.${isCsv ? 'csv' : 'txt'}`;
  const titles = columns.map(({ title }) => title).join(isCsv ? ',' : ', ');
  return {
    file: sink.name === 'console' ? undefined : readText(sink, 'name') + ending,
    header: `# ${hasStep ? 'time step, ' : ''}${titles}\n`,
    formatRow(step) {
      if (step < start || (stop >= 0 && step > stop)) return '';
      const values = columns.map(({ format }) => format());
      return `${(hasStep ? [step, ...values] : values).join(isCsv ? ',' : ' ')}\n`;
    },
  };
}

/** A line of every body's pose for each frame, and the list of their names. */
function readBlender(sink: XmlElement, robots: readonly Robot[], frequency: number): Sink[] {
  const every = frequency / (readCount(sink, 'framerate', 0) || frequency);
  if (!Number.isInteger(every))
    throw sink.refuse(
      `has a framerate that does not divide ${frequency} Hz`,
      'Give one that does.',
    );
  const bodies = robots.flatMap((robot) =>
    [...robot.links].map(([name, link]) => ({
      name: quote(`${robot.spec.name} ${name}`),
      robot,
      link,
    })),
  );
  const formatRow = (step: number): string => {
    if (step % every > 0 && step > 1) return '';
    const poses = bodies.flatMap(({ name, robot, link }) => {
      const pose = poseFromTransform(robot.locate(link));
      return [name, ...Object.values(COORDINATES).map((key) => Number(pose[key].toFixed(6)))];
    });
    return `${['Frame', step, ...poses].join(',')}\n`;
  };
  const file = sink.attribute('cfg');
  const header = `Frame Index\n${bodies.map(({ name }) => `${name}\n`).join('')}`;
  return [
    { file: readText(sink, 'name'), header: '', formatRow },
    ...(file ? [{ file, header, formatRow: () => '' }] : []),
  ];
}

export class Log {
  readonly #sinks: readonly Sink[];
  readonly #open: { sink: Sink; descriptor?: number; text: string }[] = [];

  /** It checks that its files may be written, and makes none. */
  constructor(
    { logging, ignored, frequency }: Experiment,
    robots: readonly Robot[],
    readonly options: { readonly force?: boolean; print(text: string): void },
  ) {
    const unread = ['gnuplot', 'selforg', 'controller'];
    ignored.sift(logging, [...Object.keys(SOURCES), ...SINKS, 'blender'], unread);
    this.#sinks =
      logging?.children().flatMap((sink) => {
        if (sink.name === 'blender') return readBlender(sink, robots, frequency);
        const isUsed = SINKS.includes(sink.name) && sink.children().length > 0;
        return isUsed ? readSink(sink, logging, robots) : [];
      }) ?? [];
    checkOutputs(this.#sinks.flatMap(({ file }) => (file ? { file, force: options.force } : [])));
  }

  get isEmpty(): boolean {
    return this.#sinks.length === 0;
  }

  open(): void {
    for (const sink of this.#sinks) {
      const descriptor = sink.file ? openOutput(sink.file, this.options) : undefined;
      if (descriptor !== undefined) ftruncateSync(descriptor);
      this.#open.push({ sink, descriptor, text: sink.header });
    }
  }

  addRow(step: number): void {
    for (const one of this.#open) one.text += one.sink.formatRow(step);
  }

  flush(): void {
    for (const one of this.#open) {
      if (one.descriptor === undefined) this.options.print(one.text);
      else writeAll(one.descriptor, Buffer.from(one.text));
      one.text = '';
    }
  }

  close(): void {
    this.flush();
    for (const { descriptor } of this.#open.splice(0))
      if (descriptor !== undefined) closeSync(descriptor);
  }
}
