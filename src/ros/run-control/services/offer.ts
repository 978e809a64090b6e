import { Failure } from '../../../core/errors.js';
import type { ResultMessage } from '../../../runtime/messages.js';
import type { NodeContext } from '../../../runtime/node.js';
import {
  type SimulationService,
  type SimulationServices,
  standardServiceName,
} from '../../../runtime/simulation-interfaces.js';
import { failureResult, success } from './results.js';

type Answer<Name extends SimulationService> = Omit<SimulationServices[Name]['response'], 'result'>;
/** Work gives the rest of a response, perhaps with a result of its own, or else gives nothing. */
type Done<Rest, Nothing = void> = (Rest & { result?: ResultMessage }) | Nothing;

/** Adds a result to what `work` answers. Whatever it throws becomes the result, beside `blank`. */
export async function withResult<Rest extends object>(
  { log }: NodeContext,
  service: SimulationService,
  blank: Rest,
  work: () => Done<Rest> | Promise<Done<Rest>>,
): Promise<Rest & { result: ResultMessage }> {
  try {
    return { ...blank, result: success(), ...(await work()) };
  } catch (error) {
    if (error instanceof Error && !(error instanceof Failure)) {
      log.error(`${standardServiceName(service)} failed: ${error.stack}`);
    }
    return { ...blank, result: failureResult(service, error) };
  }
}

/** Serves one of the standard's services. No request can end the node. */
export function offer<Name extends SimulationService>(
  context: NodeContext,
  service: Name,
  blank: Answer<Name>,
  work: (
    request: SimulationServices[Name]['request'],
  ) => Done<Answer<Name>> | Promise<Done<Answer<Name>>>,
): void {
  const name: SimulationService = service;
  context.service(standardServiceName(name), `simulation_interfaces/srv/${name}`, (request) =>
    withResult(context, service, blank, () => work(request)),
  );
}
