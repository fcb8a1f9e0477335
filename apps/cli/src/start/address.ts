import { once } from 'node:events';
import { type AddressInfo, createServer, isIPv6 } from 'node:net';
import { codeOf, messageOf, UserError } from '@banksman/domain';

const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** Tries the address before anything is started. Returns the port, which is a free one for 0. */
export async function checkAddress(host: string, port: number): Promise<number> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const problems: Record<string, string> = {
      EADDRINUSE: `Port ${port} is taken on ${host}. Stop what uses it, or choose another with --port.`,
      EACCES: `Port ${port} needs more rights. Choose one above 1023 with --port.`,
    };
    throw new UserError(
      problems[String(codeOf(error))] ??
        `Cannot listen on ${host} (${messageOf(error)}). Check --host.`,
    );
  }
  const address = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return address.port;
}

export function dashboardUrl(host: string, port: number): string {
  const reachable = EVERY_INTERFACE.includes(host) ? '127.0.0.1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
