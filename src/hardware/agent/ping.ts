import { createSocket } from 'node:dgram';
import { decodeMessage, encodeControl, NO_SESSION, OBJECTS } from '../xrce/messages.js';
import { type AgentLink, EVERY_INTERFACE } from './settings.js';

/** It makes no client, and the agent logs nothing of it. */
const PING = encodeControl(NO_SESSION, { type: 'get-info', request: 10, object: OBJECTS.agent });

/** Pings the agent on a UDP port of this machine. */
export class AgentPinger {
  readonly #socket = createSocket('udp4');
  readonly #port: number;
  readonly #address: string;

  constructor({ udpPort: port, udpAddress }: AgentLink, onReply: () => void) {
    this.#port = port;
    this.#address = udpAddress === EVERY_INTERFACE ? '127.0.0.1' : udpAddress;
    // A ping that fails shows as a reply that does not come.
    this.#socket.on('error', () => undefined);
    this.#socket.on('message', (message, sender) => {
      if (sender.port === port && decodeMessage(message)?.submessages[0]?.type === 'info')
        onReply();
    });
    this.#socket.bind(0, this.#address);
  }

  ping(): void {
    this.#socket.send(PING, this.#port, this.#address);
  }

  close(): void {
    this.#socket.close();
  }
}
