import {
  type Database,
  findCaller,
  findCamera,
  findFault,
  findViolation,
  listen,
} from '@banksman/db';
import type { LivePictures } from '@banksman/queue';
import { logFailure, repeat, type Stop } from '@banksman/service';
import { Server } from 'socket.io';
import { identify, tokenOf } from './access.ts';
import type { App } from './app.ts';
import { HttpError } from './errors.ts';
import { type SocketServer, sendLivePictures } from './live-feed.ts';

const MAX_MESSAGE_BYTES = 64 * 1024;
/** A socket outlives its session by at most this long. */
const RECHECK_SECONDS = 5;

/** Passes on changes from Postgres, and live pictures, to whoever is signed in. */
export async function serveSockets(app: App, sql: Database, live: LivePictures): Promise<Stop> {
  const io: SocketServer = new Server(app.server, {
    serveClient: false,
    maxHttpBufferSize: MAX_MESSAGE_BYTES,
    pingInterval: 5000,
    pingTimeout: 10_000,
  });
  io.use((socket, next) => {
    const { auth, headers } = socket.handshake;
    const token = typeof auth.token === 'string' ? auth.token : tokenOf(headers);
    socket.data.token = token ?? '';
    identify(sql, token).then(
      () => next(),
      (error) => next(error instanceof HttpError ? error : new Error('Banksman is not ready.')),
    );
  });

  // One at a time, so that no client is left with the older of two changes.
  let relayed = Promise.resolve();
  const relay = (send: (id: string) => Promise<unknown>) => (id: string) => {
    relayed = relayed
      .then(async () => void (await send(id)))
      .catch(logFailure('Could not send a change'));
  };
  const sendViolation = relay(async (id) => {
    const violation = await findViolation(sql, id);
    return violation ? io.emit('violation', violation) : io.emit('violationErased', id);
  });
  const sendFault = relay(async (id) => {
    const fault = await findFault(sql, id);
    return fault && io.emit('fault', fault);
  });
  const sendCamera = relay(async (id) => {
    const camera = await findCamera(sql, id);
    return camera ? io.emit('camera', camera) : io.emit('cameraRemoved', id);
  });
  // Clients reconnect by themselves, and then catch up on what went unheard.
  const dropConnections = () => {
    for (const socket of io.sockets.sockets.values()) {
      socket.conn.close();
    }
  };
  await listen(sql, 'violation', sendViolation, dropConnections);
  await listen(sql, 'fault', sendFault);
  await listen(sql, 'camera', sendCamera);

  const stopPictures = sendLivePictures(io, live);
  const stopChecking = repeat('Could not check sessions', RECHECK_SECONDS, async () => {
    const sockets = [...io.sockets.sockets.values()];
    for (const token of new Set(sockets.map(({ data }) => data.token))) {
      if (!(await findCaller(sql, token))) {
        io.in(
          sockets.filter(({ data }) => data.token === token).map(({ id }) => id),
        ).disconnectSockets(true);
      }
    }
  });
  return async () => {
    await Promise.all([stopPictures(), stopChecking()]);
    io.engine.close();
  };
}
