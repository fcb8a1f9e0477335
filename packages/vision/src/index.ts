export type { JudgedPerson } from './gear-judge.ts';
export * from './vision.ts';
