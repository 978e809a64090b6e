// Publishers and subscribers that share a topic's name and still never meet.
import { connects, type Endpoint } from '../../runtime/transport.js';
import { TWIST, TWIST_STAMPED } from '../topics/twist-types.js';
import { type Finding, listed, orPassed, problem, type Result } from './finding.js';
import { listNodeNames, type Observation, type Topic } from './observation.js';

type Pair = readonly [publisher: Endpoint, subscriber: Endpoint];

const POLICIES = [
  {
    policy: 'reliable',
    asked: 'reliable',
    offered: 'best effort',
    fix:
      'Make the publisher reliable, which serves every subscriber (a rayrover robot file: ' +
      '"qos: reliable" under base_controller), or the subscriber best effort (sensor data QoS).',
  },
  {
    policy: 'latched',
    asked: 'transient local',
    offered: 'volatile',
    fix: "Make the publisher's durability transient local, or the subscriber's volatile.",
  },
] as const;

/** A node may offer a topic in two ways, so two nodes are apart only if none of their ends meet. */
function pairsApart({ publishers, subscribers }: Topic): Pair[] {
  const pairs = publishers.flatMap((from) => subscribers.map((to): Pair => [from, to]));
  const pairKey = ([from, to]: Pair): string => `${from.node} ${to.node}`;
  const joined = new Set(pairs.filter((pair) => connects(...pair)).map(pairKey));
  return pairs.filter((pair) => !joined.has(pairKey(pair)));
}

function wrongTypes(topic: string, apart: Pair[]): Finding[] {
  const pairs = apart.filter(([from, to]) => from.type !== to.type);
  if (pairs.length === 0) return [];
  const side = (end: 0 | 1): string =>
    listed(pairs.map((pair) => `${pair[end].node} (${pair[end].type})`));
  const message = `${topic} has two types, so nothing from ${side(0)} reaches ${side(1)}.`;
  if (!pairs.flat().every(({ type }) => type === TWIST || type === TWIST_STAMPED)) {
    return [problem('topic_type', message, 'Use one type, or remap one side to another topic.')];
  }
  const fix =
    'Use one type throughout. Nav2 has enable_stamped_cmd_vel (from Jazzy), teleop_twist_keyboard ' +
    'has stamped, and rayrover has stamped_cmd_vel, whose "auto" follows the publishers.';
  return [problem('cmd_vel_type', message, fix)];
}

function wrongQos(topic: string, apart: Pair[]): Finding[] {
  return POLICIES.flatMap(({ policy, asked, offered, fix }) => {
    const pairs = apart.filter(
      ([from, to]) => from.type === to.type && to.qos[policy] && !from.qos[policy],
    );
    if (pairs.length === 0) return [];
    const message =
      `${topic} is published ${offered} by ${listNodeNames(pairs.map(([from]) => from))}, so it does not reach ` +
      `the ${asked} subscription of ${listNodeNames(pairs.map(([, to]) => to))}.`;
    return [problem('qos', message, fix)];
  });
}

export function checkConnections({ topics }: Observation): Result[] {
  const findings = topics.flatMap((topic) => {
    const apart = pairsApart(topic);
    return [...wrongTypes(topic.name, apart), ...wrongQos(topic.name, apart)];
  });
  return orPassed(findings, 'qos', 'Publishers and subscribers agree on types and QoS');
}
