import { blankHeader } from '../../runtime/blank-messages.js';
import type { DiagnosticStatus } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';

/** Constants of diagnostic_msgs/msg/DiagnosticStatus. */
export const LEVELS = { ok: 0, warn: 1, error: 2, stale: 3 } as const;

/** The state of one part of a robot. */
export interface Finding {
  /** It follows the node's name. */
  readonly name: string;
  readonly level: number;
  readonly message: string;
  readonly values?: Readonly<Record<string, string | number>>;
}

/** What a status says should be done about it. */
export function readAdvice({ values }: DiagnosticStatus): string | undefined {
  return values.find(({ key }) => /^(fix|remedy)$/i.test(key))?.value || undefined;
}

/** Returns the function that publishes on /diagnostics. It asks for findings only if anybody listens, and says whether it did. */
export function openDiagnostics(
  context: NodeContext,
  hardware: string,
): (find: () => readonly Finding[]) => boolean {
  const publisher = context.publisher('/diagnostics', 'diagnostic_msgs/msg/DiagnosticArray');
  return (find) => {
    if (!publisher.wanted) return false;
    const header = blankHeader('');
    context.clock.stamp(header.stamp);
    const status = find().map(({ name, level, message, values = {} }) => ({
      level,
      name: `${context.name.slice(1)}: ${name}`,
      message,
      hardware_id: hardware,
      values: Object.entries(values).map(([key, value]) => ({ key, value: String(value) })),
    }));
    publisher.publish({ header, status });
    return true;
  };
}
