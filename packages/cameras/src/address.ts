import { isIPv6 } from 'node:net';
import { UserError } from '@banksman/domain';

export interface Address {
  /** As it stands in a URL. */
  host: string;
  port: number | undefined;
  isSecure: boolean;
}

/** Reads a host as people write it: with a port, copied from a browser, or padded with zeros. */
export function parseAddress(typed: string): Address {
  const text = isIPv6(typed.trim()) ? `[${typed.trim()}]` : typed.trim();
  const [, scheme, host, port] =
    /^(?:(\w+):\/\/)?([\w.-]+|\[[\da-f:]+\])(?::(\d+))?(?:\/[^@]*)?$/i.exec(text) ?? [];
  // Read by the system, 064 would be octal, and 192.168.1 another address altogether.
  const numbers = /^[\d.]+$/.test(host ?? '') ? host?.split('.').map(Number) : undefined;
  const isBadNumber = numbers && (numbers.length !== 4 || numbers.some((one) => one > 255));
  if (!host || isBadNumber || (port && !(Number(port) >= 1 && Number(port) <= 65_535))) {
    throw new UserError(
      'address: give a host name or IP address, such as 192.0.2.10 or 192.0.2.10:8554',
    );
  }
  return {
    host: numbers?.join('.') ?? host,
    port: port ? Number(port) : undefined,
    isSecure: /^(https|rtsps)$/i.test(scheme ?? ''),
  };
}
