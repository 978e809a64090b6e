import type { FittedSensor } from '../../src/model/range-sensor.js';
import { POSE_STRIDE } from '../../src/raycast/caster.js';
import type { LaserFaults } from '../../src/ros/topics/laser-faults.js';
import {
  type LiveSensor,
  openOutputs,
  type ScanOutput,
} from '../../src/ros/topics/scan-outputs.js';
import { blankTime } from '../../src/runtime/blank-messages.js';
import { SECOND } from '../../src/runtime/clock.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { POSE_PERIOD, type PoseHistory } from '../../src/sensors/pose-history.js';
import type { RangeSensor } from '../../src/sensors/range-sensor.js';
import { MountPose } from '../../src/sensors/sensor-mount.js';
import { ScanFaults } from '../../src/sim/faults/scan-faults.js';

const DROP_REPORT_SECONDS = 5;

export function scanPeriod({ spec }: FittedSensor): number {
  return Math.round(SECOND / spec.rate);
}

/**
 * Takes one sensor's scans at the multiples of its period, as soon as the base's poses reach them.
 * So the base's transform for a scan's stamp has always been sent before the scan.
 */
export class Scanner {
  readonly #context: NodeContext<{ readonly use_sim_time: boolean }>;
  readonly #sensor: RangeSensor;
  readonly #history: PoseHistory;
  readonly #mount: MountPose;
  readonly #outputs: ScanOutput[];
  readonly #faults: ScanFaults | undefined;
  readonly #period: number;
  /** From a scan's first ray to its last: one period with skew, else none. */
  readonly #sweep: number;
  readonly #poses: Float64Array;
  readonly #stamp = blankTime();
  /** The number of the next scan, which ends that many periods in. */
  #next: number;
  #casting = false;
  #dropped = 0;

  constructor(
    context: NodeContext<{ readonly use_sim_time: boolean }>,
    fitted: LiveSensor,
    sensor: RangeSensor,
    history: PoseHistory,
    faults?: LaserFaults,
  ) {
    const { skew } = sensor.spec;
    this.#context = context;
    this.#sensor = sensor;
    this.#history = history;
    this.#mount = new MountPose(fitted.mount);
    this.#faults = faults && new ScanFaults(faults.active, sensor.spec);
    this.#outputs = openOutputs(
      context,
      sensor,
      fitted,
      this.#stamp,
      this.#faults,
      faults?.traffic,
    );
    this.#period = scanPeriod(fitted);
    this.#sweep = skew ? this.#period : 0;
    this.#poses = new Float64Array(skew ? 2 * POSE_STRIDE : POSE_STRIDE);
    this.#next = Math.ceil((Math.max(history.latest, POSE_PERIOD) + this.#sweep) / this.#period);
  }

  /** The time that the base's poses must reach for the next scan. */
  get due(): number {
    return this.#next * this.#period;
  }

  /** Takes the scans that are due. Time waits for any that go to other threads. */
  scan(): void {
    const cast = this.#casting ? undefined : this.#takeDue();
    if (cast) this.#context.clock.waitFor(cast);
  }

  watchForDrops(): void {
    const { log, parameters } = this.#context;
    const waiting = parameters.use_sim_time ? 'compose the nodes' : 'set use_sim_time:=true';
    this.#context.poll(DROP_REPORT_SECONDS, () => {
      if (this.#dropped > 1) {
        log.warn(
          `${this.#sensor.spec.name} cannot keep up, and dropped ${this.#dropped} scans in ` +
            `${DROP_REPORT_SECONDS} s. Lower its rate, or ${waiting} so that time waits.`,
        );
      }
      this.#dropped = 0;
    });
  }

  /** Returns a promise only while a cast is on other threads. */
  #takeDue(): void | Promise<void> {
    const history = this.#history;
    while (this.due <= history.latest) {
      const sample = this.#next++;
      const end = sample * this.#period;
      if (end - this.#sweep < history.resumed || !this.#isWanted()) continue;
      // Simulated time that waits for us never gets this far ahead.
      if (history.latest + this.#context.clock.lag - end >= this.#period + POSE_PERIOD) {
        this.#dropped++;
        continue;
      }
      history.stamp(end - this.#sweep, this.#stamp);
      this.#place(end - this.#sweep, 0);
      if (this.#sweep > 0) this.#place(end, POSE_STRIDE);
      const cast = this.#sensor.scan(this.#poses, sample);
      if (cast) return this.#sendAfter(cast);
      this.#send();
    }
  }

  async #sendAfter(cast: Promise<void>): Promise<void> {
    this.#casting = true;
    await cast;
    this.#casting = false;
    this.#send();
    await this.#takeDue();
  }

  #place(time: number, at: number): void {
    this.#mount.moveTo(time / SECOND);
    this.#mount.inWorld(this.#history.at(time), this.#poses, at);
  }

  #isWanted(): boolean {
    for (let i = 0; i < this.#outputs.length; i++) if (this.#outputs[i].isWanted()) return true;
    // Which scan a freeze holds must not depend on who listens.
    return this.#faults?.active ?? false;
  }

  #send(): void {
    if (this.#faults?.active) {
      if (!this.#faults.apply(this.#sensor, this.#next - 1)) return;
      this.#faults.restamp(this.#stamp);
    }
    for (let i = 0; i < this.#outputs.length; i++) {
      if (this.#outputs[i].isWanted()) this.#outputs[i].send();
    }
  }
}
