// Runs an experiment in YARS's order: actuators, physics, sensors, controllers, log.
import { setImmediate } from 'node:timers/promises';
import { Failure } from '../../core/errors.js';
import { SECOND, TICK } from '../../core/time.js';
import { readCount } from '../../formats/yars/attributes.js';
import type { Experiment } from '../../formats/yars/load-experiment.js';
import { position } from '../../math/transform.js';
import type { RayPattern } from '../../model/ray-pattern.js';
import type { Caster } from '../../raycast/caster.js';
import { createCaster } from '../../raycast/create-caster.js';
import { EntityTable } from '../../sim/entity-table.js';
import type { LooseEntity } from '../../sim/loose-entity.js';
import { choosePhysics } from '../../sim/physics-choice.js';
import { Simulator } from '../../sim/simulator.js';
import { step } from '../../sim/step.js';
import type { Controller, StartController } from './controller.js';
import { findController } from './controllers.js';
import { Log } from './logging.js';
import { Robot } from './robot.js';

const ONE_RAY: RayPattern = {
  ...{ model: 'table', rows: 1, columns: 1, rangeMin: 0, rangeMax: 1e4 },
  directions: Float64Array.of(1, 0, 0),
  origins: new Float64Array(3),
};
/** Steps between writing the logs and looking for a signal. */
const BATCH = 100;

export interface RunOptions {
  readonly iterations?: number;
  readonly seed?: number;
  /** In place of each that the file names. */
  readonly controller?: StartController;
  /** Whether logs may replace files. */
  readonly force?: boolean;
  /** Ends the run where it stands. */
  readonly signal: AbortSignal;
  /** Takes the console's log. */
  print(text: string): void;
  warn(ignored: readonly string[]): void;
}

export interface Outcome {
  readonly steps: number;
  readonly sim_seconds: number;
  readonly bodies: { robot: string; name: string; position: readonly number[] }[];
}

interface Control {
  readonly robot: Robot;
  readonly controller: Controller;
  /** Steps between its updates. */
  readonly every: number;
}

function setMotors({ motors, spec }: Robot, values: readonly number[]): void {
  if (values.length > motors.length || !values.every(Number.isFinite))
    throw new Failure(
      `The controller of ${spec.name} gave [${values.slice(0, 20).join(', ')}].`,
      `Give a finite number for each of its ${motors.length} motors.`,
      spec.controller?.location,
    );
  values.forEach((value, i) => motors[i].command(value));
}

export async function runExperiment(experiment: Experiment, options: RunOptions): Promise<Outcome> {
  const { frequency, ignored } = experiment;
  const { iterations = experiment.iterations, seed = experiment.seed, signal } = options;
  const starts = experiment.robots.map(
    ({ controller }) => controller && (options.controller ?? findController(controller)),
  );
  const clock = { now: 0, time: 0, lag: 0 };
  const sim = new Simulator(clock);
  // The physics advances by at most a tick at once.
  const slices = Math.ceil(SECOND / frequency / TICK);
  const period = (sim.periods[0] = Math.round(SECOND / frequency / slices));
  const world = choosePhysics('rigid', experiment.world, []);
  const table = new EntityTable(sim, world, []);
  const { moving } = sim.casting;
  const controls: Control[] = [];
  let caster: Caster | undefined;
  let log: Log | undefined;
  try {
    await table.populate();
    moving.update();
    caster = await createCaster(world, ONE_RAY, { threads: 0, moving });
    const run = { dt: 1 / frequency, seed, caster, ignored, lights: world.lighting?.lights ?? [] };
    const robots = experiment.robots.flatMap((spec) => {
      const { assembly, body } = table.find(spec.obstacle.name) as LooseEntity;
      return assembly ? new Robot(spec, assembly, moving.objectId(body), run) : [];
    });
    log = new Log(experiment.logging, robots, ignored, options);
    options.warn(ignored.lines);
    for (const [i, robot] of robots.entries()) {
      const [element, start] = [robot.spec.controller, starts[i]];
      if (!element || !start) continue;
      const every = Math.max(readCount(element, 'frequency', 1), 1);
      controls.push({ robot, every, controller: await start(element, robot, signal) });
    }
    log.open();

    let [steps, age, quits] = [0, 0, false];
    while (steps < iterations && !quits && !signal.aborted) {
      for (const robot of robots) robot.actuate();
      for (let slice = 0; slice < slices; slice++) {
        clock.now = clock.time += period;
        await step(sim);
      }
      steps++;
      age++;
      moving.update();
      const due = controls.filter(({ every }) => age % every === 0);
      for (const robot of robots) robot.sense(!log.isEmpty || due.length > 0);
      let resets = age >= experiment.reset && steps < iterations;
      for (const { robot, controller, every } of due) {
        const answer = await Promise.resolve(
          controller.update(robot.sensorValues, age / every - 1),
        ).catch((error: unknown) => {
          if (!signal.aborted) throw error;
          return 'quit' as const;
        });
        if (answer === 'quit') quits = true;
        else if (answer === 'reset') resets = true;
        else setMotors(robot, answer);
      }
      log.addRow(steps);
      if (resets) {
        age = 0;
        table.resetState();
        for (const robot of robots) robot.restart();
        for (const { controller } of controls) await controller.reset?.();
      }
      if (steps % BATCH > 0) continue;
      log.flush();
      await setImmediate();
    }
    const bodies = robots.flatMap((robot) =>
      [...robot.links].map(([name, link]) => ({
        robot: robot.spec.name,
        name,
        position: position(robot.locate(link)),
      })),
    );
    return { steps, sim_seconds: steps / frequency, bodies };
  } finally {
    const closing = controls.map(async ({ controller }) => controller.close?.());
    log?.close();
    sim.rigid?.close();
    await Promise.all([...closing, caster?.dispose()]);
  }
}
