/** Where in the user's input a problem lies. Lines count from 1. */
export interface SourceLocation {
  readonly file: string;
  readonly line?: number;
}

export function describeLocation({ file, line }: SourceLocation): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A failure that we foresaw and can explain. It is shown without a stack trace. */
export class Failure extends Error {
  override readonly name: string = 'Failure';
  readonly exitStatus: number = 1;

  /**
   * @param problem What is wrong, and what was expected.
   * @param fix What the user can do about it.
   */
  constructor(
    readonly problem: string,
    readonly fix: string,
    readonly location?: SourceLocation,
  ) {
    super(`${location ? `${describeLocation(location)}: ` : ''}${problem}\n  Fix: ${fix}`);
  }
}

/** The exit status. */
export const BAD_INPUT = 2;

/** The user's file, argument or parameter is wrong. */
export class InputError extends Failure {
  override readonly name: string = 'InputError';
  override readonly exitStatus: number = BAD_INPUT;
}

/** On one line, for a mistake that does not stop the work. */
export function asWarning({ problem, fix, location }: Failure): string {
  return `${location ? `${describeLocation(location)}: ` : ''}${problem} ${fix}`;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
