import type { LinkProblem } from '../../hardware/links/byte-link.js';
import { describeHolders, printable } from '../../hardware/ports/holders.js';
import type { Identified } from '../../hardware/ports/identify.js';
import type { SerialDevice } from '../../hardware/ports/list.js';

export interface PortReport extends SerialDevice {
  readonly identified?: Identified;
  /** Why it cannot be opened, or why listening found nothing. */
  readonly problem?: LinkProblem;
}

function describeStatus({ identified, problem, holders, console }: PortReport): string {
  if (identified) return `${identified.description} at ${identified.baudRate} baud`;
  if (console) return 'system console';
  if (holders.length > 0) return `busy: ${describeHolders(holders)}`;
  return problem?.kind ?? 'free';
}

function portCells(port: PortReport): string[] {
  const { path, usb, chip } = port;
  return [
    path,
    usb ? `${usb.vendorId}:${usb.productId}` : '-',
    chip ?? usb?.product ?? '-',
    usb?.serialNumber ?? '-',
    usb?.socket ?? '-',
    describeStatus(port),
  ].map(printable);
}

/** A row a port, with its lasting names beneath it. */
export function portTable(ports: readonly PortReport[]): string {
  const heading = ['PORT', 'USB ID', 'CHIP', 'SERIAL', 'SOCKET', 'STATUS'];
  const rows = ports.map(portCells);
  const widths = heading.map((title, column) =>
    Math.max(title.length, ...rows.map((cells) => cells[column].length)),
  );
  const line = (cells: readonly string[]): string =>
    cells
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd();
  const lines = ports.flatMap(({ byId, byPath }, index) => [
    line(rows[index]),
    ...[byId, byPath].flatMap((alias) => (alias ? [`  ${printable(alias)}`] : [])),
  ]);
  return [line(heading), ...lines].join('\n');
}

export function describeProblem({ problem, fix }: LinkProblem): string {
  return `${problem}\n  Fix: ${fix}`;
}

/** Every key is there for every port, and null where it is not known. */
export function portJson(port: PortReport): object {
  const { usb, identified } = port;
  return {
    path: port.path,
    by_id: port.byId ?? null,
    by_path: port.byPath ?? null,
    vendor_id: usb?.vendorId ?? null,
    product_id: usb?.productId ?? null,
    serial_number: usb?.serialNumber ?? null,
    manufacturer: usb?.manufacturer ?? null,
    product: usb?.product ?? null,
    socket: usb?.socket ?? null,
    chip: port.chip ?? null,
    holders: port.holders,
    status: identified?.role ?? (port.console ? 'console' : (port.problem?.kind ?? 'free')),
    device: identified?.description ?? null,
    baud_rate: identified?.baudRate ?? null,
    problem: port.problem?.problem ?? null,
    fix: port.problem?.fix ?? null,
  };
}
