// The JSON lines that pass between a scenario and a controller outside its process.
import { z } from 'zod';
import { block } from '../../core/schema.js';
import { expectation } from '../../core/validate.js';
import { InputError } from '../../core/errors.js';
import { type Command, type Observation, type Sense, SENSES } from './controller.js';
import { PROTOCOL_VERSION, STEPS_PER_METRE } from './wire.js';

const helloSchema = block({
  rayrover_controller: z.literal(PROTOCOL_VERSION, `${PROTOCOL_VERSION}, the protocol's version`),
  observe: z.array(z.enum(SENSES)).default([...SENSES]),
});
const finite = z.number('a finite number').optional();
const commandSchema = block({
  vx: finite,
  vy: finite,
  vz: finite,
  wz: finite,
  done: z.boolean().optional(),
  step: z.int().optional(),
});
/** It may stand in place of any answer, or come unasked. With a fix, the fault is in a file. */
const errorSchema = z.object({
  error: z.string(),
  fix: z.string().optional(),
  location: z.object({ file: z.string(), line: z.int().optional() }).optional(),
});

/** A controller's text, cut short and unable to steer a terminal. */
export function excerpt(text: string, length = 200): string {
  const plain = text.slice(0, length).replace(/[^\P{Cc}\n]/gu, ' ');
  return text.length > length ? `${plain}…` : plain;
}

/** Throws if the line is no JSON, or reports an error. */
export function parseLine(line: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    const hint = /NaN|Infinity/.test(line) ? 'Send only finite numbers.' : 'Print notes on stderr.';
    throw new Error(`It sent "${excerpt(line.trim())}", which is not JSON. ${hint}`);
  }
  if (!(value instanceof Object && 'error' in value)) return value;
  const { data } = errorSchema.safeParse(value);
  if (!data) return value;
  const problem = excerpt(data.error, 2000);
  throw data.fix ? new InputError(problem, excerpt(data.fix), data.location) : new Error(problem);
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, example: string): Value {
  const result = schema.safeParse(value, { error: expectation });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const reason =
    issue.code === 'unrecognized_keys'
      ? `"${issue.keys[0]}" is not a key here. ${issue.message}`
      : issue.path.length > 0
        ? `"${z.core.toDotPath(issue.path)}" must be ${issue.message}.`
        : `It must be an object such as ${example}.`;
  throw new Error(`It answered ${excerpt(JSON.stringify(value))}. ${excerpt(reason)}`);
}

/** Gives what the controller wants to observe. */
export function readHello(value: unknown): Sense[] {
  return checked(helloSchema, value, `{"rayrover_controller": ${PROTOCOL_VERSION}}`).observe;
}

export function readCommand(value: unknown, step: number): Command {
  const command = checked(commandSchema, value, '{"vx": 0.2, "wz": 0} or {"done": true}');
  if ((command.step ?? step) === step) return command;
  throw new Error(`It answered step ${command.step} when step ${step} was asked.`);
}

/** JSON writes Infinity as null. */
export function formatObservation(observation: Observation): string {
  const { scan } = observation;
  if (!scan) return JSON.stringify(observation);
  const ranges = scan.ranges.map((range) => Math.round(range * STEPS_PER_METRE) / STEPS_PER_METRE);
  return JSON.stringify({ ...observation, scan: { ...scan, ranges } });
}
