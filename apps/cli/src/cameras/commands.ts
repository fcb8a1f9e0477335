import { MAKES } from '@banksman/domain';
import { type Command, Option } from 'commander';
import { count, DATA_DIR } from '../options.ts';

const JSON_FLAG = ['--json', 'print the result as JSON'] as const;
const CAMERA = ['<camera>', 'its name or id'] as const;
const SITE = '--site <name>';

function makeOption(description: string): Option {
  return new Option('--make <make>', description).choices(MAKES);
}

function withSource(command: Command): Command {
  return command
    .option('--url <url>', 'the main or only stream')
    .option('--sub-url <url>', 'a smaller stream of the same view; "" for none')
    .addOption(makeOption('with --address, in place of the URLs'))
    .option('--address <host[:port]>', 'where the camera or its recorder is')
    .option('--channel <number>', 'of a camera behind a recorder', count)
    .option('--user <name>', 'then the password is asked for, or read from standard input')
    .option(...JSON_FLAG);
}

export function addCameraCommands(program: Command): void {
  const cameras = program.command('cameras').description('add, test, change and import cameras');
  const register = () => import('./cameras.ts');
  const lists = () => import('./lists.ts');
  const command = (name: string, description: string) =>
    cameras
      .command(name)
      .description(description)
      .option(...DATA_DIR);

  command('list', 'show every camera and its state')
    .option(...JSON_FLAG)
    .action(async (options) => (await register()).listCameras(options));

  withSource(command('add', 'register a camera'))
    .argument('<name>')
    .option(SITE, 'its site (default: the oldest)')
    .action(async (name, options) => (await register()).addCamera(name, options));

  withSource(command('test', "try a camera's streams without saving anything"))
    .argument('[camera]', 'the name or id of one that is registered')
    .option('--picture <file.jpg>', 'write what the main stream shows')
    .action(async (camera, options) => (await register()).testCamera(camera, options));

  withSource(command('edit', 'change a camera'))
    .argument(...CAMERA)
    .option('--name <name>', 'its new name')
    .option(SITE, 'its new site')
    .action(async (camera, options) => (await register()).editCamera(camera, options));

  for (const [name, paused] of Object.entries({ pause: true, resume: false })) {
    command(name, `${paused ? 'stop' : 'go on'} watching and recording a camera`)
      .argument(...CAMERA)
      .action(async (camera, options) =>
        (await register()).editCamera(camera, { ...options, paused }),
      );
  }

  command('remove', 'remove a camera and keep its history')
    .argument(...CAMERA)
    .action(async (camera, options) => (await register()).removeCamera(camera, options));

  command('discover', "look for ONVIF cameras on this computer's own networks")
    .option(...JSON_FLAG)
    .action(async (options) => (await lists()).discover(options));

  command('import', 'add or update the cameras of a CSV or XLSX list')
    .argument('<file>')
    .option('--preview', 'say what would happen, and change nothing')
    .addOption(makeOption('for the rows that give none'))
    .option(SITE, 'for the rows that give none')
    .option(...JSON_FLAG)
    .action(async (file, options) => (await lists()).importList(file, options));

  command('export', 'write the camera list, without passwords')
    .argument('[file]', 'ending in .csv or .xlsx (default: CSV on standard output)')
    .action(async (file, options) => (await lists()).exportList(file, options));

  const sites = program.command('sites').description('list and add sites');

  sites
    .command('list', { isDefault: true })
    .description('show every site')
    .option(...JSON_FLAG)
    .option(...DATA_DIR)
    .action(async (options) => (await import('./sites.ts')).showSites(options));

  sites
    .command('add')
    .description('add a site')
    .argument('<name>')
    .requiredOption('--time-zone <zone>', 'such as Europe/London')
    .option(...DATA_DIR)
    .action(async (name, options) => (await import('./sites.ts')).createSite(name, options));
}
