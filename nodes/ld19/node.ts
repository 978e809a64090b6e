import { SECOND } from '../../src/core/time.js';
import { Ld19Driver } from '../../src/hardware/ld19/driver.js';
import { Watchdog, WATCHDOG_PERIOD } from '../../src/hardware/ld19/watchdog.js';
import type { ByteSource } from '../../src/hardware/links/byte-link.js';
import { publishHealth } from '../../src/ros/ld19/health.js';
import { checkLink, linkVerdicts, openLink, reopensWhenSilent } from '../../src/ros/ld19/link.js';
import { LD19_PARAMETERS, type Ld19Parameters } from '../../src/ros/ld19/parameters.js';
import { openScanOutput } from '../../src/ros/ld19/scan-output.js';
import { loadLidarMount, readLd19Settings } from '../../src/ros/ld19/settings.js';
import type { Clock } from '../../src/runtime/clock.js';
import { defineNode, type NodeContext } from '../../src/runtime/node.js';

/** Seconds. Bytes come between the clock's timers, so `now` alone is too early. */
function presentTime(clock: Clock): number {
  return (clock.now + clock.lag) / SECOND;
}

/**
 * A topic keeps to the node's clock. A port's bytes take wall time to arrive, and an emulator
 * sends none while simulated time stands still, so there a period must pass on both clocks.
 */
function everyWatchdogPeriod(context: NodeContext<Ld19Parameters>, tick: () => void): void {
  const { clock } = context;
  if (context.parameters.comm_mode === 'topic') {
    clock.every(WATCHDOG_PERIOD, 'report', tick);
    return;
  }
  let last = clock.now / SECOND;
  context.poll(WATCHDOG_PERIOD, () => {
    const present = presentTime(clock);
    if (Math.abs(present - last) < WATCHDOG_PERIOD / 2) return;
    last = present;
    tick();
  });
}

export const ld19 = defineNode({
  name: 'ld19',
  description:
    'Drives an LD19, LD06, STL-19P or STL-27L lidar, over a serial port, UDP or a topic.',
  parameters: LD19_PARAMETERS,

  defaults(parameters) {
    const mount = loadLidarMount(parameters);
    return mount ? { frame_id: mount.frame } : {};
  },

  async load(parameters) {
    await checkLink(parameters);
    return readLd19Settings(parameters);
  },

  async start(context, settings) {
    const { parameters, clock, log } = context;
    const { model, layout } = settings;
    context.reportParameters({
      port_baudrate: parameters.port_baudrate || model.baudRate,
      bins: layout.beams,
      range_min: layout.rangeMin,
      range_max: layout.rangeMax,
    });
    const driver = new Ld19Driver(layout, { scan: openScanOutput(context, settings) });
    const topic = context.resolve(parameters.topic_name);
    let troubled = false;
    let openings = 0;

    const watchdog = new Watchdog(
      linkVerdicts(parameters, () => source.name),
      {
        report({ problem, fix }) {
          troubled = true;
          log.warn(`${problem}\n  Fix: ${fix}`);
        },
        flowing() {
          const scans = `${layout.beams} beams from ${source.name}, to ${topic}`;
          log.info(
            troubled ? `The ${model.name} has recovered: ${scans}.` : `${model.name}: ${scans}.`,
          );
        },
        reopen() {
          if (reopensWhenSilent(parameters)) source.reopen();
        },
      },
    );
    const source: ByteSource = await openLink(context, model, {
      data(bytes) {
        watchdog.heard(bytes);
        driver.push(bytes, presentTime(clock));
      },
      opened() {
        openings++;
        driver.reset();
        watchdog.opened();
      },
      lost: (problem) => watchdog.lost(problem),
    });
    context.onStop(() => source.close());
    everyWatchdogPeriod(context, () => watchdog.tick(driver.parser.frames, driver.scans));
    publishHealth(context, {
      model,
      source,
      driver,
      watchdog,
      reopens: () => Math.max(0, openings - 1),
    });
  },
});
