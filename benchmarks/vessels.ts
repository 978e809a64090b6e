// A hundred Otters in waves, with all their nodes, on the in-process bus.
import { Failure } from '../src/core/errors.js';
import { SECOND } from '../src/core/time.js';
import { blankTwist } from '../src/runtime/blank-messages.js';
import type { NodeContext } from '../src/runtime/node.js';
import { runBringup } from './run-bringup.js';
import type { BenchOptions, SectionResult } from './section.js';

const VESSELS = 100;
/** Simulated seconds that are left out while V8 compiles. */
const WARM_UP = 10;

/** Steers each boat on a slow circle, and reads every pose. Returns the totals so far. */
function driveAll(
  context: NodeContext,
): () => Record<'wall' | 'cpu' | 'poses' | 'speed' | 'heave', number> {
  const sums = { poses: 0, speed: 0, heave: 0 };
  const command = blankTwist();
  [command.linear.x, command.angular.z] = [2, 0.05];
  const publishers = Array.from({ length: VESSELS }, (_, i) => {
    context.subscribe(`robot${i + 1}/ground_truth`, 'nav_msgs/msg/Odometry', ({ pose, twist }) => {
      sums.poses++;
      sums.speed += twist.twist.linear.x;
      sums.heave += pose.pose.position.z ** 2;
    });
    return context.publisher(`robot${i + 1}/cmd_vel`, 'geometry_msgs/msg/Twist');
  });
  context.clock.every(0.1, 'control', () => publishers.forEach((one) => one.publish(command)));
  return () => {
    const { user, system } = process.cpuUsage();
    return { ...sums, wall: performance.now() / 1000, cpu: (user + system) / 1e6 };
  };
}

export async function vessels(options: BenchOptions): Promise<SectionResult> {
  const seconds = options.quick ? 60 : 300;
  options.progress(`Vessels: ${VESSELS} in waves, for ${seconds} simulated seconds`);
  const tallies: ReturnType<ReturnType<typeof driveAll>>[] = [];
  const args = {
    ...{ world: 'harbour', config_file: 'otter', robots: `${VESSELS}` },
    ...{ wave_height: '1', wave_period: '6', speed: 'max', cockpit: 'false' },
  };
  await runBringup(args, (context, stop) => {
    const tally = driveAll(context);
    context.clock.every(1, 'end', () => {
      if ([WARM_UP, WARM_UP + seconds].includes(context.clock.now / SECOND)) tallies.push(tally());
      if (tallies.length === 2) stop();
    });
  });
  if (tallies.length < 2) throw new Failure('The simulation ended early.', 'Its reason is above.');
  const gained = (key: keyof (typeof tallies)[0]): number => tallies[1][key] - tallies[0][key];
  const result = {
    count: VESSELS,
    sim_seconds: seconds,
    real_time_factor: seconds / gained('wall'),
    cpu_factor: seconds / gained('cpu'),
    mean_speed: gained('speed') / gained('poses'),
    heave_height: 4 * Math.sqrt(gained('heave') / gained('poses')),
  };
  return {
    text:
      `${VESSELS} Otters in 1 m waves run at ${result.real_time_factor.toFixed(1)} times real time ` +
      `(${result.cpu_factor.toFixed(1)} by CPU time). They make ${result.mean_speed.toFixed(2)} m/s, ` +
      `and their significant heave is ${result.heave_height.toFixed(2)} m.`,
    json: { vessels: result },
  };
}
