// The kinds of value that faults share.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { between, block, choice, seconds } from '../../core/schema.js';
import { createKinematics } from '../../drive/bases/index.js';
import { findMiddle } from '../../drive/kinematics.js';
import type { RobotModel } from '../../model/robot.js';

/** The block of one type of fault, with the keys that all have. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod infers it
export function faultBlock<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  description: string,
  shape: Shape,
) {
  const duration = seconds
    .refine((value) => value > 0, 'more than 0')
    .optional()
    .describe('Seconds that it lasts. Unset, until it is cleared.');
  return block({ type: z.literal(type), ...shape, duration }).describe(description);
}

export const share = between(0, 1);
export const name = z.string().min(1).max(255);
export const sensor = name.optional().describe("A sensor's name or topic. Unset, every lidar.");
export const topic = name.describe("One of the robot's topics, such as odom, scan or cmd_vel.");

const WHEELS = [
  'left',
  'right',
  'front',
  'rear',
  'front_left',
  'front_right',
  'rear_left',
  'rear_right',
] as const;
type WheelName = (typeof WHEELS)[number];
export const wheel = choice(WHEELS);
/** Metres within which wheels share an axle, or lie in the middle. */
const ALIGNED = 0.005;

/** Such as `front_left`. Wheels in pairs go by their order, as their axles may coincide. */
function nameWheel(index: number, { geometry: { wheels }, kinematics }: RobotModel): string {
  const { x, y, heading } = wheels[index];
  if (!kinematics.steering && heading === undefined) {
    const axle = index < 2 ? 'front' : index >= wheels.length - 2 ? 'rear' : 'middle';
    return `${axle}_${index % 2 ? 'right' : 'left'}`;
  }
  const middle = findMiddle(wheels);
  const side = Math.abs(y - middle.y) < ALIGNED ? '' : y > middle.y ? '_left' : '_right';
  return (Math.abs(x - middle.x) < ALIGNED ? 'middle' : x > middle.x ? 'front' : 'rear') + side;
}

/** The numbers of the robot's driven wheels that a name means. No name means all. */
export function selectWheels(named: WheelName | undefined, robot: RobotModel): number[] {
  const { wheels } = robot.geometry;
  if (!named) return Array.from({ length: createKinematics(robot).wheelCount }, (_, i) => i);
  return [...wheels.keys()].filter(
    (i) => !wheels[i].passive && nameWheel(i, robot).includes(named),
  );
}

export function checkWheel({ wheel }: { readonly wheel?: WheelName }, robot: RobotModel): void {
  if (selectWheels(wheel, robot).length > 0) return;
  const others = WHEELS.filter((other) => selectWheels(other, robot).length > 0);
  throw new InputError(
    `The robot has no ${wheel} wheel that a motor drives.`,
    others.length > 0 ? `Name one of ${others.join(', ')}.` : 'Its drive names no wheels.',
  );
}

export function percent(value: number): string {
  return `${Number((100 * value).toPrecision(3))}%`;
}

export function lidarNamed({ sensor }: { readonly sensor?: string }): string {
  return sensor ?? 'the lidar';
}
