export { identifyModel } from './model-check.ts';
export * from './model-store.ts';
export * from './vision.ts';
