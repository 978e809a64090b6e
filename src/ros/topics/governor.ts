import { SECOND } from '../../core/time.js';
import type { NodeContext } from '../../runtime/node.js';
import { parameter, type ParametersOf } from '../../runtime/parameters.js';

/** Seconds: that of /clock. */
const CHECK_PERIOD = 0.01;

export const GOVERNOR_PARAMETERS = {
  governor: parameter(
    'bool',
    false,
    'While commands flow, hold simulated time until each has come.',
  ),
  governor_rate: parameter(
    'double',
    20,
    'Commands that the controller should get to send in a simulated second.',
    { min: 0.1, max: 100 },
  ),
  governor_timeout: parameter(
    'double',
    0.25,
    'Wall seconds to wait for one, before time runs free until the next.',
    { min: 0.001, max: 60 },
  ),
};

/** Keeps simulated time from outrunning a controller that runs on wall time. */
export class Governor {
  readonly #context: NodeContext<ParametersOf<typeof GOVERNOR_PARAMETERS>>;
  /** When the next command is due. Infinite while none flow. */
  #due = Infinity;
  #release: (() => void) | undefined;

  constructor(context: NodeContext<ParametersOf<typeof GOVERNOR_PARAMETERS>>) {
    this.#context = context;
    context.clock.every(CHECK_PERIOD, 'end', () =>
      context.clock.now < this.#due ? undefined : this.#wait(),
    );
  }

  readonly hearCommand = (): void => {
    const { clock, parameters } = this.#context;
    this.#due = clock.now + Math.round(SECOND / parameters.governor_rate);
    this.#release?.();
  };

  #wait(): Promise<void> {
    this.#due = Infinity;
    return new Promise((resolve) => {
      const timeout = setTimeout(resolve, this.#context.parameters.governor_timeout * 1000);
      this.#release = () => {
        clearTimeout(timeout);
        resolve();
      };
    });
  }
}
