// Two robots on the same topics: their readings interleave, and both obey each command.
import { type Finding, problem } from './finding.js';
import { listNodeNames, type Observation, ODOMETRY } from './observation.js';

export function checkBoards({ topics }: Observation): Finding[] {
  return topics.flatMap(({ name, publishers }) => {
    const sources = publishers.filter(({ type }) => type === ODOMETRY);
    // Boards with one firmware share a name, so it is the publishers that are counted.
    if (sources.length < 2) return [];
    return problem(
      'boards',
      `${name} has ${sources.length} publishers (${listNodeNames(sources)}), so their odometry is mixed.`,
      'Give each board its own topic_prefix or domain_id in its robot file, and flash it. An installed ' +
        'agent on UDP also keeps the publishers of a board that has rebooted: restart the launch.',
    );
  });
}
