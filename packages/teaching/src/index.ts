export * from './cross-validation.ts';
export * from './lesson.ts';
