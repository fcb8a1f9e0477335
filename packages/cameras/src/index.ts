export * from './discovery.ts';
export * from './export.ts';
export * from './import.ts';
export * from './register.ts';
