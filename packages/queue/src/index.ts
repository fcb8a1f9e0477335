export { removeFrameFolder } from './file-store.ts';
export * from './frame-store.ts';
export * from './heartbeats.ts';
export * from './inference.ts';
export * from './live-pictures.ts';
export * from './observations.ts';
export { checkRedis } from './redis.ts';
