export * from './camera-stream.ts';
export * from './encode.ts';
export * from './locate.ts';
export * from './publish.ts';
export * from './video-file.ts';
