import { serveLocally } from '../../api/socket/local-socket.js';
import { channelMethods } from '../../api/socket/socket-channel.js';
import { SECOND } from '../../core/time.js';
import type { Host } from '../../ros/host.js';
import { filtersMessage } from '../../ros/run-control/requests.js';
import { followRobot, meterSpeed } from '../../ros/topics/readout.js';
import { OUTPUT_TYPES } from '../../ros/topics/scan-outputs.js';
import { loadNode } from '../../runtime/load-node.js';
import { CLEAR_LINE } from '../../runtime/log.js';
import { defineNode, type LoadedNode, type NodeContext } from '../../runtime/node.js';
import { nameOfCode, STATE } from '../../runtime/simulation-interfaces.js';
import { BEST_EFFORT, type Subscription } from '../../runtime/transport.js';
import { teleopMethods } from '../teleop/serve.js';
import { listScanOutputs, nodeNamespace, nodesDoing, robotNamespaces } from './hosted-robots.js';

const REDRAW_SECONDS = 0.2;
/** Where stderr is no terminal, the status is logged instead, and less often. */
const LOG_SECONDS = 2;
/** How soon a change in the fleet or the run's state is noticed. */
const SURVEY_SECONDS = 0.5;

/** Writes over the terminal's last line. It is cut to fit, since a wrapped line cannot be wiped. */
export function redrawLine(line: string): void {
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
}

/** Counts every robot's scans. Listening to them is also what has the sensors cast. */
function countScans(context: NodeContext, host: Host): () => number {
  const heard = new Map<LoadedNode, Subscription[]>();
  let scans = 0;
  const listen = (laser: LoadedNode): Subscription[] =>
    listScanOutputs(laser).map(({ topic, type }) =>
      context.subscribe(topic, OUTPUT_TYPES[type], () => scans++),
    );
  const survey = (): void => {
    const lasers = new Set(nodesDoing(host, 'sim_laser'));
    for (const [laser, subscriptions] of heard) {
      if (lasers.has(laser)) continue;
      for (const subscription of subscriptions) subscription.close();
      heard.delete(laser);
    }
    for (const laser of lasers) if (!heard.has(laser)) heard.set(laser, listen(laser));
  };
  survey();
  context.poll(SURVEY_SECONDS, survey);
  return () => scans;
}

function followBattery(context: NodeContext): () => string {
  let volts: number | undefined;
  context.subscribe(
    'battery',
    'sensor_msgs/msg/BatteryState',
    ({ voltage }) => (volts = voltage),
    BEST_EFFORT,
  );
  return () => (volts === undefined ? '' : `${volts.toFixed(1)} V`);
}

/** What sim_world says of itself. The object is kept up to date. */
function followRun(context: NodeContext, host: Host): { robots: number; state?: string } {
  const run = { robots: robotNamespaces(host).length, state: 'playing' as string | undefined };
  const survey = async (): Promise<void> => {
    const { state } = await context.call(
      'get_simulation_state',
      'simulation_interfaces/srv/GetSimulationState',
      {},
    );
    const { entities } = await context.call(
      'get_entities',
      'simulation_interfaces/srv/GetEntities',
      {
        filters: filtersMessage({ category: 'robot' }),
      },
    );
    Object.assign(run, { robots: entities.length, state: nameOfCode(STATE, state.state) });
  };
  // With no sim_world, or once it has ended, there is nobody to ask.
  context.poll(SURVEY_SECONDS, () => void survey().catch(() => undefined));
  return run;
}

function paceText(factor: number): string {
  return `${factor.toFixed(factor < 10 ? 1 : 0)}x real time`;
}

/** @param hasOwnRobot Whether a robot is in this node's own namespace. While alone, it is shown. */
function showStatus(
  context: NodeContext<{ use_sim_time: boolean }>,
  host: Host,
  hasOwnRobot: boolean,
): void {
  const describeRobot = hasOwnRobot ? followRobot(context, 'ground_truth') : undefined;
  const describeBattery = followBattery(context);
  const scans = countScans(context, host);
  const run = followRun(context, host);
  const [recently, overall] = [meterSpeed(context), meterSpeed(context)];
  const status = (factor: number): string => {
    const isAlone = describeRobot && run.robots === 1;
    const pace = !isAlone || context.parameters.use_sim_time ? paceText(factor) : '';
    return [
      `${(context.clock.now / SECOND).toFixed(1)} s`,
      isAlone ? describeRobot() : `${run.robots} robot${run.robots === 1 ? '' : 's'}`,
      `${scans()} scans`,
      isAlone && describeBattery(),
      run.state === 'playing' ? pace : run.state?.replace('_', ' '),
    ]
      .filter(Boolean)
      .join(' | ');
  };

  if (process.stderr.isTTY) context.poll(REDRAW_SECONDS, () => redrawLine(status(recently())));
  else context.poll(LOG_SECONDS, () => context.log.info(status(recently())));
  context.onStop(() => context.log.info(status(overall())));
}

/** Without ROS no other tool can see the robots, so the launch itself shows them and lets others in. */
export async function attachStatusLine(host: Host): Promise<void> {
  const world = host.nodes.find(({ definition }) => definition.name === 'sim_world');
  const anchor = world ?? nodesDoing(host, 'sim_base').at(0);
  if (host.ros || !anchor) return;
  const namespace = nodeNamespace(anchor);
  const status = defineNode({
    name: 'status',
    description: 'Shows the robots on the terminal.',
    parameters: {},
    load: () => undefined,
    start(context) {
      showStatus(context, host, robotNamespaces(host).includes(namespace));
      return serveLocally(context, (peer) => ({
        ...channelMethods(peer, host, namespace),
        ...teleopMethods(peer, host),
      }));
    },
  });
  await host.start(await loadNode(status, { namespace }, host.log));
}
