import type { Simulation } from '../../api/simulation.js';
import {
  describeLocation,
  errorMessage,
  InputError,
  type SourceLocation,
} from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import { fromHere } from '../../ros/run-control/requests.js';
import { describeFault } from '../../sim/faults/fault.js';
import type { Arena, ArenaRobot } from './arena.js';
import { GoalJudge, poseAt } from './goals.js';
import type { Scenario } from './load-scenario.js';
import { atLine, robotsNamed } from './open-arena.js';
import type { ScenarioResult } from './result.js';
import type { TimelineEvent } from './scenario-schema.js';

/** Seconds. Times are sums of ticks, and may fall short of a round number by this. */
const ROUNDING = 1e-9;

interface Cue {
  readonly at: number;
  readonly location: SourceLocation;
  /** Unset, the cue tells of itself later. */
  readonly text?: string;
  act(): unknown;
}

/** Refuses a door that is not there, and the deletion of a robot that would pass by being gone. */
function checkNames(event: TimelineEvent, { expect }: Scenario, arena: Arena): void {
  const { at, door, delete: deleted } = event;
  const doors =
    arena.world.population?.obstacles.flatMap((obstacle) => (obstacle.door ? obstacle.name : [])) ??
    [];
  if (door && !doors.includes(door.name)) {
    throw new InputError(
      `The world has no door named "${door.name}".`,
      doors.length > 0 ? suggestName(door.name, doors) : 'List doors in a world file.',
    );
  }
  if (!arena.robots.some(({ name }) => name === deleted)) return;
  for (const { robot = deleted, ...entry } of expect ?? []) {
    const [[kind, settings]] = Object.entries(entry);
    const { until = Infinity } = settings as { until?: number };
    if (robot !== deleted || kind === 'reaches' || until <= at) continue;
    throw new InputError(
      `"${deleted}" is deleted at ${at} s, while "${kind}" still judges it.`,
      'Give that expectation an "until", or another "robot".',
    );
  }
}

/** Plays a scenario's events, each on the first tick at or after its time. */
export class Timeline {
  readonly goals: GoalJudge[] = [];
  readonly played: ScenarioResult['events'][number][] = [];
  readonly #arena: Arena;
  readonly #sim: Simulation;
  readonly #cues: Cue[] = [];
  /** Each robot's latest goal, after which its next is sent. */
  readonly #lastGoals = new Map<ArenaRobot, Promise<void>>();
  #next = 0;
  /** When the last fault that has a duration ends. */
  #lastEnd = 0;

  private constructor(arena: Arena, sim: Simulation) {
    this.#arena = arena;
    this.#sim = sim;
  }

  /** Checks every event, and throws an InputError before any is played. */
  static async open(scenario: Scenario, arena: Arena, sim: Simulation): Promise<Timeline> {
    const timeline = new Timeline(arena, sim);
    for (const [i, event] of (scenario.timeline ?? []).entries()) {
      const location = scenario.locate('timeline', i);
      await atLine(location, () => checkNames(event, scenario, arena));
      const actions = await atLine(location, () => timeline.#actionsOf(event));
      const lasts = event.fault && 'duration' in event.fault ? event.fault.duration : 0;
      timeline.#lastEnd = Math.max(timeline.#lastEnd, event.at + (lasts ?? 0));
      timeline.#cues.push(...actions.map((action) => ({ ...action, at: event.at, location })));
    }
    timeline.#cues.sort((a, b) => a.at - b.at);
    arena.context.clock.every(CONTROL_PERIOD, 'world', () =>
      timeline.#isDue() ? timeline.#play() : undefined,
    );
    return timeline;
  }

  get isOver(): boolean {
    return this.#next === this.#cues.length && this.#arena.time + ROUNDING >= this.#lastEnd;
  }

  #isDue(): boolean {
    return (
      this.#next < this.#cues.length && this.#cues[this.#next].at <= this.#arena.time + ROUNDING
    );
  }

  async #play(): Promise<void> {
    while (this.#isDue()) {
      const cue = this.#cues[this.#next++];
      try {
        await cue.act();
        if (cue.text) this.#note(cue.text);
      } catch (error) {
        return this.#arena.abort(`${describeLocation(cue.location)}: ${errorMessage(error)}`);
      }
    }
  }

  #note(text: string): void {
    this.played.push({ time: this.#arena.time, text });
  }

  #actionsOf({
    robot: name,
    fault,
    goal,
    spawn,
    move,
    delete: deleted,
    door,
  }: TimelineEvent): Pick<Cue, 'text' | 'act'>[] {
    const [arena, sim] = [this.#arena, this.#sim];
    const robots = robotsNamed(arena, name);
    if (goal) return robots.map((robot) => this.#goalAction(new GoalJudge(goal, robot, arena)));
    if (fault) {
      return robots.map((robot) => ({
        text: `${robot.name}: ${describeFault(fault)}`,
        act: () => sim.fault(robot.name, fault),
      }));
    }
    if (spawn) {
      const request = {
        name: spawn.name,
        uri: fromHere(spawn.uri, arena.folder),
        pose: poseAt(arena, spawn.pose),
      };
      return [{ text: `spawned ${spawn.name ?? spawn.uri}`, act: () => sim.spawn(request) }];
    }
    if (move) {
      const pose = poseAt(arena, move.pose);
      return [
        {
          text: `moved ${move.name} to (${pose.x}, ${pose.y})`,
          act: () => sim.setEntityState(move.name, { pose }),
        },
      ];
    }
    if (door) {
      const act = (): Promise<unknown> =>
        sim.call(`${door.name}/open`, 'std_srvs/srv/SetBool', { data: door.open });
      return [{ text: `told ${door.name} to ${door.open ? 'open' : 'shut'}`, act }];
    }
    return [{ text: `deleted ${deleted}`, act: () => sim.delete(deleted ?? '') }];
  }

  #goalAction(judge: GoalJudge): Pick<Cue, 'act'> {
    const send = (): Promise<void> => {
      this.#note(`sent ${judge.text}`);
      return judge.send();
    };
    this.goals.push(judge);
    return {
      act: () =>
        void this.#lastGoals.set(
          judge.robot,
          (this.#lastGoals.get(judge.robot) ?? Promise.resolve()).then(send),
        ),
    };
  }
}
