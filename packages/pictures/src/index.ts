export * from './annotate.ts';
export * from './codec.ts';
