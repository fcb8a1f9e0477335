import { readFileSync } from 'node:fs';
import {
  codeOf,
  MODEL_NAMES,
  MODEL_OF_NETWORK,
  messageOf,
  PERSON_SCORE,
  ROLES,
} from '@banksman/domain';
import { Argument, Command, Option } from 'commander';
import { addCameraCommands } from './cameras/commands.ts';
import { count, DATA_DIR, repeated, score } from './options.ts';

const { version } = JSON.parse(
  readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'),
);
const MODEL = ['--model <file.onnx>', 'use this in place of an installed model', repeated] as const;
const CLASS = [
  '--class <name=class>',
  "what one of the set's classes means; may be repeated",
  repeated,
] as const;
const SET = 'a COCO file, or a folder of COCO, Pascal VOC or YOLO labels';

// Each command is imported when it runs, so that none waits for the others' libraries to load.
const program = new Command('banksman')
  .description(
    'Finds people without a hard hat, hi-vis vest or workwear on construction site cameras.',
  )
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

addCameraCommands(program);

program
  .command('detect')
  .description('find and judge the people in pictures')
  .argument('<image-or-folder...>')
  .option('--json', 'print one JSON line for each picture')
  .option('--min-score <score>', 'leave out people who score lower', score, PERSON_SCORE)
  .option('--annotate <file-or-folder>', 'write the pictures with boxes and verdicts drawn')
  .option(...MODEL)
  .option(...DATA_DIR)
  .action(async (paths, options) => (await import('./detect/detect.ts')).detect(paths, options));

program
  .command('scan')
  .description('find the violations in a recorded video')
  .argument('<video>')
  .option('--json', 'print the result as JSON')
  .option(
    '--require <items>',
    'what the whole picture demands, of helmet, vest, workwear and supervisor (default: helmet,vest)',
  )
  .option('--zones <file>', 'zones and their rules, as JSON')
  .option('--start <time>', "when it was filmed, as 2027-01-31T22:00:00Z, for the rules' schedules")
  .option('--time-zone <zone>', "of those schedules (default: this computer's)")
  .option('--mot <file>', 'write the tracks in MOTChallenge format')
  .option('--annotate <file>', 'write the analysed frames as a video, with boxes and verdicts')
  .option(...MODEL)
  .option(...DATA_DIR)
  .action(async (video, options) => (await import('./scan/scan.ts')).scan(video, options));

program
  .command('eval')
  .description('score the installed models on labelled pictures')
  .argument('<set>', SET)
  .option('--json', 'print the scores as JSON')
  .option('--html <file>', 'write a report with curves and the worst mistakes')
  .option('--quick', 'leave out the grey and the compressed copies')
  .option(...CLASS)
  .option(...MODEL)
  .option(...DATA_DIR)
  .action(async (set, options) => (await import('./eval/eval.ts')).evaluate(set, options));

program
  .command('train')
  .description("fine-tune a model on a site's own pictures")
  .addArgument(new Argument('<network>').choices(Object.keys(MODEL_OF_NETWORK)))
  .argument('<set>', SET)
  .option('--output <file.onnx>', 'where to write the model (default: a new name in this folder)')
  .option('--steps <count>', 'how long to train (default: 3 a picture, from 300 to 3000)', count)
  .option('--val <set>', "pictures to measure on (default: the set's own, or its last fifth)")
  .option(...CLASS)
  .option('--from <checkpoint>', 'go on from a model that you trained, not the shipped one')
  .addOption(
    new Option('--size <size>', 'of the network').choices(['edge', 'paper']).default('edge'),
  )
  .option(
    '--without <idea>',
    "one of its paper's ideas, such as eca or se; may be repeated",
    repeated,
  )
  .addOption(
    new Option(
      '--rebuild',
      'train as the shipped model was; <set> is the folder of the public sets',
    ).conflicts(['from', 'val', 'class']),
  )
  .option('--leave-out <name>', 'with --rebuild, do without one of the public sets')
  .option(...DATA_DIR)
  .action(async (model, set, options) =>
    (await import('./train/train.ts')).train(model, set, options),
  );

const models = program.command('models').description('list, install and roll back models');
const modelCommands = () => import('./models/models.ts');

models
  .command('list', { isDefault: true })
  .description('show every version, and which is in use')
  .option('--json', 'print the list as JSON')
  .option(...DATA_DIR)
  .action(async (options) => (await modelCommands()).listModels(options));

models
  .command('install')
  .description('compare a model with the one in use, and switch to it')
  .argument('<file.onnx>')
  .option('--val <set>', 'pictures to compare on (default: those that its training kept back)')
  .option(...CLASS)
  .option('--force', 'install it without asking, even if it is worse or was not compared')
  .option(...DATA_DIR)
  .action(async (file, options) => (await modelCommands()).installModel(file, options));

models
  .command('rollback')
  .description('go back to the version before')
  .addArgument(new Argument('<model>').choices(MODEL_NAMES))
  .option(...DATA_DIR)
  .action(async (model, options) => (await modelCommands()).rollBackModel(model, options));

// A reader such as `head` may stop listening; that is no failure.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(`${messageOf(error).replace(/\p{Cc}+/gu, ' ')}\n`);
  process.exit(1);
}
