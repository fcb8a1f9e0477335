export * from './data-folder.ts';
export * from './install.ts';
export * from './log.ts';
export * from './programs.ts';
export * from './repeat.ts';
export * from './run-service.ts';
export * from './secret-box.ts';
export * from './settings.ts';
