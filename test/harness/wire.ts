import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Transform } from 'node:stream';

/**
 * A loopback relay in front of an RTSP server, which can be cut, frozen and made to lie: one
 * camera's cable. `alter` may change or drop what the server sends, given the connection's age.
 */
export class Wire {
  /** All that the client has sent. */
  requests = '';
  #links = new Set();
  #frozen = false;
  #server;

  static async to(address, alter = (chunk) => chunk) {
    const wire = new Wire();
    wire.#server = createServer((client) => wire.#link(client, address, alter));
    await wire.plugIn();
    return wire;
  }

  get connections() {
    return this.#links.size;
  }

  async plugIn() {
    await once(this.#server.listen(this.port ?? 0, '127.0.0.1'), 'listening');
    this.port = this.#server.address().port;
    this.address = `127.0.0.1:${this.port}`;
  }

  async cut() {
    const closed = this.#server.listening && once(this.#server.close(), 'close');
    for (const { client } of this.#links) {
      client.destroy();
    }
    await closed;
  }

  /** While frozen it accepts connections and says nothing, as a camera that has hung. */
  freeze(frozen) {
    this.#frozen = frozen;
    for (const { client } of this.#links) {
      frozen ? client.cork() : client.uncork();
    }
  }

  #link(client, address, alter) {
    const server = connect({
      port: Number(address.split(':')[1]),
      host: '127.0.0.1',
      noDelay: true,
    });
    const link = { client };
    const since = performance.now();
    const altering = new Transform({
      transform: (chunk, _, done) =>
        Promise.resolve(alter(chunk, (performance.now() - since) / 1000)).then((out) =>
          done(null, out),
        ),
    });
    this.#links.add(link);
    if (this.#frozen) {
      client.cork();
    }
    client.setNoDelay().on('data', (chunk) => {
      this.requests = (this.requests + chunk.toString('latin1')).slice(-20_000);
    });
    client.pipe(server).pipe(altering).pipe(client);
    for (const socket of [client, server]) {
      socket
        .on('error', () => {})
        .on('close', () => {
          this.#links.delete(link);
          client.destroy();
          server.destroy();
        });
    }
  }
}
