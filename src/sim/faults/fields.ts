// The kinds of value that faults share.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { between, block, choice, seconds } from '../../core/schema.js';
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

const WHEELS = ['left', 'right', 'front_left', 'front_right', 'rear_left', 'rear_right'] as const;
type WheelName = (typeof WHEELS)[number];
export const wheel = choice(WHEELS);

/** The numbers of the robot's wheels that a name means. No name means all. */
export function selectWheels(named: WheelName | undefined, { geometry }: RobotModel): number[] {
  const count = geometry.wheels.length;
  return [...geometry.wheels.keys()].filter((wheel) => {
    const axle = wheel < 2 ? 'front' : wheel >= count - 2 ? 'rear' : 'middle';
    return `${axle}_${wheel % 2 ? 'right' : 'left'}`.endsWith(named ?? '');
  });
}

export function checkWheel({ wheel }: { readonly wheel?: WheelName }, robot: RobotModel): void {
  if (selectWheels(wheel, robot).length === 0)
    throw new InputError(`The robot has no ${wheel} wheel.`, 'Name the left or the right one.');
}

export function percent(value: number): string {
  return `${Number((100 * value).toPrecision(3))}%`;
}

export function lidarNamed({ sensor }: { readonly sensor?: string }): string {
  return sensor ?? 'the lidar';
}
