export * from './annotate.ts';
export * from './close-up.ts';
export * from './clothes-crop.ts';
export * from './codec.ts';
export * from './full-size.ts';
export * from './pixelate.ts';
export * from './spoil.ts';
