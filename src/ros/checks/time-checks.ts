import { type Finding, listed, orPassed, problem, type Result } from './finding.js';
import { CLOCK, listNodeNames, type Observation, ONLOOKER } from './observation.js';

/** Seconds at real time. AMCL stamps its transform a second ahead. */
const STAMP_TOLERANCE = 2;
/** Helpers that tools start for themselves, and that stamp nothing. */
const TIMELESS =
  /\/(_|launch_ros_|transform_listener_impl|rqt|rosapi|rosbridge|teleop_twist)[^/]*$|(container|_rclcpp_node)$|\/ComponentManager$/;

export const ONE_CLOCK_FIX = 'Stop one, or give each simulation its own ROS_DOMAIN_ID.';
export const NO_CLOCK_FIX =
  'Start rayrover with use_sim_time:=true, or the others with use_sim_time:=false.';

function strayStamps({ topics, edges, clock }: Observation): Finding[] {
  const tolerance = STAMP_TOLERANCE * Math.max(1, clock?.speed ?? 1);
  const strays = [
    ...topics.map(({ name, heard }) => ({ name, lead: heard?.lead })),
    ...edges.map(({ topic, parent, child, lead }) => ({
      name: `${parent} -> ${child} on ${topic}`,
      lead,
    })),
  ].flatMap(({ name, lead = 0 }) =>
    Math.abs(lead) > tolerance
      ? [`${name} (${Math.abs(lead).toFixed(0)} s ${lead > 0 ? 'ahead' : 'behind'})`]
      : [],
  );
  if (strays.length === 0) return [];
  const fix = clock
    ? 'Start their publishers with use_sim_time:=true.'
    : "Synchronise the machines' clocks (chrony; on a micro-ROS board, rmw_uros_sync_session), " +
      'and see that each publisher fills in header.stamp.';
  const reference = clock ? CLOCK : "this machine's time";
  return [
    problem(
      'stamps',
      `Stamps are far from ${reference}, so tf lookups fail: ${listed(strays)}.`,
      fix,
    ),
  ];
}

export function checkTime(seen: Observation): Result[] {
  const { nodes, topics, clock, useSimTime } = seen;
  const { publishers = [], subscribers = [] } = topics.find(({ name }) => name === CLOCK) ?? {};
  const followers = subscribers.map(({ node }) => node).filter((node) => nodes.includes(node));
  const findings: Finding[] = [];

  if (publishers.length === 0) {
    // A node that gave no answer shows its choice by subscribing.
    const waiting = nodes.filter(
      (node) => useSimTime.get(node) ?? (followers.includes(node) && !ONLOOKER.test(node)),
    );
    if (waiting.length > 0) {
      const message = `Nobody publishes ${CLOCK}, so time stands still for ${listed(waiting)}.`;
      findings.push(problem('no_clock', message, NO_CLOCK_FIX));
    }
  } else if (publishers.length > 1) {
    const message = `${CLOCK} has ${publishers.length} publishers (${listNodeNames(publishers)}), so time jumps about.`;
    findings.push(problem('two_clocks', message, ONE_CLOCK_FIX));
  }

  if (clock && !clock.isWallTime) {
    const onClock = [...followers, ...publishers.map(({ node }) => node)];
    const off = nodes.filter(
      (node) => useSimTime.get(node) === false && !onClock.includes(node) && !TIMELESS.test(node),
    );
    if (off.length > 0) {
      findings.push(
        problem(
          'sim_time',
          `${CLOCK} carries simulated time, but use_sim_time is false for ${listed(off)}.`,
          'Start each with use_sim_time:=true (for one node: --ros-args -p use_sim_time:=true).',
        ),
      );
    }
  }
  if (publishers.length === (clock ? 1 : 0)) findings.push(...strayStamps(seen));

  const answered = nodes.filter((node) => useSimTime.has(node)).length;
  const time = clock && !clock.isWallTime ? 'Simulated' : 'Wall';
  return orPassed(
    findings,
    'sim_time',
    `${time} time; ${answered} of ${nodes.length} nodes gave their use_sim_time`,
  );
}
