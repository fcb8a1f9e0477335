export * from './footage.ts';
export * from './rtsp-server.ts';
export * from './scenes.ts';
export * from './training-set.ts';
