import { z } from 'zod';
import { between, flag } from '../../core/schema.js';
import { validate, type YamlFile } from '../../core/validate.js';
import type { MeasuredStep } from '../../drive/performance.js';

/** Of the two figures of a measured step, in m/s and in seconds. */
export const STEP_RANGE = { least: 0.001, most: 100 };

const figure = (unit: string): z.ZodType<number> =>
  between(STEP_RANGE.least, STEP_RANGE.most, unit);

function unlessBlank<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodPreprocess<z.ZodOptional<Schema>> {
  const isBlank = (value: unknown): boolean => /^(null|""|\{\})$/.test(JSON.stringify(value));
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional());
}

/** The keys under `kinematics` that steer the derived limits and gains. */
const tuningKeys = {
  auto_nav2_limits: unlessBlank(flag),
  auto_pid: unlessBlank(flag),
  heading_turn_max_vel: unlessBlank(figure('rad/s')),
  step_response: unlessBlank(z.object({ max_vel: figure('m/s'), t_to_90: figure('seconds') })),
};

const tuningSchema = z.object({ kinematics: unlessBlank(z.object(tuningKeys)) });

export interface Tuning {
  /** Whether the file's Nav2 limits may be replaced by derived ones. */
  readonly autoLimits: boolean;
  /** Whether its gains may be replaced by tuned ones. */
  readonly autoGains: boolean;
  /** Rad/s; infinite when unset. */
  readonly headingTurnLimit: number;
  readonly measured?: MeasuredStep;
}

export function readTuning(yaml: YamlFile): Tuning {
  const { kinematics } = validate(yaml, tuningSchema);
  const step = kinematics?.step_response;
  return {
    autoLimits: kinematics?.auto_nav2_limits ?? true,
    autoGains: kinematics?.auto_pid ?? step !== undefined,
    headingTurnLimit: kinematics?.heading_turn_max_vel ?? Infinity,
    measured: step && { peakSpeed: step.max_vel, riseTime: step.t_to_90 },
  };
}

/** The file as it would read with this `step_response`. */
export function withMeasuredStep(yaml: YamlFile, { peakSpeed, riseTime }: MeasuredStep): YamlFile {
  const blocks = yaml.value as { kinematics?: object };
  const step_response = { max_vel: peakSpeed, t_to_90: riseTime };
  return { ...yaml, value: { ...blocks, kinematics: { ...blocks.kinematics, step_response } } };
}
