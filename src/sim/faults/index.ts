// What a program needs to check, describe and send faults.
import { type Qos, RELIABLE } from '../../runtime/transport.js';

export {
  describeFault,
  type Fault,
  FAULT_TYPES,
  type FaultRequest,
  faultSchema,
  parseFault,
} from './fault.js';

/** Relative to a robot's namespace. */
export const FAULT_TOPIC = 'fault';
export const FAULT_MESSAGE = 'std_msgs/msg/String';
/** Deep, since a timeline may send many at one instant. */
export const FAULT_QOS: Qos = { ...RELIABLE, depth: 100 };
