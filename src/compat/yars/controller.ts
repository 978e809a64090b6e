import type { XmlElement } from '../../formats/xml/xml-file.js';
import type { Robot } from './robot.js';

/** Motors that are left out keep their commands. */
export type Answer = readonly number[] | 'reset' | 'quit';

export interface Controller {
  /** @param count The updates before this one, since the last reset. */
  update(sensors: number[], count: number): Answer | Promise<Answer>;
  reset?(): void | Promise<void>;
  close?(): void | Promise<void>;
}

export type StartController = (
  element: XmlElement,
  robot: Robot,
  signal: AbortSignal,
) => Controller | Promise<Controller>;
