// Runs the bringup description on the in-process bus, as fast as it goes.
import { Failure } from '../src/core/errors.js';
import { SECOND } from '../src/core/time.js';
import type { NodeContext } from '../src/runtime/node.js';
import { robotNames } from './fleet-world.js';
import { runBringup } from './run-bringup.js';
import { Wanderers } from './wanderer.js';

export interface FleetOrder {
  readonly world: string;
  readonly robots: number;
  /** Whole simulated seconds: left out while V8 compiles, and then measured. */
  readonly warmUp: number;
  readonly seconds: number;
}

/** Running totals, or the difference between two. */
interface Tally {
  readonly wall_seconds: number;
  /** Of all threads. */
  readonly cpu_seconds: number;
  readonly scans: number;
  readonly sonar_readings: number;
  readonly metres_driven: number;
}

export interface FleetCost extends Tally {
  readonly sim_seconds: number;
  /** From the start of the process until the clock runs. */
  readonly start_seconds: number;
  /** The greatest resident set, of those at the start, after the warm-up and at the end. */
  readonly peak_megabytes: number;
}

/** Drives the robots, and returns the function that tallies the run so far. */
function driveAll(context: NodeContext, robots: number): () => Tally {
  const wanderers = new Wanderers();
  let sonars = 0;
  for (const name of robotNames(robots)) {
    const prefix = name && `${name}/`;
    wanderers.drive(context, prefix);
    context.subscribe(`${prefix}sonar`, 'sensor_msgs/msg/Range', () => void sonars++);
  }
  return () => {
    const { user, system } = process.cpuUsage();
    return {
      wall_seconds: performance.now() / 1000,
      cpu_seconds: (user + system) / 1e6,
      scans: wanderers.scans,
      sonar_readings: sonars,
      metres_driven: wanderers.distance,
    };
  };
}

function difference(to: Tally, from: Tally): Tally {
  const result = { ...to };
  for (const key of Object.keys(to) as (keyof Tally)[]) result[key] -= from[key];
  return result;
}

/** @param attach Is given a node of the caller's own, before time starts. */
export async function runFleet(
  { world, robots, warmUp, seconds }: FleetOrder,
  attach?: (context: NodeContext) => void,
): Promise<FleetCost> {
  let cost: FleetCost | undefined;

  const start = (context: NodeContext, stop: () => void): void => {
    const tallyDrives = driveAll(context, robots);
    // The system's own peak would do, but that a process inherits it from its parent.
    let peak = 0;
    const tally = (): Tally => {
      peak = Math.max(peak, process.memoryUsage.rss());
      return tallyDrives();
    };
    attach?.(context);
    const started = tally();
    let warm = started;
    context.clock.every(1, 'end', () => {
      const now = context.clock.now / SECOND;
      if (now === warmUp) warm = tally();
      if (now !== warmUp + seconds) return;
      cost = {
        ...difference(tally(), warm),
        sim_seconds: seconds,
        start_seconds: started.wall_seconds,
        peak_megabytes: peak / 1e6,
      };
      stop();
    });
  };
  await runBringup({ world, speed: 'max', cockpit: 'false' }, start);
  if (cost) return cost;
  throw new Failure('The simulation ended early.', 'Its reason is above.');
}
