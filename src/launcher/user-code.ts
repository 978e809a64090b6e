import { Failure, InputError, type SourceLocation } from '../core/errors.js';

/** The absolute paths of the user's sources that this process has compiled. */
export const userSources = new Set<string>();

/** The innermost line of the user's own code in an error's stack. */
export function findUserLine(error: unknown): SourceLocation | undefined {
  if (userSources.size === 0 || !(error instanceof Error)) return undefined;
  const frames = (error.stack ?? '').matchAll(/^\s+at (?:[^/]*\(|async )?(\/.*):(\d+):\d+\)?$/gm);
  const frame = [...frames].find(([, file]) => userSources.has(file));
  return frame && { file: frame[1], line: Number(frame[2]) };
}

/**
 * Runs `task`, and gives what it throws a place in the user's launch file.
 * @param fallback The place to name if the stack has none. Without either, the fault is ours.
 */
export async function locatingErrors<Result>(
  fallback: SourceLocation | undefined,
  task: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await task();
  } catch (error) {
    const location = findUserLine(error) ?? fallback;
    if (!location) throw error;
    if (!(error instanceof Failure)) {
      throw new InputError(String(error), 'Correct the launch file.', location);
    }
    if (error.location || !(error instanceof InputError)) throw error;
    throw new InputError(error.problem, error.fix, location);
  }
}
