import type { ClientEvents, ServerEvents } from '@banksman/domain';
import type { LivePictures } from '@banksman/queue';
import { repeat, type Stop } from '@banksman/service';
import type { Server } from 'socket.io';
import { z } from 'zod';

const POLL_SECONDS = 0.07;
const RENEW_MILLISECONDS = 1000;
const MAX_WATCHED_CAMERAS = 100;

const watchSchema = z.array(z.uuid()).transform((ids) => ids.slice(0, MAX_WATCHED_CAMERAS));

/** What one socket has been sent of one camera. */
interface Feed {
  sentTime: number;
  /** A slow browser skips pictures: it gets the next only once it has the last. */
  awaitingReceipt: boolean;
}

export type SocketServer = Server<
  ClientEvents,
  ServerEvents,
  Record<string, never>,
  { token: string; feeds: Map<string, Feed> }
>;

/** Sends each socket the live pictures of the cameras that it watches. */
export function sendLivePictures(io: SocketServer, live: LivePictures): Stop {
  io.on('connection', (socket) => {
    socket.data.feeds = new Map();
    socket.on('watch', (cameraIds) => {
      const feedOf = (id: string) =>
        socket.data.feeds.get(id) ?? { sentTime: 0, awaitingReceipt: false };
      const ids = watchSchema.safeParse(cameraIds).data ?? [];
      socket.data.feeds = new Map(ids.map((id) => [id, feedOf(id)]));
    });
  });

  const wanted = new Set<string>();
  let renewedAt = 0;
  return repeat('Could not send live pictures', POLL_SECONDS, async () => {
    if (performance.now() - renewedAt > RENEW_MILLISECONDS) {
      renewedAt = performance.now();
      wanted.clear();
    }
    const sockets = [...io.sockets.sockets.values()];
    const watched = new Set(sockets.flatMap((socket) => [...socket.data.feeds.keys()]));
    for (const cameraId of watched) {
      if (!wanted.has(cameraId)) {
        wanted.add(cameraId);
        await live.want(cameraId);
      }
      const picture = await live.latest(cameraId);
      for (const socket of sockets) {
        const feed = socket.data.feeds.get(cameraId);
        if (picture && feed && !feed.awaitingReceipt && feed.sentTime !== picture.time) {
          feed.sentTime = picture.time;
          feed.awaitingReceipt = true;
          socket.emit('picture', picture, () => {
            feed.awaitingReceipt = false;
          });
        }
      }
    }
  });
}
