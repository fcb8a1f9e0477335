import { build, installPrograms, setUp } from './set-up.js';

await setUp(async () => {
  build();
  await installPrograms();
});
// npm has moved to the checkout, but the paths that the user typed are relative to where they are.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'start');
await import('@banksman/cli');
