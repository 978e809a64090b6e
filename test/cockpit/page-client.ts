// A page without a browser.
import { once } from 'node:events';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { decodeMessage, PAGE_PROTOCOL } from '../../src/cockpit/protocol.js';
import { startSimulation } from '../../src/api/index.js';
import { eventually } from '../support/nodes.js';
import { linkIn, openSocket } from './foxglove-client.js';

export async function openPage(link, watch = {}) {
  const socket = openSocket(link, PAGE_PROTOCOL);
  const waiting = new Map();
  const send = (message) => socket.send(JSON.stringify(message));
  const page = {
    socket,
    send,
    slots: new Map(),
    frames: 0,
    answers: true,
    /** Resolves to a slot's value, once it has one that passes. */
    slot: (key, passes = () => true) =>
      eventually(() => {
        const value = page.slots.get(key);
        if (value && passes(value)) return value;
        throw new Error(
          `${key} is ${JSON.stringify(value)?.slice(0, 999)}, of ${[...page.slots.keys()]}`,
        );
      }),
    ask: (request) =>
      new Promise((resolve) => {
        send({ ...request, id: waiting.size });
        waiting.set(waiting.size, resolve);
      }),
    /** Repeats the command as a held key does, until the returned function is called. */
    hold(twist, robot = 'robot') {
      const timer = setInterval(
        () => send({ type: 'drive', robot, vx: 0, vy: 0, wz: 0, ...twist }),
        50,
      );
      onTestFinished(() => clearInterval(timer));
      return () => clearInterval(timer);
    },
  };
  socket.on('message', (bytes) => {
    const message = decodeMessage(bytes);
    if ('id' in message) waiting.get(message.id)(message);
    else if (message.type === 'frame')
      void (++page.frames && page.answers && send({ type: 'ack' }));
    else if (message.value) page.slots.set(message.key, message.value);
    else page.slots.delete(message.key);
  });
  await once(socket, 'open');
  send({ type: 'watch', in3d: false, ...watch });
  return page;
}

export async function simulationWithPage(options = {}, watch = {}) {
  const logged = [];
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line).msg) });
  const simulation = await startSimulation({ cockpit: true, cockpit_port: 0, log, ...options });
  onTestFinished(() => simulation.close());
  const link = linkIn(logged);
  return { simulation, link, logged, page: await openPage(link, watch) };
}

/** The points of a sweep, in the view's frame. */
export function placed({ points }, { x, y, yaw }, stride = 2) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return Array.from({ length: points.length / stride }, (_, i) => {
    const [ahead, left, z] = points.subarray(stride * i, stride * (i + 1));
    return { x: x + cos * ahead - sin * left, y: y + sin * ahead + cos * left, z };
  });
}
