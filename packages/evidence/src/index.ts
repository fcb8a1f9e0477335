export * from './archive.ts';
export * from './faces.ts';
export * from './footage.ts';
export * from './media.ts';
export * from './render.ts';
export * from './scratch.ts';
