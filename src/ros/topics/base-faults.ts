// A base takes its robot's faults, has those of the wheels and the IMU, and tells the other nodes.
import { BATTERY_TOPICS } from '../../../nodes/battery/battery-state.js';
import type { BaseContext } from '../../../nodes/sim_base/parameters.js';
import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import type { MobileBase } from '../../drive/mobile-base.js';
import type { FittedSensor } from '../../model/range-sensor.js';
import type { Robot } from '../../model/robot.js';
import type { NodeContext } from '../../runtime/node.js';
import { LATCHED } from '../../runtime/transport.js';
import { cameraInfoTopic } from '../../sensors/range-outputs.js';
import { ActiveFaults } from '../../sim/faults/active-faults.js';
import { sumDriveFaults } from '../../sim/faults/effects.js';
import { faultKind, type RobotFault } from '../../sim/faults/fault.js';
import { selectWheels } from '../../sim/faults/fields.js';
import { FaultInbox } from '../../sim/faults/inbox.js';
import { FAULT_MESSAGE } from '../../sim/faults/index.js';
import { checkSensor } from '../../sim/faults/scan-faults.js';
import { STATUS_TOPIC } from '../../sim/faults/status.js';
import { namesTopic, Traffic } from './traffic.js';

interface Fittings {
  readonly robot: Robot;
  readonly sensors: readonly FittedSensor[];
}

export interface BaseFaults {
  readonly active: ActiveFaults;
  readonly traffic: Traffic;
  reset(): void;
}

function need(holds: boolean, problem: string, fix: string): void {
  if (!holds) throw new InputError(problem, fix);
}

function topicsElsewhere({ robot, sensors }: Fittings): string[] {
  const outputs = sensors.flatMap(({ spec }) => spec.outputs);
  return [
    ...outputs.map(({ topic }) => topic),
    ...outputs
      .filter(({ type }) => type === 'depth_image')
      .map(({ topic }) => cameraInfoTopic(topic)),
    ...(robot.has.battery ? BATTERY_TOPICS : []),
  ];
}

function checkTopic(context: NodeContext, given: string, topics: readonly string[]): void {
  need(
    topics.some((topic) => namesTopic(context, given, topic)),
    `"${given}" is not a topic of the robot that can be delayed or lost.`,
    suggestName(given, topics),
  );
}

function check(
  context: BaseContext,
  fault: RobotFault,
  fittings: Fittings,
  traffic: Traffic,
): void {
  const { geometry } = fittings.robot;
  const kind = faultKind(fault);
  kind.check?.(fault, fittings.robot);
  checkSensor(fault, fittings.sensors);
  if ('topic' in fault)
    checkTopic(context, fault.topic, [...traffic.topics, ...topicsElsewhere(fittings)]);
  if ('wheel' in fault) {
    const fitted = selectWheels(fault.wheel, geometry.wheels.length).length > 0;
    need(fitted, `The robot has no ${fault.wheel} wheel.`, 'Name the left or the right one.');
  }
  if (kind.world) {
    need(
      context.parameters.use_sim_world,
      `The fault ${fault.type} needs a sim_world.`,
      'Start the robot with the bringup launch.',
    );
  }
}

export function takeFaults(context: BaseContext, base: MobileBase, fittings: Fittings): BaseFaults {
  const active = new ActiveFaults(context);
  const traffic = new Traffic(active);
  active.watch(() => {
    const drive = sumDriveFaults(active, base.wheelAngles.length);
    base.setFaults(drive.isSound ? undefined : drive);
  });
  const publisher = context.publisher(STATUS_TOPIC, FAULT_MESSAGE, LATCHED);
  const inbox = new FaultInbox(context, {
    check: (fault) => check(context, fault, fittings, traffic),
    hearsWorld: true,
    onChange(status) {
      active.update(status);
      publisher.publish({ data: JSON.stringify(status) });
    },
  });
  return { active, traffic, reset: () => inbox.reset() };
}
