export * from './judged-share.ts';
export * from './outline.ts';
export * from './sight.ts';
export * from './stream-choice.ts';
export * from './view.ts';
export * from './watch.ts';
