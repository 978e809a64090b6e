import type { RobotView } from '../../src/cockpit/protocol.js';

export const HISTORY_MS = 15_000;
const SAMPLE_MS = 80;

export interface SpeedSample extends Pick<RobotView, 'commanded' | 'actual'> {
  /** Milliseconds, by the page's own clock. */
  readonly at: number;
}

/** The last seconds of one robot's speeds, for the chart. */
export class SpeedHistory {
  readonly samples: SpeedSample[] = [];

  add(at: number, { commanded, actual }: RobotView): void {
    if (at - (this.samples.at(-1)?.at ?? -Infinity) < SAMPLE_MS) return;
    this.samples.push({ at, commanded, actual });
    while (this.samples[0].at < at - HISTORY_MS) this.samples.shift();
  }
}
