// A simulated board with linorobot2's firmware: it boots, and then speaks micro-ROS, or the test
// tool if that was asked for. It does no I/O, and times are in seconds.
import { type ClientOptions, type ClientState, XrceClient } from '../xrce/client.js';
import { frameMessage, XrceFrameParser } from '../xrce/framing.js';
import type { Bench } from './bench.js';
import { ToolShell } from './shell.js';

/** After a failure to create its entities, as an RP2 does. An ESP32 would blink for ever. */
const REBOOT_DELAY = 8;
const BANNER = '[boot] rayrover Sim MCU. Type tool to open the test tool.\r\n';

export interface FirmwareOptions {
  /** Its `send` takes bytes as they go on the link: framed on serial. */
  readonly client: ClientOptions;
  readonly bench: Bench;
  readonly bootSeconds: number;
  readonly onBoot?: () => void;
}

export class SimFirmware {
  readonly #options: FirmwareOptions;
  readonly #parser = new XrceFrameParser((message) => this.#client?.receive(message, this.#now));
  #client: XrceClient | undefined;
  #shell: ToolShell | undefined;
  #typed = '';
  #now = 0;
  /** When the boot ends, or a failed client brings a new one. */
  #due = 0;

  constructor(options: FirmwareOptions) {
    this.#options = options;
    this.reset();
  }

  get state(): ClientState | 'booting' | 'in the test tool' {
    return this.#client?.state ?? (this.#shell ? 'in the test tool' : 'booting');
  }

  /** As the reset button does: the agent is told nothing. */
  reset(): void {
    const { bench, bootSeconds, onBoot } = this.#options;
    this.#client = this.#shell = undefined;
    this.#typed = '';
    this.#due = this.#now + bootSeconds;
    bench.duty.fill(0);
    this.#print(BANNER);
    onBoot?.();
  }

  /** Call it some 50 times a second. */
  step(dt: number): void {
    const now = (this.#now += dt);
    this.#options.bench.step(dt);
    this.#shell?.tick(now);
    if (this.state === 'booting' && now >= this.#due) this.#client = this.#newClient();
    if (this.#client && this.state !== 'failed') this.#due = now + REBOOT_DELAY;
    this.#client?.tick(now);
    if (this.state === 'failed' && now >= this.#due) this.reset();
  }

  /** It may keep the bytes. */
  receive(bytes: Uint8Array): void {
    if (this.#options.client.transport === 'udp') this.#client?.receive(bytes, this.#now);
    else if (this.#client) this.#parser.push(bytes);
    else if (this.#shell) this.#shell.receive(bytes, this.#now);
    else {
      this.#typed = this.#typed.slice(-8) + Buffer.from(bytes).toString('latin1');
      if (!/(^|[\r\n])tool *[\r\n]/i.test(this.#typed)) return;
      this.#shell = new ToolShell(
        this.#options.bench,
        (text) => this.#print(text),
        () => this.reset(),
      );
    }
  }

  publish(publication: number, sample: Uint8Array): void {
    this.#client?.publish(publication, sample);
  }

  close(): void {
    this.#client?.close();
  }

  /** Text shares a serial line with the frames. */
  #print(text: string): void {
    const { transport, send } = this.#options.client;
    if (transport === 'serial') send(Buffer.from(text, 'latin1'));
  }

  #newClient(): XrceClient {
    const { client } = this.#options;
    if (client.transport === 'udp') return new XrceClient(client);
    return new XrceClient({ ...client, send: (message) => client.send(frameMessage(message)) });
  }
}
