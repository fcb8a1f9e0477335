export type { Finding } from './gear-judge.ts';
export * from './vision.ts';
