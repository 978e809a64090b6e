// All are relative to a robot's namespace, and carry JSON in a String.
import { type Qos, RELIABLE } from '../../runtime/transport.js';

export const FAULT_MESSAGE = 'std_msgs/msg/String';
export const FAULT_TOPIC = 'fault';
/** Deep, since a timeline may send many at one instant. */
export const FAULT_QOS: Qos = { ...RELIABLE, depth: 100 };
/** Latched: the faults that the robot has. */
export const STATUS_TOPIC = 'active_faults';
/** Latched: how sim_world fared with the faults that it carries out. */
export const OUTCOMES_TOPIC = 'fault_outcomes';
