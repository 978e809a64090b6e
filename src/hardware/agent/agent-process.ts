// The built-in agent's process. It does nothing else, so that pings and time sync are answered
// within milliseconds however busy the nodes are. It ends with its parent.
import { createSocket } from 'node:dgram';
import { setTimeout as sleep } from 'node:timers/promises';
import { isProblem, keepOpen } from '../links/keep-open.js';
import { connectSerial, type SerialConnection } from '../links/serial-port.js';
import { loadTerminalCalls } from '../links/terminal.js';
import { type AgentOptions, XrceAgent } from '../xrce/agent.js';
import { frameMessage, XrceFrameParser } from '../xrce/framing.js';
import type { FromAgent, ProcessSettings, ToAgent } from './builtin-agent.js';

/** Beyond this many batches that a stalled parent has not read, samples and warnings are dropped. */
const MAX_UNREAD = 256;

const { link, sessionTimeout } = JSON.parse(process.argv[2]) as ProcessSettings;
const now = (): number => performance.now() / 1000;
let unread = 0;
let batch: FromAgent[] = [];

function tell(event: FromAgent): void {
  if (unread >= MAX_UNREAD && (event.kind === 'sample' || event.kind === 'warning')) return;
  // Waking the parent costs more than a sample does, and a board sends several at once.
  if (batch.push(event) > 1) return;
  setImmediate(() => {
    unread++;
    process.send?.(batch, () => unread--);
    batch = [];
  });
}

function newAgent(name: string, send: AgentOptions['send']): XrceAgent {
  return new XrceAgent({ name, sessionTimeout, send, report: tell });
}

function serveUdp(): XrceAgent {
  const socket = createSocket('udp4');
  const agent = newAgent(`UDP port ${link.udpPort}`, (address, message) => {
    const [host, port] = address.split(':');
    // One that cannot be sent is lost, like any datagram.
    socket.send(message, Number(port), host, () => undefined);
  });
  socket.on('message', (message, { address, port }) => {
    if (port > 0) agent.receive(`${address}:${port}`, message, now());
  });
  socket.on('error', ({ message, errno = 0 }: NodeJS.ErrnoException) => {
    tell({
      kind: 'line',
      text: message,
      complaint: true,
      event: { kind: 'bind-failed', errno: -errno },
    });
    // After the line has left.
    setImmediate(() => process.send?.([], () => process.exit(1)));
  });
  socket.bind(link.udpPort, link.udpAddress, () =>
    tell({ kind: 'line', text: 'Listening.', complaint: false, event: { kind: 'listening' } }),
  );
  return agent;
}

function serveSerial(device: string): XrceAgent {
  let connection: SerialConnection | undefined;
  const agent = newAgent(device, (_, message) => connection?.write(frameMessage(message)));
  const parser = new XrceFrameParser((message) => agent.receive('', message, now()));
  const connect = async (): ReturnType<typeof connectSerial> => {
    const result = await connectSerial(device, link.baudrate);
    if (!isProblem(result)) connection = result;
    return result;
  };
  keepOpen(() => device, connect, {
    data: (bytes) => parser.push(bytes),
    opened: () =>
      tell({
        kind: 'line',
        text: `Opened ${device}.`,
        complaint: false,
        event: { kind: 'listening', device },
      }),
    lost: ({ kind, problem }) =>
      tell({
        kind: 'line',
        text: problem,
        complaint: kind !== 'absent',
        event: { kind: 'waiting' },
      }),
  });
  return agent;
}

process.on('disconnect', () => process.exit());
// A parent that died while the modules were loading has left no event.
if (!process.connected) process.exit();
// Now, and not when a port appears, since the supervisor then allows only a moment to open it.
if (link.transport !== 'udp4')
  await Promise.allSettled([loadTerminalCalls(), import('serialport')]);
const agents = link.transport === 'udp4' ? [serveUdp()] : link.devices.map(serveSerial);
process.on('message', ({ handle, sample }: ToAgent) => {
  for (const agent of agents) agent.deliver(handle, sample, now());
});

// Waking is most of this process's cost, so it ticks fast only while a reliable stream is in use.
for (;;) {
  const delays = agents.map((agent) => agent.tick(now()));
  await sleep(1000 * Math.min(...delays));
}
