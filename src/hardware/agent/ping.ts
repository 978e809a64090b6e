import { createSocket } from 'node:dgram';
import { decodeMessage, encodeControl, NO_SESSION, OBJECTS } from '../xrce/messages.js';

/** It makes no client, and the agent logs nothing of it. */
const PING = encodeControl(NO_SESSION, { type: 'get-info', request: 10, object: OBJECTS.agent });

/** Pings the agent on a UDP port of this machine. */
export class AgentPinger {
  readonly #socket = createSocket('udp4');
  readonly #port: number;

  constructor(port: number, onReply: () => void) {
    this.#port = port;
    // A ping that fails shows as a reply that does not come.
    this.#socket.on('error', () => undefined);
    this.#socket.on('message', (message, sender) => {
      if (sender.port === port && decodeMessage(message)?.submessages[0]?.type === 'info')
        onReply();
    });
    this.#socket.bind(0, '127.0.0.1');
  }

  ping(): void {
    this.#socket.send(PING, this.#port, '127.0.0.1');
  }

  close(): void {
    this.#socket.close();
  }
}
