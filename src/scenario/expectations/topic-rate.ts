import { z } from 'zod';
import { block, numeric } from '../../core/schema.js';
import { suggestName } from '../../core/suggest.js';
import type { MessageType } from '../../runtime/messages.js';
import { BEST_EFFORT } from '../../runtime/transport.js';
import type { RunContext } from '../run/run-context.js';
import { defineExpectation, ROUNDING, needsAnyKey, topicName } from './kind.js';
import { isWithin, LIMITS_IN_ORDER, limitsText } from './limits.js';
import { Window, WINDOW_IN_ORDER, windowKeys } from './window.js';
import { clauses, inSeconds, rounded } from './wording.js';

/** Seconds between looks for a topic that has no publisher yet. */
const SEARCH_PERIOD = 0.1;

const hertz = numeric(z.number().min(0)).optional();
const schema = block({
  topic: topicName.describe("Of any type. A relative name is the robot's own."),
  at_least: hertz.describe('The least mean rate, in Hz of simulated time.'),
  at_most: hertz.describe('The greatest mean rate.'),
  longest_gap: numeric(z.number().positive())
    .optional()
    .describe('Seconds for which it may be silent.'),
  ...windowKeys,
})
  .refine(...needsAnyKey('at_least', 'at_most', 'longest_gap'))
  .refine(...LIMITS_IN_ORDER)
  .refine(...WINDOW_IN_ORDER)
  .describe(
    'A topic keeps its rate. Messages are timed as they arrive, so leave a margin for those from another process.',
  );

/** Listens once the topic has a publisher. The returned function says why it cannot, if so. */
function listen(
  { context }: RunContext,
  topic: string,
  hear: () => void,
): () => string | undefined {
  const { graph } = context;
  let type: string | undefined;
  const search = (): void => {
    if (type !== undefined) return;
    type = graph.publishers(topic).at(0)?.type;
    if (type === undefined || !graph.isInstalled(type)) return;
    context.subscribe(topic, type as MessageType, hear, { ...BEST_EFFORT, depth: 100 });
  };
  search();
  if (type === undefined) context.clock.every(SEARCH_PERIOD, 'world', search);
  return () => {
    if (type !== undefined)
      return graph.isInstalled(type) ? undefined : `its type, ${type}, is not installed`;
    const published = graph.topics().filter((name) => graph.publishers(name).length > 0);
    return `nothing publishes it. ${suggestName(topic, published)}`;
  };
}

class Arrivals {
  count = 0;
  /** The longest silence so far, and when it began. */
  gap = 0;
  gapStart = 0;
  last: number;
  #first = 0;

  constructor(readonly start: number) {
    this.last = start;
  }

  add(time: number): void {
    this.noteSilence(time);
    if (this.count++ === 0) this.#first = time;
    this.last = time;
  }

  noteSilence(now: number): void {
    if (now - this.last <= this.gap + ROUNDING) return;
    this.gap = now - this.last;
    this.gapStart = this.last;
  }

  /** Up to one interval of silence at each end is left out, so that a steady rate reads exactly. */
  rateUntil(end: number): number {
    if (this.count < 2) return this.count / (end - this.start);
    const span = this.last - this.#first;
    const interval = span / (this.count - 1);
    const before = Math.max(this.#first - this.start - interval, 0);
    const after = Math.max(end - this.last - interval, 0);
    return (this.count - 1) / (before + span + after);
  }
}

export const topicRate = defineExpectation(schema, (settings, robot, run) => {
  const { longest_gap: allowed = Infinity } = settings;
  const topic = robot.topic(settings.topic);
  const window = new Window(settings, run);
  const arrivals = new Arrivals(window.from);
  const obstacle = listen(run, topic, () => {
    if (window.isOpen) arrivals.add(run.time);
  });
  const hasFailed = (): boolean =>
    Math.max(arrivals.gap, window.end - arrivals.last) > allowed + ROUNDING;

  const rates = limitsText(settings, 'Hz');
  const expected = clauses(
    rates && `has a rate of ${rates}`,
    allowed < Infinity && `is never silent for over ${allowed} s`,
  );
  return window.judge(`${topic} ${expected}`, hasFailed, () => {
    const { end } = window;
    if (arrivals.count === 0) {
      return { passed: false, happened: obstacle() ?? 'no message came', at: end };
    }
    arrivals.noteSilence(end);
    const rate = arrivals.rateUntil(end);
    return {
      passed: isWithin(settings, rate) && !hasFailed(),
      happened:
        `it came at ${rounded(rate)} Hz, and its longest silence was ` +
        `${inSeconds(arrivals.gap)}, from ${inSeconds(arrivals.gapStart)}`,
      at: hasFailed() ? arrivals.gapStart : end,
      score: rates
        ? { name: `rate of ${topic}`, value: rate, unit: 'Hz' }
        : { name: `longest gap in ${topic}`, value: arrivals.gap, unit: 's' },
    };
  });
});
