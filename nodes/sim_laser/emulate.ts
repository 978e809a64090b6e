import { TICK_SECONDS } from '../../src/core/time.js';
import type { Ld19Emulator } from '../../src/hardware/ld19/emulator.js';
import type { ByteSink } from '../../src/hardware/links/byte-link.js';
import type { Caster } from '../../src/raycast/caster.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import type { Simulated } from '../../src/ros/topics/join.js';
import type { RangeTopics } from '../../src/ros/topics/range-topics.js';
import type { LiveSensor } from '../../src/ros/topics/scan-outputs.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { visibleScene } from '../../src/sensors/scene-view.js';
import { staysLevel } from '../../src/sensors/sensor-mount.js';
import type { CastingOptions } from '../../src/sim/casting.js';
import type { Scene } from '../../src/world/scene.js';

export interface Emulated {
  readonly lidar: LiveSensor;
  readonly emulator: Ld19Emulator;
}

/** Runs one more lidar, which sends bytes in place of messages. Returns what gives it its scene. */
export function emulateLidar(
  context: NodeContext,
  { sim, robot }: Simulated,
  ranges: RangeTopics,
  { lidar, emulator }: Emulated,
  sink: ByteSink,
): (scene: Scene, options: CastingOptions) => Promise<void> {
  const { moving } = sim.casting;
  const [scan, faults] = ranges.prepare(emulator.spec, emulator.occlude, {
    ...lidar.spec,
    pattern: emulator.turn,
  });
  const extras = { ignore: new Uint32Array(1), groups: Uint32Array.of(robot.body.group) };
  let caster: Caster | undefined;
  const cast = (pose: Float64Array, sample: number): void => {
    void caster?.cast(pose, scan.ranges, extras);
    scan.measure(sample);
  };
  context.clock.every(TICK_SECONDS, 'sensors', () => {
    if (!caster || !robot.isPresent) return;
    moving.update();
    extras.ignore[0] = moving.objectId(robot.body);
    emulator.emit({ ranges: scan.ranges, cast }, ranges.stage.history, sink, faults);
  });
  robot.unsaveable.add('an emulated lidar, whose driver keeps a state of its own');
  context.onStop(() => caster?.dispose());

  return async (scene, { backend }) => {
    const previous = caster;
    caster = await createCaster(visibleScene(scene, emulator.spec), emulator.spec.pattern, {
      backend,
      threads: 0,
      level: staysLevel(lidar.mount),
      moving,
    });
    if (previous) return previous.dispose();
    ranges.announce(lidar.spec, caster);
    context.log.info(
      `${lidar.spec.name}: as an LD19's frames, on the ${caster.backend} backend, to ${sink.name}.`,
    );
  };
}
