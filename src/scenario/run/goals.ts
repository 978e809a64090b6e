import { errorMessage } from '../../core/errors.js';
import type { Pose2D } from '../../math/pose.js';
import { blankHeader, blankPose, setPlanarPose } from '../../runtime/blank-messages.js';
import type { RunContext, ScenarioRobot, Judge, Verdict } from './run-context.js';
import type { Goal } from './scenario-schema.js';

export const NAVIGATE = 'navigate_to_pose';

/** One NavigateToPose goal, and the verdict on its result. */
export class GoalJudge implements Judge {
  state: Judge['state'] = 'awaited';
  #happened = 'it was never sent';
  #sentAt = 0;
  #endedAt: number | undefined;
  readonly #pose: Readonly<Pose2D>;

  constructor(
    readonly goal: Goal,
    readonly robot: ScenarioRobot,
    readonly run: RunContext,
  ) {
    this.#pose = poseAt(run, goal.pose);
  }

  get text(): string {
    return `${this.robot.name}'s goal (${this.#pose.x}, ${this.#pose.y})`;
  }

  /** Resolves once the goal has ended, however it did. */
  async send(): Promise<void> {
    const { run, goal } = this;
    const { context } = run;
    const late = new AbortController();
    this.#sentAt = run.time;
    this.#happened = 'it had no result when the scenario ended';
    const stopWatching = context.clock.every(0.1, 'end', () => {
      if (run.time - this.#sentAt < (goal.within ?? Infinity) || late.signal.aborted) return;
      this.#end(false, `it had no result after ${goal.within} s`);
      late.abort();
    });
    const pose = { header: blankHeader(goal.frame), pose: setPlanarPose(blankPose(), this.#pose) };
    try {
      const { status, result } = await context.sendGoal(
        this.robot.topic(NAVIGATE),
        'nav2_msgs/action/NavigateToPose',
        { pose, behavior_tree: '' },
        { signal: late.signal },
      );
      const code = result?.error_code
        ? ` with error ${result.error_code} ${result.error_msg ?? ''}`.trimEnd()
        : '';
      this.#end(
        goal.outcome === status || goal.outcome === 'any',
        `it ${status === 'succeeded' ? '' : 'was '}${status}${code}`,
      );
    } catch (error) {
      this.#end(false, errorMessage(error).split('\n')[0]);
    }
    stopWatching();
  }

  verdict(): Verdict {
    const { outcome, within } = this.goal;
    const end = { succeeded: 'succeeds', aborted: 'is aborted', any: 'ends' }[outcome];
    const at = this.#endedAt ?? this.run.time;
    return {
      passed: this.state === 'met',
      expected: `${this.text} ${end}${within === undefined ? '' : ` within ${within} s`}`,
      happened: this.#happened,
      at,
      score:
        this.state === 'met'
          ? { name: 'goal time', value: at - this.#sentAt, unit: 's' }
          : undefined,
      place: this.#pose,
    };
  }

  #end(passed: boolean, happened: string): void {
    if (this.state !== 'awaited') return;
    const { x, y } = this.robot.truth;
    this.state = passed ? 'met' : 'failed';
    this.#happened = `${happened}, with the robot at (${x.toFixed(2)}, ${y.toFixed(2)})`;
    this.#endedAt = this.run.time;
  }
}

/** A place with no heading faces +x. */
export function poseAt(run: RunContext, place: Goal['pose']): Readonly<Pose2D> {
  const { x, y, yaw } = run.resolvePlace(place);
  return { x, y, yaw };
}
