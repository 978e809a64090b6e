import { z } from 'zod';
import { block, flag } from '../../core/schema.js';
import type { Verdict } from '../run/run-context.js';
import { followContacts } from './gauges/contacts.js';
import { defineExpectation } from './kind.js';
import { Window, WINDOW_IN_ORDER, windowKeys } from './window.js';
import { roundPose, pointText, rounded } from './wording.js';

const WANTED = 'true, or a block with from or until';

const schema = z
  .union(
    [flag.refine((value) => value, WANTED), block(windowKeys).refine(...WINDOW_IN_ORDER)],
    WANTED,
  )
  .describe('The robot touches nothing. The score is the number of contacts.');

export const noContact = defineExpectation(schema, (settings, robot, run) => {
  const window = new Window(typeof settings === 'object' ? settings : {}, run);
  let count = 0;
  let first: Pick<Verdict, 'happened' | 'at' | 'place'> | undefined;
  followContacts(robot, run, ({ point, approach_speed: speed }, isNew) => {
    if (!window.isOpen) return;
    if (isNew || !first) count++;
    first ??= {
      happened: `it touched something at ${pointText(point)}, at ${rounded(speed)} m/s`,
      at: run.time,
      place: roundPose({ ...point, yaw: robot.truth.yaw }),
    };
  });

  const outcome = (): Omit<Verdict, 'expected'> => {
    const score = { name: 'contacts', value: count, unit: '' };
    if (first) {
      const more = count > 1 ? `, the first of ${count} contacts` : '';
      return { passed: false, ...first, happened: first.happened + more, score };
    }
    // The topic is silent while all is well, so only its publisher shows that anyone was looking.
    const topic = robot.topic('contact');
    return run.context.graph.publishers(topic).length > 0
      ? { passed: true, happened: 'it touched nothing', at: window.end, score }
      : { passed: false, happened: `nothing publishes ${topic}`, at: window.end };
  };
  return window.judge(`${robot.name} touches nothing`, () => count > 0, outcome);
});
