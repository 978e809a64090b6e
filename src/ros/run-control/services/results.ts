// Between a refusal and the standard's result code, both ways.
import { errorMessage, Failure } from '../../../core/errors.js';
import type { ResultMessage } from '../../../runtime/messages.js';
import {
  LOAD_WORLD_RESULT,
  nameOfCode,
  NO_WORLD_RESULT,
  RESULT,
  SET_ENTITY_STATE_RESULT,
  SET_STATE_RESULT,
  type SimulationService,
  SPAWN_RESULT,
} from '../../../runtime/simulation-interfaces.js';
import { type Refusal, SimError } from '../../../sim/entity.js';

type Codes = Readonly<Partial<Record<Refusal, number>>>;

const OWN_CODES: Partial<Record<SimulationService, Codes>> = {
  GetCurrentWorld: NO_WORLD_RESULT,
  LoadWorld: LOAD_WORLD_RESULT,
  SetEntityState: SET_ENTITY_STATE_RESULT,
  SetSimulationState: SET_STATE_RESULT,
  SpawnEntity: SPAWN_RESULT,
  UnloadWorld: NO_WORLD_RESULT,
};
const FIX_MARK = ' Fix: ';

function resultCodes(service: SimulationService): Codes {
  return { ...RESULT, ...OWN_CODES[service] };
}

export function success(remark = ''): ResultMessage {
  return { result: RESULT.ok, error_message: remark };
}

export function failureResult(service: SimulationService, error: unknown): ResultMessage {
  const code = error instanceof SimError ? resultCodes(service)[error.code] : undefined;
  const text = errorMessage(error);
  return {
    result: code ?? RESULT.failed,
    error_message: error instanceof Failure ? text.replace(`\n ${FIX_MARK}`, FIX_MARK) : text,
  };
}

/** Throws the SimError that a result stands for, unless it is a success. */
export function checkResult(service: SimulationService, message: ResultMessage): void {
  const { result, error_message: text } = message;
  if (result === RESULT.ok) return;
  const code = nameOfCode(resultCodes(service) as Record<Refusal, number>, result) ?? 'failed';
  const mark = text.lastIndexOf(FIX_MARK);
  if (mark >= 0) throw new SimError(code, text.slice(0, mark), text.slice(mark + FIX_MARK.length));
  throw new SimError(code, text || `${service} gave result ${result}.`, "See the simulator's log.");
}

/** A success that names the further sources which a request offered, since none is searched. */
export function passedOver(sources: readonly string[]): ResultMessage {
  return success(
    sources.length > 0 ? `These sources were not searched: ${sources.join(', ')}` : '',
  );
}
