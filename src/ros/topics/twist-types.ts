import type { Endpoint } from '../../runtime/transport.js';

export const TWIST = 'geometry_msgs/msg/Twist';
export const TWIST_STAMPED = 'geometry_msgs/msg/TwistStamped';
export type TwistType = typeof TWIST | typeof TWIST_STAMPED;

/** The type of Nav2's `cmd_vel`: stamped from Kilted on. Distributions are named alphabetically. */
export function usualTwistType(distro: string | undefined): TwistType {
  return distro !== undefined && distro >= 'kilted' ? TWIST_STAMPED : TWIST;
}

export function listTwistTypes(endpoints: readonly Endpoint[]): TwistType[] {
  return ([TWIST, TWIST_STAMPED] as const).filter((twist) =>
    endpoints.some(({ type }) => type === twist),
  );
}
