import { block, flag, seconds } from '../../core/schema.js';
import { followCharge } from './gauges/charge.js';
import { defineExpectation, ROUNDING, shareSchema, needsAnyKey } from './kind.js';
import { Least } from './least.js';
import { clauses, inPercent, inSeconds, roundPose } from './wording.js';

/** A greater rise between two readings off the dock is a fresh pack. */
const SWAP = 0.5;

const share = shareSchema.optional();
const schema = block({
  at_least: share.describe('The share of a full charge that is left at the end.'),
  never_below: share.describe('The share that it must hold throughout.'),
  charging: flag.optional().describe('Whether it must come to charge on a dock, or must not.'),
  within: seconds.optional().describe('Seconds from the start by which it must be charging.'),
})
  .refine(...needsAnyKey('at_least', 'never_below', 'charging'))
  .refine(
    ({ within, charging }) => within === undefined || charging,
    'a block with "charging: true", since it has within',
  )
  .describe(
    "The battery's charge, read once a second. With charging: true, the scenario waits for the dock. A pack that ran empty and was swapped fails.",
  );

export const battery = defineExpectation(schema, (settings, robot, run) => {
  const { at_least: atEnd, never_below: floor, charging, within = Infinity } = settings;
  const demands = clauses(
    charging === true && `starts to charge${within < Infinity ? ` within ${within} s` : ''}`,
    charging === false && 'never charges',
    floor !== undefined && `never has less than ${inPercent(floor)} of its battery`,
    atEnd !== undefined && `ends with at least ${inPercent(atEnd)} of its battery`,
  );
  const expected = `${robot.name} ${demands}`;

  const lowest = new Least();
  let [left, wasDocked, dockedAt, swappedAt] = [NaN, false, Infinity, Infinity];
  let tooLowAt = Infinity;
  followCharge(robot, run, (now, isDocked) => {
    const { time } = run;
    if (isDocked) dockedAt = Math.min(dockedAt, time);
    const isFresh = !isDocked && !wasDocked && now - left > SWAP;
    if (isFresh) swappedAt = Math.min(swappedAt, time);
    lowest.offer(isFresh ? 0 : now, time, robot.truth);
    if (lowest.value < (floor ?? -Infinity) - ROUNDING) tooLowAt = Math.min(tooLowAt, time);
    [left, wasDocked] = [now, isDocked];
  });

  /** When it became past saving, or Infinity. */
  const failedAt = (): number =>
    Math.min(
      tooLowAt,
      atEnd === undefined ? Infinity : swappedAt,
      charging === false ? dockedAt : Infinity,
      Math.min(dockedAt, run.time) > within + ROUNDING ? within : Infinity,
    );
  const isSatisfied = (): boolean =>
    left >= (atEnd ?? -Infinity) - ROUNDING && (!charging || dockedAt < Infinity);

  return {
    get state() {
      if (failedAt() < Infinity) return 'failed';
      if (!charging) return 'watching';
      return isSatisfied() ? 'met' : 'awaited';
    },
    verdict() {
      const { time } = run;
      if (Number.isNaN(left)) {
        const happened = `no charge was reported on ${robot.topic('battery')}`;
        return { passed: false, expected, happened, at: time };
      }
      const docking =
        dockedAt < Infinity ? `it began to charge at ${inSeconds(dockedAt)}` : 'it never charged';
      const byFloor = floor !== undefined;
      return {
        passed: failedAt() === Infinity && isSatisfied(),
        expected,
        happened: clauses(
          charging !== undefined && docking,
          swappedAt < Infinity && `its pack ran empty and was swapped at ${inSeconds(swappedAt)}`,
          byFloor && `its lowest was ${inPercent(lowest.value)}`,
          `it ended with ${inPercent(left)}`,
        ),
        at: Math.min(failedAt(), time),
        score: byFloor
          ? { name: 'lowest charge', value: 100 * lowest.value, unit: '%' }
          : { name: 'charge left', value: 100 * left, unit: '%' },
        place: roundPose(byFloor ? lowest.pose : robot.truth),
      };
    },
  };
});
