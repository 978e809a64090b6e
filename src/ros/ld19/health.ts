import { SECOND } from '../../core/time.js';
import type { Ld19Driver } from '../../hardware/ld19/driver.js';
import type { LidarModel } from '../../hardware/ld19/models.js';
import type { Watchdog } from '../../hardware/ld19/watchdog.js';
import type { ByteSource } from '../../hardware/links/byte-link.js';
import type { NodeContext } from '../../runtime/node.js';
import { type Finding, LEVELS, openDiagnostics } from '../topics/diagnostics.js';

/** Seconds. */
const PERIOD = 1;
/** Damage to a greater share of the frames is worth a warning. */
const MAX_ERROR_SHARE = 0.01;

export interface Lidar {
  readonly model: LidarModel;
  readonly source: ByteSource;
  readonly driver: Ld19Driver;
  readonly watchdog: Watchdog;
  /** Times that the link has opened after the first. */
  reopens(): number;
}

function judgeHealth(
  { problem, flowing }: Watchdog,
  errorShare: number,
): Pick<Finding, 'level' | 'message'> {
  if (problem) return { level: LEVELS.error, message: `${problem.problem} ${problem.fix}` };
  if (!flowing) return { level: LEVELS.warn, message: 'Waiting for a scan.' };
  if (errorShare <= MAX_ERROR_SHARE) return { level: LEVELS.ok, message: 'Scanning.' };
  return {
    level: LEVELS.warn,
    message: `${Math.round(100 * errorShare)}% of the frames are damaged. Check the cable and the 5 V supply.`,
  };
}

export function publishHealth(context: NodeContext, lidar: Lidar): void {
  const { driver, watchdog } = lidar;
  const { parser } = driver;
  const publish = openDiagnostics(context, lidar.model.name);
  const count = (): Record<'seconds' | 'bytes' | 'frames' | 'errors' | 'scans', number> => ({
    seconds: context.clock.now / SECOND,
    bytes: parser.bytes,
    frames: parser.frames,
    errors: parser.crcErrors,
    scans: driver.scans,
  });
  let before = count();
  context.clock.every(PERIOD, 'report', () => {
    const [from, to] = [before, count()];
    before = to;
    publish(() => {
      const seconds = to.seconds - from.seconds || PERIOD;
      const rate = (key: keyof typeof to): number => (to[key] - from[key]) / seconds;
      const values = {
        link: lidar.source.name,
        state: watchdog.problem?.kind ?? (watchdog.flowing ? 'scanning' : 'waiting'),
        bytes_per_second: rate('bytes').toFixed(0),
        frames_per_second: rate('frames').toFixed(0),
        scans_per_second: rate('scans').toFixed(1),
        crc_errors_per_second: rate('errors').toFixed(1),
        crc_errors: parser.crcErrors,
        dropped_scans: driver.droppedScans,
        reopens: lidar.reopens(),
      };
      const errorShare = rate('errors') / (rate('errors') + rate('frames') || 1);
      return [{ name: 'lidar', ...judgeHealth(watchdog, errorShare), values }];
    });
  });
}
