// Captures between eProsima's client and agent. The comment above each line states its decoding.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { XrceAgent } from '../../../src/hardware/xrce/agent.js';
import { frameMessage, XrceFrameParser } from '../../../src/hardware/xrce/framing.js';
import {
  decodeMessage,
  decodeSubmessages,
  encodeSubmessage,
} from '../../../src/hardware/xrce/messages.js';
import { addCdrPrefix } from '../../../src/hardware/xrce/names.js';
import { codecOfSchema, schemaText } from '../../../src/recording/schemas.js';
import { hasSamples, samplePath } from '../../support/files.js';

const FILES = [
  'serial-session',
  'serial-agent-restart',
  'udp-reliable',
  'udp-same-key',
  'udp-refs',
  'udp-refs-unknown',
  'udp-xml',
];
const KINDS = ' participant topic publisher subscriber writer reader'.split(' ');

function readCapture(name) {
  const lines = readFileSync(samplePath('xrce', `${name}.txt`), 'utf8').split('\n');
  return lines.flatMap((line, i) => {
    const [time, direction, digits] = line.split(' ');
    if (!/^\d/.test(line)) return [];
    let bytes = Buffer.from(digits, 'hex');
    if (name.startsWith('serial')) {
      const frame = bytes;
      new XrceFrameParser((payload) => (bytes = payload)).push(frame);
      expect(Buffer.from(frameMessage(bytes))).toEqual(frame);
    }
    return { time: Number(time), direction, bytes, stated: lines[i - 1].slice(2) };
  });
}

const hex = (value, digits = 2) => value.toString(16).toUpperCase().padStart(digits, '0');
const named = (id) => ({ 0xfffd: 'agent', 0xfffe: 'client' })[id] ?? `${KINDS[id & 15]} ${id >> 4}`;
const time = ([seconds, nanoseconds]) => `${seconds}.${String(nanoseconds).padStart(9, '0')}`;
const decodeSample = (type, sample) =>
  codecOfSchema(schemaText(type, [])).decode(addCdrPrefix(sample));

/** The words that the capture's comment must hold, in this order. */
function wordsFor(one, fragments) {
  const ids = `request ${one.request}, ${named(one.object)}`;
  switch (one.type) {
    case 'create-client':
      return [`CREATE_CLIENT key ${hex(one.key, 8)} session ${hex(one.session)} mtu ${one.mtu}`];
    case 'create': {
      const { name, type, profile, domain, parent, topic, qos } = one.entity;
      const binary = typeof topic === 'number';
      return [
        `CREATE ${ids}, flags ${hex(1 + 2 * one.reuse + 4 * one.replace)}`,
        binary && `topic ${topic >> 4} qos 000${2 + qos.reliable} depth ${qos.depth}`,
        topic?.name && (qos.reliable ? '>RELIABLE<' : '>BEST_EFFORT<'),
        ...[name, type, profile, topic?.name, topic?.type],
        domain !== undefined && `domain ${domain}`,
        parent !== undefined && `parent ${named(parent)}`,
      ].filter(Boolean);
    }
    case 'get-info':
    case 'delete':
      return [`${one.type.toUpperCase().replace('-', '_')} ${ids}`];
    case 'status-agent':
      return [`STATUS_AGENT status ${hex(one.status)}`];
    case 'status':
      return [`STATUS ${ids}, status ${hex(one.status)}`];
    case 'info':
      return [`INFO ${ids}, has_session ${Number(one.hasSession)}`];
    case 'write':
    case 'data':
      return [`DATA ${ids}, ${one.sample.length} bytes`, ...sampleWords(one.sample)];
    case 'read':
      return [`READ_DATA ${ids}, stream ${hex(one.stream)}, max_samples ${one.samples}`];
    case 'acknack':
      return [`ACKNACK next ${one.next} missing ${hex(one.missing, 4)} stream ${hex(one.stream)}`];
    case 'heartbeat':
      return [`HEARTBEAT first ${one.first} last ${one.last} stream ${hex(one.stream)}`];
    case 'fragment': {
      fragments.push(one.bytes);
      const whole = one.last ? decodeSubmessages(Buffer.concat(fragments.splice(0))) : [];
      return [
        `FRAGMENT ${one.bytes.length} bytes${one.last ? ', last' : ''}`,
        ...whole.flatMap(wordsFor),
      ];
    }
    case 'timestamp':
      return [`TIMESTAMP transmit ${time(one.transmit)}`];
    default:
      return ['transmit', 'receive', 'originate'].map((key) => `${key} ${time(one[key])}`);
  }
}

function sampleWords(sample) {
  const real = (value) => (Number.isInteger(value) ? value.toFixed(1) : String(value));
  const stamp = ({ stamp, frame_id }) =>
    `stamp ${time([stamp.sec, stamp.nanosec])} frame ${frame_id}`;
  if (sample.length === 48) {
    const { linear, angular } = decodeSample('geometry_msgs/msg/Twist', sample);
    return [`linear.x ${linear.x} angular.z ${angular.z}`];
  }
  if (sample.length === 320) {
    const imu = decodeSample('sensor_msgs/msg/Imu', sample);
    const [qw, wz, az] = [imu.orientation.w, imu.angular_velocity.z, imu.linear_acceleration.z];
    return [`${stamp(imu.header)} qw ${real(qw)} wz ${real(wz)} az ${az}`];
  }
  if (sample.length === 720) {
    const { header, child_frame_id, pose, twist } = decodeSample('nav_msgs/msg/Odometry', sample);
    const { position, orientation } = pose.pose;
    return [
      `${stamp(header)} child ${child_frame_id} x ${position.x} y ${position.y} qw ${real(orientation.w)}`,
      `pose_cov0 ${pose.covariance[0]} vx ${real(twist.twist.linear.x)} wz ${real(twist.twist.angular.z)}`,
    ];
  }
  const { data } = decodeSample('std_msgs/msg/String', sample);
  return [`string of ${data.length} "${[...new Set(data)].join('')}"`];
}

describe.skipIf(!hasSamples)('the captures', () => {
  it.each(FILES)('%s decodes to its stated values', (name) => {
    const fragments = [];
    for (const { direction, bytes, stated } of readCapture(name)) {
      const { session, stream, sequence, submessages } = decodeMessage(bytes);
      const header = `session ${hex(session)} stream ${hex(stream)} seq ${sequence}: `;
      expect(submessages).toHaveLength(stated.split(' + ').length);
      const words = direction.endsWith('lost')
        ? []
        : submessages.flatMap((one) => wordsFor(one, fragments));
      let rest = stated;
      for (const word of [header, ...words]) {
        expect(rest).toContain(word);
        rest = rest.slice(rest.indexOf(word) + word.length);
      }
    }
  });

  it.each(FILES.slice(0, 4))('%s is written again at the same lengths', (name) => {
    for (const { bytes } of readCapture(name)) {
      const { submessages } = decodeMessage(bytes);
      const written = encodeSubmessage(submessages[0]);
      expect(decodeSubmessages(written)).toEqual([expect.anything()]);
      // A CREATE's padding holds garbage.
      const compared = submessages[0].type === 'create' ? 10 : written.length;
      expect(written.subarray(0, compared)).toEqual(Buffer.from(bytes.subarray(4, 4 + compared)));
      if (submessages[0].type === 'create')
        expect(decodeSubmessages(written)[0]).toEqual(submessages[0]);
    }
  });

  it.each([
    ['serial-session', 6],
    ['udp-reliable', 2],
    ['udp-xml', 0],
    ['udp-refs-unknown', 0],
  ])("our agent answers the client of %s as eProsima's did", (name, samples) => {
    const [ours, events] = [[], []];
    const send = (_, message) => ours.push(message);
    const agent = new XrceAgent({
      name,
      sessionTimeout: 0,
      send,
      report: (one) => events.push(one),
    });
    const capture = readCapture(name);
    for (const { direction, bytes, time } of capture)
      if (direction === '>') agent.receive('', bytes, time);
    const answers = (messages) => [
      ...new Set(
        messages
          .map(decodeMessage)
          .flatMap(({ session, stream, submessages }) =>
            submessages.map((one) => ({ ...one, session, stream })),
          )
          .filter(({ type }) => ['status', 'status-agent', 'info'].includes(type))
          .map((one) => JSON.stringify(one)),
      ),
    ];
    const theirs = capture.filter(({ direction }) => direction === '<').map(({ bytes }) => bytes);
    expect(answers(ours)).toEqual(answers(theirs));
    expect(events.filter(({ kind }) => kind === 'sample')).toHaveLength(samples);
  });
});
