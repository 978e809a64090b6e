// Drives the robots of a world that is a YARS experiment.
import { ExperimentControl } from '../../src/compat/yars/control.js';
import { STOP_SIGNALS } from '../../src/core/process/signals.js';
import { SECOND } from '../../src/core/time.js';
import { loadExperiment } from '../../src/formats/yars/load-experiment.js';
import type { StepTimer } from '../../src/ros/topics/join.js';
import type { Entity } from '../../src/sim/entity.js';
import type { EntityTable } from '../../src/sim/entity-table.js';
import type { WorldContext } from './parameters.js';

/** It lasts until the table has another world. */
export async function driveExperiment(
  context: WorldContext,
  table: EntityTable,
  timer: StepTimer,
): Promise<void> {
  const { clock, log, parameters } = context;
  const experiment = await loadExperiment(table.world.name);
  const { ignored, logging, frequency, robots } = experiment;
  const ending = new AbortController();
  const start = async (): Promise<ExperimentControl> => {
    const next = new ExperimentControl(experiment, table, ending.signal);
    await next.findRobots(table.seed ?? parameters.seed);
    await next.startControllers();
    return next;
  };
  let control = await start();
  if (logging) ignored.add(logging, 'In a launch, <logging>');
  for (const line of ignored.lines) log.warn(line);

  // A reset turns its age back.
  const { block } = table.sim.environment;
  let [age, isStale] = [-1, false];
  const notice = ({ name }: Entity): void => {
    isStale ||= robots.some(({ obstacle }) => obstacle.name === name);
  };
  // The clock stops only once a step is over, and a step may be waiting for a client.
  const abort = (): void => ending.abort();
  for (const signal of STOP_SIGNALS) process.on(signal, abort);
  const period = Math.round(SECOND / frequency);
  const stops = [
    timer.addPeriod(period),
    clock.every(period / SECOND, 'control', async () => {
      if (isStale) {
        isStale = false;
        await control.close();
        control = await start();
      } else if (block.age <= age) await control.restart();
      await control.actuate();
      age = block.age;
    }),
    clock.every(period / SECOND, 'bodies', async () => {
      await control.update(false);
      if (!control.quits) return;
      log.info('A controller has quit, so the motors keep their last commands.');
      await close();
    }),
  ];
  const close = async (): Promise<void> => {
    for (const stop of stops.splice(0)) stop();
    for (const signal of STOP_SIGNALS) process.off(signal, abort);
    table.off('add', notice).off('remove', notice);
    abort();
    await control.close();
  };
  table.on('add', notice).on('remove', notice);
  table.once('world', () => void close());
  context.onStop(close);
}
