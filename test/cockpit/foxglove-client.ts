// Foxglove's own client, reader and writer, as its app puts them together.
import { once } from 'node:events';
import { parse } from '@foxglove/rosmsg';
import common from '@foxglove/rosmsg-msgs-common';
import { MessageReader, MessageWriter } from '@foxglove/rosmsg2-serialization';
import { FoxgloveClient } from '@foxglove/ws-protocol';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { eventually, openHost } from '../support/nodes.js';

export const FOXGLOVE = FoxgloveClient.SUPPORTED_SUBPROTOCOL;

export function linkIn(logged) {
  return new URL(
    [logged]
      .flat()
      .join('\n')
      .match(/http:\/\/\S+/)[0],
  );
}

/** Starts a cockpit on any port of loopback. */
export async function openCockpit(parameters = {}, ros = undefined) {
  const opened = await openHost(ros);
  const running = await opened.start('cockpit', { port: 0, ...parameters });
  return { ...opened, running, link: linkIn(opened.logged) };
}

export function openSocket(link, protocol = FOXGLOVE, options = {}) {
  const socket = new WebSocket(link, protocol, options);
  socket.on('error', () => undefined);
  onTestFinished(() => socket.terminate());
  return socket;
}

function writerOf(type) {
  const name = type.replace('/msg/', '/');
  return new MessageWriter([common.ros2humble[name], ...Object.values(common.ros2humble)]);
}

export async function connectFoxglove(link, protocol = FOXGLOVE) {
  const socket = openSocket(link, protocol);
  const client = new FoxgloveClient({ ws: socket });
  const [channels, readers, problems, times] = [new Map(), new Map(), [], []];
  client.on('status', ({ message }) => problems.push(message));
  client.on('time', ({ timestamp }) => times.push(timestamp));
  client.on('advertise', (added) => added.forEach((one) => channels.set(one.id, one)));
  client.on('unadvertise', (ids) => ids.forEach((id) => channels.delete(id)));
  client.on('message', (event) => readers.get(event.subscriptionId)(event));
  const greeted = new Promise((resolve) => client.on('serverInfo', resolve));
  await once(socket, 'open');

  const channelOf = (topic) => [...channels.values()].find((one) => one.topic === topic);

  /** Resolves to a list that fills with the topic's messages. */
  const listen = async (topic) => {
    const { id, schema } = await eventually(() => {
      if (!channelOf(topic)) throw new Error(`${topic} is not advertised.`);
      return channelOf(topic);
    });
    const reader = new MessageReader(parse(schema, { ros2: true }));
    const subscription = client.subscribe(id);
    const messages = Object.defineProperty([], 'subscription', { value: subscription });
    readers.set(subscription, ({ data, timestamp }) =>
      messages.push(
        Object.defineProperty(reader.readMessage(data), 'sentAt', { value: timestamp }),
      ),
    );
    return messages;
  };

  /** Returns a function that publishes. */
  const advertise = (topic, schemaName) => {
    const id = client.advertise({ topic, schemaName, encoding: 'cdr' });
    return (message) => client.sendMessage(id, writerOf(schemaName).writeMessage(message));
  };

  const info = await greeted;
  return { socket, client, info, channels, channelOf, problems, times, listen, advertise };
}
