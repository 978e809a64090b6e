import { isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Logger } from 'pino';
import type { Access } from './access.js';

function listHosts(address: string): string[] {
  if (address !== '0.0.0.0' && address !== '::')
    return [isIPv6(address) ? `[${address}]` : address];
  const outer = Object.values(networkInterfaces())
    .flatMap((addresses = []) => addresses)
    .filter(({ family, internal }) => family === 'IPv4' && !internal);
  return [...outer.map((one) => one.address), '127.0.0.1'];
}

export function announce(log: Logger, access: Access, asked: number, port: number): void {
  if (asked !== 0 && port !== asked) log.warn(`Port ${asked} is taken, so it is on ${port}.`);
  const query = access.token && `?token=${access.token}`;
  const links = listHosts(access.address).map((host) => `http://${host}:${port}/${query}`);
  const lines = links.map((link) => `    ${link}\n`).join('');
  const fields = { links, ...(access.token && { confidential: true }) };
  log.info(fields, `See and drive the robot in a browser:\n\n${lines}`);
}
