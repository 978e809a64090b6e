// A simulation with no nodes, on a clock that the caller moves. It is plain JavaScript over the
// compiled modules, so that a process of its own can run it.
import { loadRobot } from '../../dist/src/formats/robot/load-robot.js';
import { loadWorld } from '../../dist/src/formats/world/load-world.js';
import { BatteryPack } from '../../dist/src/power/battery-pack.js';
import { Imu } from '../../dist/src/sensors/imu.js';
import { RangeReadings } from '../../dist/src/sensors/range-sensor.js';
import { Base } from '../../dist/src/sim/base.js';
import { EntityTable } from '../../dist/src/sim/entity-table.js';
import { ScanFaults } from '../../dist/src/sim/faults/scan-faults.js';
import { Power } from '../../dist/src/sim/power.js';
import { RangeSensors } from '../../dist/src/sim/range-sensors.js';
import { Scanner } from '../../dist/src/sim/scanner.js';
import { Simulator } from '../../dist/src/sim/simulator.js';
import { step } from '../../dist/src/sim/step.js';

class ManualClock {
  now = 0.5;
  time = 0.5;
  lag = 0;
}

export async function openSimulation(worldName) {
  const clock = Object.assign(new ManualClock(), { now: 0, time: 0 });
  const sim = new Simulator(clock);
  const table = new EntityTable(sim, await loadWorld(worldName), []);
  await table.populate();

  /** A robot with a base, an IMU, a pack and its first range sensor. */
  async function addRobot(name, [x, y, yaw], { group = 0, seed = 0, changes = {} } = {}) {
    const model = { ...loadRobot('2wd'), ...changes };
    const spec = { name, namespace: `/${name}`, model, sensors: [], group };
    const robot = await table.spawnRobot(spec, { x, y, z: 0, roll: 0, pitch: 0, yaw });
    const block = robot.openBlock('all', seed);
    const noise = { seed: block.seed, memory: block, noise: true, source: 'robot' };
    const base = new Base(
      { ...noise, model, rate: 50, timeout: Infinity },
      block,
      robot,
      sim.findPhysics(model),
    );
    base.sensors.push(new Imu(noise));
    const power = new Power(new BatteryPack(model.battery, { ...noise, idleCurrent: 1 }), block);
    power.setDocks(table.world.population?.docks ?? []);
    const ranges = new RangeSensors(block, model.geometry.baseHeight, 1e8);
    const [{ spec: lidar, mount }] = model.sensors;
    const faults = new ScanFaults(robot.faults, block, name, lidar);
    const scanner = new Scanner(new RangeReadings(lidar, noise), mount, faults, block);
    scanner.sink = { isWanted: () => true, send: () => undefined };
    ranges.scanners.push(scanner);
    ranges.followsBody = true;
    ranges.jump(robot.body);
    block.seal();
    Object.assign(robot, { base, power, rangeSensors: ranges });
    await sim.casting.add(scanner, { threads: 0 });
    const drive = (vx, wz = 0) => base.command.set({ vx, vy: 0, wz }, block.age);
    return { robot, drive, ranges: scanner.scan.ranges, close: () => sim.casting.remove(scanner) };
  }

  function run(ticks) {
    for (let tick = 0; tick < ticks; tick++) {
      clock.now = clock.time += 2e7;
      step(sim);
    }
  }
  return { table, addRobot, run };
}
