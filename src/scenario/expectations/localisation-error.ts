import { block, numeric, size } from '../../core/schema.js';
import { composePoses, ORIGIN, projectPose, wrapAngle } from '../../math/pose.js';
import { POSE_STRIDE } from '../../math/pose7.js';
import { BASE_FRAME } from '../../model/links.js';
import { ODOM_FRAME } from '../../ros/parameters/common.js';
import { KEPT_SECONDS, PoseTrack } from '../../ros/tf/tf-buffer.js';
import { blankPose, blankTime, setPlanarPose } from '../../runtime/blank-messages.js';
import { stampSeconds } from '../../runtime/stamps.js';
import { placeSchema } from '../place.js';
import type { Verdict } from '../run/run-context.js';
import { Locator, MAP_FRAME, mapOrigins, odometryOrigin } from './gauges/belief.js';
import { defineExpectation, eachTick, needsAnyKey, ROUNDING } from './kind.js';
import { Least } from './least.js';
import { Window, WINDOW_IN_ORDER, windowKeys } from './window.js';
import { clauses, inMetres, inSeconds, pointText, rounded, roundPose } from './wording.js';
import { z } from 'zod';

const schema = block({
  at_most: size.optional().describe('The greatest error, in metres.'),
  rms: size.optional().describe('The greatest root-mean-square error, in metres.'),
  yaw_at_most: numeric(z.number().positive().max(Math.PI))
    .optional()
    .describe('The greatest error of heading, in radians.'),
  frame: z.string().min(1).default(MAP_FRAME).describe('The frame to judge: odom gives the drift.'),
  origin: placeSchema
    .optional()
    .describe('Where that frame lies: world, start or a pose. Unset, start for odom, else world.'),
  longest_gap: numeric(z.number().positive().max(KEPT_SECONDS))
    .default(2)
    .describe('Seconds for which the transform may be missing or out of date.'),
  ...windowKeys,
  from: windowKeys.from.describe('Seconds that the localiser is given to settle.'),
})
  .refine(...needsAnyKey('at_most', 'rms', 'yaw_at_most'))
  .refine(...WINDOW_IN_ORDER)
  .describe(
    'The pose that TF gives stays near the truth at the same stamp. A late transform is therefore no error.',
  );

/** The errors of the fixes so far. */
class Errors {
  count = 0;
  squares = 0;
  /** Negated, so that the least is the worst. */
  readonly distance = new Least();
  readonly turn = new Least();

  get rms(): number {
    return Math.sqrt(this.squares / this.count);
  }
}

export const localisationError = defineExpectation(schema, (settings, robot, run) => {
  const { at_most: most = Infinity, rms = Infinity, yaw_at_most: mostTurn = Infinity } = settings;
  const { frame, longest_gap: patience } = settings;
  const given = settings.origin ?? (frame === ODOM_FRAME ? 'start' : 'world');
  const origin = odometryOrigin(given, robot, run);
  if (frame === MAP_FRAME) mapOrigins.set(robot, origin);
  const window = new Window(settings, run);
  const locator = new Locator(robot, run, frame);
  const [truths, errors, now, present] = [new PoseTrack(), new Errors(), blankTime(), blankPose()];
  const [past, truth] = [new Float64Array(POSE_STRIDE), { ...ORIGIN }];
  const chain = `${frame} → ${BASE_FRAME}`;

  let [judged, freshAt] = [NaN, window.from];
  let lapse: Pick<Verdict, 'happened' | 'at'> | undefined;
  const missing = (): string =>
    `nothing published ${chain} on ${robot.topic('/tf')}: the frames end at ${locator.root}`;
  eachTick(run, () => {
    const { time } = run;
    run.context.clock.stamp(now);
    setPlanarPose(present, robot.truth);
    truths.add(stampSeconds(now), present.position, present.orientation);
    if (!window.isOpen) return;
    const fix = locator.locate();
    const { lookup } = locator;
    // A chain of fixed links alone holds at any time.
    const [stamp, complete] =
      lookup.stamp < Infinity ? [lookup.stamp, lookup.complete] : [truths.newest, truths.newest];
    if (fix) freshAt = time - (truths.newest - complete);
    if (time - freshAt > patience + ROUNDING) {
      lapse ??= {
        happened: fix ? `${chain} was not renewed after ${inSeconds(freshAt)}` : missing(),
        at: time,
      };
    } else if (fix && stamp !== judged) {
      judged = stamp;
      projectPose(truths.at(stamp, past), truth);
      composePoses(origin, fix, fix);
      const square = (fix.x - truth.x) ** 2 + (fix.y - truth.y) ** 2;
      errors.count++;
      errors.squares += square;
      errors.distance.offer(-Math.sqrt(square), time, truth);
      errors.turn.offer(-Math.abs(wrapAngle(fix.yaw - truth.yaw)), time, truth);
    }
  });

  const isTurned = (): boolean => -errors.turn.value > mostTurn;
  const hasFailed = (): boolean =>
    lapse !== undefined || -errors.distance.value > most || isTurned();
  const limits = clauses(
    most < Infinity && `${most} m`,
    rms < Infinity && `${rms} m RMS`,
    mostTurn < Infinity && `${mostTurn} rad`,
  );
  return window.judge(`${robot.name}'s ${chain} is true to ${limits}`, hasFailed, () => {
    if (lapse) return { passed: false, ...lapse };
    if (errors.count === 0) return { passed: false, happened: missing(), at: window.end };
    const { distance, turn } = errors;
    const { time, pose } = isTurned() && -distance.value <= most ? turn : distance;
    return {
      passed: !hasFailed() && errors.rms <= rms,
      happened:
        `it was up to ${inMetres(-distance.value)} and ${rounded(-turn.value)} rad out ` +
        `(${inMetres(errors.rms)} RMS), worst at ${pointText(pose)}`,
      at: time,
      score:
        most === Infinity && rms < Infinity
          ? { name: `RMS error in ${frame}`, value: errors.rms, unit: 'm' }
          : { name: `greatest error in ${frame}`, value: -distance.value, unit: 'm' },
      place: roundPose(pose),
    };
  });
});
