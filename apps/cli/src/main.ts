import { readFileSync } from 'node:fs';
import { codeOf, messageOf, PERSON_SCORE, ROLES } from '@banksman/domain';
import { Command, InvalidArgumentError, Option } from 'commander';

function score(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !(value >= 0 && value <= 1)) {
    throw new InvalidArgumentError('Give a number from 0 to 1.');
  }
  return value;
}

const { version } = JSON.parse(
  readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'),
);
const DATA_DIR = ['--data-dir <dir>', 'where the database and snapshots are kept'] as const;

// Each command is imported when it runs, so that none waits for the others' libraries to load.
const program = new Command('banksman')
  .description('Finds people without a hard hat or hi-vis vest on construction site cameras.')
  .version(version)
  .configureOutput({
    outputError: (text, write) => write(`${text.trim().replaceAll('\n', ' ')}\n`),
  });

program
  .command('start')
  .description('watch the cameras and serve the dashboard')
  .option(...DATA_DIR)
  .option('--port <number>', 'port of the dashboard and API; 0 picks a free one (default: 8080)')
  .option('--host <address>', 'address to listen on (default: 127.0.0.1)')
  .option('--demo [file-or-folder]', 'add simulated cameras, or loop your own videos as cameras')
  .action(async (options) => (await import('./start/start.ts')).start(options));

program
  .command('token')
  .description('manage API tokens')
  .command('create')
  .description('print a new API token')
  .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).makeOptionMandatory())
  .option('--name <name>', 'what it is for', 'API token')
  .option(...DATA_DIR)
  .action(async (options) => (await import('./token.ts')).createToken(options));

program
  .command('detect')
  .description('find and judge the people in pictures')
  .argument('<image-or-folder...>')
  .option('--json', 'print one JSON line for each picture')
  .option('--min-score <score>', 'leave out people who score lower', score, PERSON_SCORE)
  .option('--annotate <file-or-folder>', 'write the pictures with boxes and verdicts drawn')
  .action(async (paths, options) => (await import('./detect/detect.ts')).detect(paths, options));

program
  .command('scan')
  .description('find the violations in a recorded video')
  .argument('<video>')
  .option('--json', 'print the result as JSON')
  .option('--require <items>', 'what the whole picture demands (default: helmet,vest)')
  .option('--zones <file>', 'zones and their rules, as JSON')
  .option('--mot <file>', 'write the tracks in MOTChallenge format')
  .option('--annotate <file>', 'write the analysed frames as a video, with boxes and verdicts')
  .action(async (video, options) => (await import('./scan/scan.ts')).scan(video, options));

program
  .command('eval')
  .description('score the installed models on labelled pictures')
  .argument('<labels.json>', 'a COCO file')
  .option('--json', 'print the scores as JSON')
  .action(async (labels, options) => (await import('./eval/eval.ts')).evaluate(labels, options));

// A reader such as `head` may stop listening; that is no failure.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exit(1);
}
