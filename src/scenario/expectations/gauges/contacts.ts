import { OWN_ROBOT } from '../../../ros/parameters/common.js';
import type { Contact } from '../../../runtime/messages.js';
import type { RunContext, ScenarioRobot } from '../../run/run-context.js';

/** Calls `use` on each tick on which a robot touches something. The message is only lent. */
export function followContacts(
  robot: ScenarioRobot,
  { context }: RunContext,
  use: (contact: Contact, isNew: boolean) => void,
): void {
  let wasTouching = false;
  const receive = (contact: Contact): void => {
    if (contact.touching) use(contact, !wasTouching);
    wasTouching = contact.touching;
  };
  context.subscribe(robot.topic('contact'), 'rayrover_msgs/msg/Contact', receive, OWN_ROBOT);
}
