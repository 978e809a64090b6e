import { nearestName } from '../../core/suggest.js';
import type { DiagnosticStatus } from '../../runtime/messages.js';
import { readAdvice, LEVELS } from '../topics/diagnostics.js';
import { advice, type Finding, listed, orPassed, passed, problem, type Result } from './finding.js';
import {
  CLOCK,
  CLOUD,
  JOINTS,
  listNodeNames,
  type Observation,
  ODOMETRY,
  ONLOOKER,
  STREAMS,
  type Topic,
} from './observation.js';

/** Joint states are left out: a description does without them. */
const NEEDED: readonly string[] = [...STREAMS.filter((type) => type !== JOINTS), CLOUD];
/** Sent only on request, as SLAM Toolbox's scan_visualization is. */
const ON_REQUEST = /(visuali[sz]ation|debug)[^/]*$/;
/** Simulated seconds in which every stream has sent something. */
const LEAST_ADVANCE = 0.5;

function isSilent({ name, heard, publishers }: Topic, patience: number): boolean {
  if (ON_REQUEST.test(name)) return false;
  return publishers.length > 0 && heard?.count === 0 && heard.seconds >= patience;
}

/** Whether simulated time is paused, or too slow for silence to mean anything. */
export function isTimeStopped({ topics, clock, patience }: Observation): boolean {
  if (clock) return clock.advance < Math.min(LEAST_ADVANCE, patience / 2);
  return topics.some((topic) => topic.name === CLOCK && isSilent(topic, patience));
}

/** The namespaces, with their last slash, of loopback simulators that send nothing until `initialpose`. */
function awaitingPose({ topics, edges }: Observation): string[] {
  return topics
    .filter(({ name }) => name.endsWith('/initialpose'))
    .filter(({ subscribers }) => subscribers.some(({ node }) => node.includes('loopback')))
    .map(({ name }) => name.replace(/initialpose$/, ''))
    .filter(
      (space) =>
        !edges.some(({ topic, parent }) => topic === `${space}tf` && parent.endsWith('map')),
    );
}

function unpublished({ name, publishers, subscribers }: Topic, all: readonly Topic[]): Finding[] {
  const waiting = subscribers.filter(
    ({ node, type }) => !ONLOOKER.test(node) && (NEEDED.includes(type) || name.endsWith('/map')),
  );
  if (publishers.length > 0 || waiting.length === 0) return [];
  const [{ type }] = waiting;
  const offers = all
    .filter((topic) => topic.publishers.some((one) => one.type === type))
    .map((topic) => topic.name);
  const offer = nearestName(name, offers) ?? listed(offers);
  const fix = `Start the node that publishes it${offer ? `, or remap it to one of that type: ${offer}` : ''}.`;
  return [
    problem(
      'no_publisher',
      `Nobody publishes ${name}, which is awaited by ${listNodeNames(waiting)}.`,
      fix,
    ),
  ];
}

export function checkSilence(seen: Observation): Result[] {
  const { patience } = seen;
  const idle = awaitingPose(seen);
  const topics = seen.topics.filter(({ name }) => !idle.some((space) => name.startsWith(space)));
  const results: Result[] = topics.flatMap((topic) => unpublished(topic, seen.topics));
  if (isTimeStopped(seen)) {
    const message = `Time on ${CLOCK} stands still, or nearly, so silent topics and missing frames were not looked for.`;
    const fix =
      'Resume the simulation. If it is only slow, listen for longer: rayrover doctor --seconds 10';
    return [...results, (seen.clock ? advice : problem)('stopped_clock', message, fix)];
  }
  const streams = topics.filter(({ publishers }) =>
    publishers.some(({ type }) => STREAMS.some((one) => one === type)),
  );
  for (const topic of streams.filter((one) => isSilent(one, patience))) {
    results.push(
      problem(
        'silent_topic',
        `${topic.name} is advertised by ${listNodeNames(topic.publishers)}, but nothing came in ${patience} s.`,
        "Read that node's log: its device may be unplugged, its input missing, or its lifecycle " +
          'not active. Between machines, check the firewall. For a slow topic: rayrover doctor --seconds 10',
      ),
    );
  }
  const heard = streams.filter((topic) => topic.heard?.count).map(({ name }) => name);
  if (results.length === 0 && heard.length > 0)
    results.push(passed('silent_topic', `Heard ${listed(heard)}`));
  if (idle.length > 0)
    results.push(
      passed(
        'silent_topic',
        `The loopback simulator waits for ${listed(idle.map((space) => `${space}initialpose`))}`,
      ),
    );
  return results;
}

/** An error that a healthy robot reports too. */
function isHarmless({ name, message }: DiagnosticStatus, seen: Observation): boolean {
  // robot_localization says this of a topic that it does publish, unless print_diagnostics is set.
  if (!message.startsWith('No events recorded')) return false;
  const node = `/${name.split(':')[0]}`;
  return seen.topics.some(
    ({ publishers, heard }) =>
      heard?.count && publishers.some((one) => one.node.endsWith(node) && one.type === ODOMETRY),
  );
}

export function checkDiagnostics(seen: Observation): Result[] {
  const { diagnostics } = seen;
  if (diagnostics.length === 0) return [];
  const findings = diagnostics
    .filter((status) => status.level >= LEVELS.error && !isHarmless(status, seen))
    .map((status) =>
      problem(
        'diagnostics',
        `"${status.name}" reports ${status.level === LEVELS.stale ? 'stale data' : 'an error'}: ${status.message}`,
        readAdvice(status) ?? "Read that node's log for the cause.",
      ),
    );
  return orPassed(
    findings,
    'diagnostics',
    `No error among ${diagnostics.length} statuses on /diagnostics`,
  );
}
