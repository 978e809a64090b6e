import { type Level, levels, type Logger, pino } from 'pino';
import type { LoadedNode } from '../../runtime/node.js';
import { LATCHED, type NodeLink } from '../../runtime/transport.js';

/** As rcl's, but for its lifespan of 10 s, which rclnodejs cannot set. */
const ROSOUT_QOS = { ...LATCHED, depth: 1000 };
/** From pino's numbers to those of rcl_interfaces/msg/Log. */
const LEVEL_OFFSET = -10;

interface LogRecord {
  readonly level: number;
  /** Milliseconds of the system's time, which rcl stamps a log with even under use_sim_time. */
  readonly time: number;
  readonly msg?: string;
  /** Keeps a line that holds a secret off the network. */
  readonly confidential?: boolean;
}

/** A log that writes to `consoleLog`, and to /rosout too, however quiet the console is. */
export function withRosout(consoleLog: Logger, node: LoadedNode, link: NodeLink): Logger {
  const publisher = link.publisher(node.resolve('/rosout'), 'rcl_interfaces/msg/Log', ROSOUT_QOS);
  const name = node.fullName.slice(1).replaceAll('/', '.');
  const write = (line: string): void => {
    const { level, time, msg = '', confidential } = JSON.parse(line) as LogRecord;
    if (confidential) return;
    const stamp = { sec: Math.floor(time / 1000), nanosec: (time % 1000) * 1e6 };
    publisher.publish({
      stamp,
      level: level + LEVEL_OFFSET,
      name,
      msg,
      file: '',
      function: '',
      line: 0,
    });
  };
  return pino(
    {
      level: node.logLevel ?? (consoleLog.isLevelEnabled('debug') ? 'debug' : 'info'),
      base: undefined,
      hooks: {
        logMethod(words, method, level) {
          consoleLog[levels.labels[level] as Level](...words);
          method.apply(this, words);
        },
      },
    },
    { write },
  );
}
