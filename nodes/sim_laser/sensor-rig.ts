import { blankHeader, blankTime, stampedTransform } from '../../src/runtime/blank-messages.js';
import type { ByteSink } from '../../src/hardware/links/byte-link.js';
import { BACKENDS } from '../../src/raycast/caster.js';
import { checkBackend, parseThreads } from '../../src/raycast/create-caster.js';
import { SECOND } from '../../src/runtime/clock.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { parameter, type ParametersOf } from '../../src/runtime/parameters.js';
import { RangeSensor, type RangeSensorOptions } from '../../src/sensors/range-sensor.js';
import { MountPose, staysLevel } from '../../src/sensors/sensor-mount.js';
import type { Surroundings } from '../../src/world/bodies.js';
import type { Scene } from '../../src/world/world.js';
import { NOISE_PARAMETERS, TF_QOS } from '../../src/ros/parameters/common.js';
import { type Finding, LEVELS, openDiagnostics } from '../../src/ros/topics/diagnostics.js';
import type { LaserFaults } from '../../src/ros/topics/laser-faults.js';
import { ScanFaults } from '../../src/sim/faults/scan-faults.js';
import type { PoseSink } from './base-pose.js';
import type { Ld19Emulator } from '../../src/hardware/ld19/emulator.js';
import { POSE_PERIOD, PoseHistory } from '../../src/sensors/pose-history.js';
import type { LiveSensor } from '../../src/ros/topics/scan-outputs.js';
import { scanPeriod, Scanner } from './scanner.js';
import { GlimpsedSurroundings, SeenBodies } from './seen-bodies.js';

const REPORT_SECONDS = 1;

export const CASTING_PARAMETERS = {
  ...NOISE_PARAMETERS,
  backend: parameter('string', 'auto', 'The raycaster.', { choices: BACKENDS }),
  threads: parameter('string', 'auto', 'Threads that cast: auto, 0 for inline, or a number.'),
};

/** Throws an InputError if the backend cannot cast these sensors. */
export function readCastingOptions(
  { seed, noise, backend, threads }: ParametersOf<typeof CASTING_PARAMETERS>,
  sensors: readonly LiveSensor[],
): RangeSensorOptions {
  checkBackend(backend);
  for (const { spec, mount } of sensors) checkBackend(backend, staysLevel(mount), spec.pattern);
  return { seed, noise, backend, threads: parseThreads(threads) };
}

function describe(context: NodeContext, { spec, pattern, backend }: RangeSensor): string {
  const { rows, columns } = pattern;
  const topics = spec.outputs.map(({ topic }) => context.resolve(topic)).join(', ');
  const rays = rows === 1 ? `${columns} beams` : `${rows} x ${columns} rays`;
  return `${spec.name}: ${rays} at ${spec.rate} Hz, on the ${backend} backend, to ${topics}.`;
}

export interface Emulated {
  readonly lidar: LiveSensor;
  readonly emulator: Ld19Emulator;
}

/** A robot's range sensors, which scan as the poses of its base come in. */
export class SensorRig {
  /** Takes the base's next pose, and publishes the transforms of the mounts that move. */
  readonly follow: PoseSink;
  readonly #context: NodeContext<{ readonly use_sim_time: boolean }>;
  readonly #fitted: readonly LiveSensor[];
  readonly #history: PoseHistory;
  readonly #faults: LaserFaults | undefined;
  readonly #sensors: RangeSensor[] = [];
  readonly #scanners: Scanner[] = [];
  /** No scanner is due before this, so most ticks need not ask them. */
  #due = 0;
  #emulates = false;
  #surroundings: Surroundings | undefined;

  constructor(
    context: NodeContext<{ readonly use_sim_time: boolean }>,
    sensors: readonly LiveSensor[],
    bodyFrame: string,
    faults?: LaserFaults,
  ) {
    const history = new PoseHistory(2 * Math.max(0, ...sensors.map(scanPeriod)));
    const moving = sensors.filter(({ mount, publishTf }) => mount.motion && publishTf);
    const mounts = moving.map(({ mount }) => new MountPose(mount));
    const header = blankHeader(bodyFrame, blankTime());
    const message = {
      transforms: moving.map(({ frame }, i) => stampedTransform(header, frame, mounts[i])),
    };
    const tf = moving.length > 0 && context.publisher('/tf', 'tf2_msgs/msg/TFMessage', TF_QOS);
    this.#context = context;
    this.#fitted = sensors;
    this.#history = history;
    this.#faults = faults;
    this.follow = (stamp, pose, z) => {
      if (!history.add(stamp, pose, z) || !tf || !tf.wanted) return;
      history.stamp(history.latest, header.stamp);
      for (let i = 0; i < mounts.length; i++) mounts[i].moveTo(history.latest / SECOND);
      tf.publish(message);
    };
  }

  /** Has the sensors see the bodies that are put into the result. Call it before they start. */
  lookAround(): Surroundings {
    return (this.#surroundings ??= new GlimpsedSurroundings(() => this.#castsSoon()));
  }

  async start(scene: Scene, options: RangeSensorOptions): Promise<void> {
    for (const fitted of this.#fitted) {
      const { shadowing } = fitted;
      const beforeNoise = shadowing?.occludes ? shadowing.occlude.bind(shadowing) : undefined;
      const sensor = await this.#create(fitted, scene, { ...options, beforeNoise });
      this.#context.log.info(describe(this.#context, sensor));
      const scanner = new Scanner(this.#context, fitted, sensor, this.#history, this.#faults);
      scanner.watchForDrops();
      this.#due = 0;
      if (this.#scanners.push(scanner) > 1) continue;
      this.#context.clock.every(POSE_PERIOD / SECOND, 'sensors', () => this.#scan());
      this.#reportBackends();
    }
  }

  /** Runs one more lidar, which sends bytes in place of messages. */
  async emulate(
    { lidar, emulator }: Emulated,
    sink: ByteSink,
    scene: Scene,
    options: RangeSensorOptions,
  ): Promise<void> {
    this.#emulates = true;
    const inline = { ...options, threads: 0, beforeNoise: emulator.occlude };
    const sensor = await this.#create({ ...lidar, spec: emulator.spec }, scene, inline);
    this.#context.log.info(
      `${lidar.spec.name}: as an LD19's frames, on the ${sensor.backend} backend, to ${sink.name}.`,
    );
    const faults = this.#faults && new ScanFaults(this.#faults.active, lidar.spec, emulator.turn);
    this.#context.clock.every(POSE_PERIOD / SECOND, 'sensors', () =>
      emulator.emit(sensor, this.#history, sink, faults),
    );
  }

  async setScene(scene: Scene): Promise<void> {
    for (const sensor of this.#sensors) await sensor.setScene(scene);
  }

  #reportBackends(): void {
    const report = openDiagnostics(this.#context, 'simulation');
    const findings = (): Finding[] =>
      this.#sensors.map(({ spec, backend }) => ({
        name: spec.name,
        level: LEVELS.ok,
        message: `cast on ${backend}`,
        values: { backend },
      }));
    this.#context.clock.every(REPORT_SECONDS, 'end', () => report(findings));
  }

  #scan(): void {
    if (this.#history.latest < this.#due) return;
    const scanners = this.#scanners;
    this.#due = Infinity;
    for (let i = 0; i < scanners.length; i++) {
      scanners[i].scan();
      this.#due = Math.min(this.#due, scanners[i].due);
    }
  }

  /** Whether the base's next pose, if not its latest, calls for a cast. */
  #castsSoon(): boolean {
    return this.#emulates || this.#due <= this.#history.latest + POSE_PERIOD;
  }

  async #create(
    { spec, mount }: LiveSensor,
    scene: Scene,
    options: RangeSensorOptions,
  ): Promise<RangeSensor> {
    const context = this.#context;
    const moving = this.#surroundings && new SeenBodies(this.#surroundings, spec.pattern);
    const beforeCast = moving?.gather.bind(moving);
    const own = { source: `${context.name}/${spec.name}`, level: staysLevel(mount) };
    const sensor = await RangeSensor.create(spec, scene, {
      ...options,
      ...own,
      moving,
      beforeCast,
    });
    const isNews = this.#sensors.every(({ notice }) => notice !== sensor.notice);
    if (sensor.notice && isNews) context.log.warn(sensor.notice);
    for (const warning of spec.warnings) context.log.warn(warning);
    this.#sensors.push(sensor);
    context.onStop(() => sensor.dispose());
    return sensor;
  }
}
