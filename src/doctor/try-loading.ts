import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { AddonName } from '../raycast/addons.js';

export type NativePart = AddonName | 'binding' | 'gpu';
export type Answer = { detail: string } | { problem: string; fix?: string };

/** Starts the probe's own line, among whatever a library prints. */
export const ANSWER_MARK = 'answer: ';
const TIMEOUT_SECONDS = 60;
const MOST_QUOTED = 400;

/** Loads a native part in a child process. A crash or a hang there is an answer like any other. */
export function tryLoading(part: NativePart): Promise<Answer> {
  const probe = fileURLToPath(new URL('probe.js', import.meta.url));
  const options = { timeout: TIMEOUT_SECONDS * 1000, killSignal: 'SIGKILL' } as const;
  return new Promise((resolve) => {
    execFile(process.execPath, [probe, part], options, (error, stdout, stderr) => {
      const line = stdout.split('\n').find((one) => one.startsWith(ANSWER_MARK));
      if (line && !error) return resolve(JSON.parse(line.slice(ANSWER_MARK.length)) as Answer);
      const ending = error?.killed
        ? `hangs for ${TIMEOUT_SECONDS} s`
        : `ends the process (${error?.signal ?? `status ${error?.code ?? 0}`})`;
      const said = stderr.replace(/\s+/g, ' ').trim().slice(0, MOST_QUOTED);
      resolve({ problem: `loading it ${ending}${said ? `: ${said}` : '.'}` });
    });
  });
}
