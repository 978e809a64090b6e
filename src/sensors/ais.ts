// The NMEA sentences of a class A transponder, after ITU-R M.1371.
import type { AisSpec } from '../model/body-sensor.js';

const KNOT = 1852 / 3600;
/** Of a sentence's payload, which keeps the whole within NMEA's 82 characters. */
const MAX_PAYLOAD = 60;
const UNDER_WAY = 0;
const GPS = 1;

/** Degrees, with bearings clockwise from north; m/s; and degrees a minute to starboard. */
export interface AisReport {
  readonly latitude: number;
  readonly longitude: number;
  readonly speed: number;
  readonly course: number;
  readonly heading: number;
  readonly turnRate: number;
  /** Of the minute. 60 means that it is not known. */
  readonly second: number;
}

/** In metres: from the antenna to each side of the hull, and the draught. */
export type HullExtent = Readonly<
  Record<'bow' | 'stern' | 'port' | 'starboard' | 'draught', number>
>;

/** Two's complement. */
function bits(value: number, width: number): string {
  return BigInt.asUintN(width, BigInt(Math.round(value)))
    .toString(2)
    .padStart(width, '0');
}

/** The field's greatest value stands for any that is greater. */
function capped(value: number, width: number): string {
  return bits(Math.min(Math.max(value, 0), 2 ** width - 1), width);
}

function letters(text: string, length: number): string {
  const padded = text.toUpperCase().padEnd(length, '@');
  return Array.from({ length }, (_, i) => bits(padded.charCodeAt(i), 6)).join('');
}

function bearing(degrees: number, parts: number): number {
  const turn = 360 * parts;
  return ((Math.round(degrees * parts) % turn) + turn) % turn;
}

function toSentences(fields: readonly string[]): string[] {
  const all = fields.join('');
  const fill = (6 - (all.length % 6)) % 6;
  const payload = (all + '0'.repeat(fill)).replace(/.{6}/g, (six) => {
    const code = parseInt(six, 2) + 48;
    return String.fromCharCode(code > 87 ? code + 8 : code);
  });
  const count = Math.ceil(payload.length / MAX_PAYLOAD);
  return Array.from({ length: count }, (_, i) => {
    const part = payload.slice(i * MAX_PAYLOAD, (i + 1) * MAX_PAYLOAD);
    const body = ['AIVDM', count, i + 1, count > 1 ? 1 : '', 'A', part, i === count - 1 ? fill : 0];
    const sum = Buffer.from(body.join()).reduce((total, byte) => total ^ byte, 0);
    return `!${body.join()}*${sum.toString(16).toUpperCase().padStart(2, '0')}`;
  });
}

/** Message 1, in one sentence. */
export function encodePosition(mmsi: number, report: AisReport): string[] {
  const { turnRate } = report;
  return toSentences([
    bits(1, 6),
    bits(0, 2),
    bits(mmsi, 30),
    bits(UNDER_WAY, 4),
    bits(Math.sign(turnRate) * Math.min(4.733 * Math.sqrt(Math.abs(turnRate)), 126), 8),
    bits(Math.min((10 * report.speed) / KNOT, 1022), 10),
    bits(0, 1),
    bits(report.longitude * 600_000, 28),
    bits(report.latitude * 600_000, 27),
    bits(bearing(report.course, 10), 12),
    bits(bearing(report.heading, 1), 9),
    bits(report.second, 6),
    bits(0, 25),
  ]);
}

/** Message 5, in two sentences, with no IMO number, destination or time of arrival. */
export function encodeVessel(
  mmsi: number,
  { shipName, callSign, shipType }: Required<Pick<AisSpec, 'shipName' | 'callSign' | 'shipType'>>,
  hull: HullExtent,
): string[] {
  return toSentences([
    bits(5, 6),
    bits(0, 2),
    bits(mmsi, 30),
    bits(0, 32),
    letters(callSign, 7),
    letters(shipName, 20),
    bits(shipType, 8),
    capped(hull.bow, 9),
    capped(hull.stern, 9),
    capped(hull.port, 6),
    capped(hull.starboard, 6),
    bits(GPS, 4),
    bits(0, 9),
    bits(24, 5),
    bits(60, 6),
    capped(10 * hull.draught, 8),
    letters('', 20),
    bits(0, 2),
  ]);
}
