import { InputError, type SourceLocation } from '../../core/errors.js';
import type { Omission, OmissionKind } from '../../world/world.js';

export type ResourceProblem = 'unsupported_format' | 'no_resource' | 'parse_error' | OmissionKind;

/** A world or an obstacle that cannot be loaded, with the reason that run control answers with. */
export class ResourceError extends InputError {
  constructor(
    readonly code: ResourceProblem,
    problem: string,
    fix: string,
    location?: SourceLocation,
  ) {
    super(problem, fix, location);
  }
}

/**
 * Refuses the omissions of these kinds, and names each. The first kind that occurs is the code.
 * @param otherwise A further fix.
 */
export function refuseOmissions(
  omissions: readonly Omission[],
  kinds: readonly OmissionKind[],
  otherwise = '',
): void {
  const found = kinds.flatMap((kind) => omissions.filter((one) => one.kind === kind));
  if (found.length === 0) return;
  const fixes = new Set([...found.map(({ fix }) => fix), otherwise]);
  const problems = found.map(({ problem }) => problem);
  throw new ResourceError(found[0].kind, problems.join('\n  '), [...fixes].join(' ').trim());
}

export function refuseMissingAssets(omissions: readonly Omission[], otherwise?: string): void {
  refuseOmissions(omissions, ['missing_assets', 'unsupported_assets'], otherwise);
}
