import type { ClientEvents, LivePicture, ServerEvents } from '@banksman/domain';
import { useEffect, useState } from 'react';
import { io, type Socket } from 'socket.io-client';
import { refresh } from './changes.ts';

const RETRY_MILLISECONDS = 2000;

export type Picture = LivePicture<ArrayBuffer>;
type Viewer = (picture: Picture) => Promise<void>;

const socket: Socket<ServerEvents<ArrayBuffer>, ClientEvents> = io({
  autoConnect: false,
  transports: ['websocket', 'polling'],
  tryAllTransports: true,
  reconnectionDelayMax: RETRY_MILLISECONDS,
});
const viewers = new Map<string, Viewer>();

function askForPictures(): void {
  if (socket.connected) {
    socket.emit('watch', document.hidden ? [] : [...viewers.keys()]);
  }
}

function catchUp(): void {
  void refresh('cameras');
  void refresh('violations');
  void refresh('faults');
  void refresh('health');
}

document.addEventListener('visibilitychange', askForPictures);
socket.on('connect', askForPictures);
socket.on('connect', catchUp);
socket.on('violation', () => refresh('violations'));
socket.on('violationErased', () => refresh('violations'));
socket.on('fault', () => refresh('faults'));
socket.on('camera', () => refresh('cameras'));
socket.on('cameraRemoved', () => refresh('cameras'));
socket.on('picture', (picture, received) => {
  Promise.resolve(viewers.get(picture.cameraId)?.(picture)).then(received, () => received());
});

/** Passes a camera's pictures to the viewer until the returned function is called. */
export function viewCamera(cameraId: string, viewer: Viewer): () => void {
  viewers.set(cameraId, viewer);
  askForPictures();
  return () => {
    viewers.delete(cameraId);
    askForPictures();
  };
}

/** Keeps the socket open while mounted. Returns whether the connection has been lost. */
export function useSocket(): boolean {
  const [lost, setLost] = useState(false);
  useEffect(() => {
    const onConnect = () => setLost(false);
    const onLost = () => setLost(true);
    socket.on('connect', onConnect).on('disconnect', onLost).on('connect_error', onLost).connect();
    // socket.io gives up when the server refuses it. If the session has ended, the fetch finds out.
    const retry = setInterval(() => {
      if (!socket.active) {
        void refresh('cameras');
        socket.connect();
      }
    }, RETRY_MILLISECONDS);
    return () => {
      clearInterval(retry);
      socket.off('connect', onConnect).off('disconnect', onLost).off('connect_error', onLost);
      socket.disconnect();
    };
  }, []);
  return lost;
}
