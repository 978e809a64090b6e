import { closeSync, fstatSync, writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { errorCode, errorMessage } from '../core/errors.js';

/** A reader that has seen enough, such as `head`, or a terminal that has hung up. */
const READER_HAS_GONE = ['EPIPE', 'ECONNRESET', 'EIO'];

/** Node's own stream for a file drops the rest of a partial write, as on a disk that fills up. */
function writeFileFully(onError: (error: unknown) => void): void {
  process.stdout._write = (chunk: Uint8Array, _encoding, done) => {
    try {
      writeFileSync(1, chunk);
    } catch (error) {
      onError(error);
    }
    done();
  };
}

/** Output that cannot be written stops no robot. If stdout is lost to a full disk, the status says so. */
export function guardStandardStreams(): void {
  let isOutputLost = false;
  const reportLoss = (error: unknown): void => {
    if (isOutputLost) return;
    isOutputLost = true;
    process.stderr.write(`rayrover: The output cannot be written: ${errorMessage(error)}\n`);
  };
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error) => {
    if (!READER_HAS_GONE.includes(errorCode(error) ?? '')) reportLoss(error);
  });
  const stdout = fstatSync(1);
  if (stdout.isFile() || (stdout.isCharacterDevice() && !isatty(1))) writeFileFully(reportLoss);

  const terminals = [0, 1, 2].filter(isatty);
  process.on('exit', (status) => {
    if (isOutputLost && status === 0) process.exitCode = 1;
    // Node restores each terminal's settings as it exits, and aborts if one has hung up.
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}
