// Runs a driver on the clock, between a robot's sensors and its cmd_vel.
import { TWIST, TWIST_STAMPED, usualTwistType } from '../../ros/topics/twist-types.js';
import { blankHeader, blankVector } from '../../runtime/blank-messages.js';
import type { RunContext, ScenarioRobot } from '../run/run-context.js';
import type { Command } from './controller.js';
import { type CommonSettings, DONE, type ControlLaw } from './kind.js';
import { Observer } from './observer.js';

/** Hz. A slower controller's command is repeated, so that the base does not time out. */
const LEAST_COMMAND_RATE = 20;

export interface RunningController {
  /** Whether it has said so, or has failed. */
  readonly done: boolean;
  close(): Promise<void>;
}

function openCmdVel(robot: ScenarioRobot, { context }: RunContext): (command: Command) => void {
  const { stampedCmdVel, names } = robot.robot;
  const stamped =
    stampedCmdVel === 'auto' ? usualTwistType(context.graph.distro) !== TWIST : stampedCmdVel;
  const publisher = context.publisher(
    robot.topic(names.commandTopic),
    stamped ? TWIST_STAMPED : TWIST,
  );
  const twist = { linear: blankVector(), angular: blankVector() };
  const header = blankHeader(`${robot.framePrefix}base_link`, { sec: 0, nanosec: 0 });
  const message = stamped ? { header, twist } : twist;
  return (command) => {
    twist.linear.x = command.vx ?? 0;
    twist.linear.y = command.vy ?? 0;
    twist.linear.z = command.vz ?? 0;
    twist.angular.z = command.wz ?? 0;
    if (stamped) context.clock.stamp(header.stamp);
    publisher.publish(message);
  };
}

export function drive(
  driver: ControlLaw,
  { rate, duration = Infinity }: CommonSettings,
  robot: ScenarioRobot,
  run: RunContext,
  report: (error: unknown) => void,
): RunningController {
  const { clock } = run.context;
  const observer = new Observer(driver.observe, robot, run);
  const send = openCmdVel(robot, run);
  const end = run.time + duration;
  let latest: Command = {};
  let closing: Promise<void> | undefined;

  const finish = (): void => {
    if (running.done) return;
    running.done = true;
    for (const cancel of timers) cancel();
    observer.close();
    send(DONE);
  };
  const obey = (command: Command): void => {
    if (command.done) finish();
    else if (!running.done) send((latest = command));
  };
  const fail = (error: unknown): void => {
    if (!running.done) report(error);
    finish();
  };
  const update = (): void | Promise<void> => {
    if (run.time >= end) return finish();
    const answer = driver.update(observer.next());
    return answer instanceof Promise ? answer.then(obey, fail) : obey(answer);
  };
  const close = async (): Promise<void> => {
    finish();
    await driver.close?.().catch(report);
  };

  const running = { done: false, close: () => (closing ??= close()) };
  const timers = [clock.every(1 / rate, 'control', update)];
  if (rate < LEAST_COMMAND_RATE) {
    timers.push(clock.every(1 / LEAST_COMMAND_RATE, 'control', () => send(latest)));
  }
  driver.failed?.catch(fail);
  return running;
}
