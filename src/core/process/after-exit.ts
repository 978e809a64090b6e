import { spawn } from 'node:child_process';

/**
 * Has a small shell process run `script` if this one is killed. It waits on a pipe, which the kernel
 * closes however we die. The returned function calls it off.
 * @param words The script's arguments.
 */
export function runIfKilled(script: string, words: readonly string[]): () => Promise<void> {
  const shell = spawn(
    '/bin/sh',
    ['-c', `trap '' INT TERM HUP\nread -r _ && exit\n${script}`, 'rayrover-cleanup', ...words],
    { detached: true, stdio: ['pipe', 'ignore', 'ignore'] },
  );
  const ended = new Promise((resolve) => shell.on('exit', resolve).on('error', resolve));
  // If somebody has killed it, an orderly stop still works.
  shell.stdin.on('error', () => undefined);
  return async () => {
    shell.stdin.end('\n');
    await ended;
  };
}
