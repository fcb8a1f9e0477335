import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '@banksman/domain';
import { z } from 'zod';

function defaultDataDir(): string {
  if (process.getuid?.() === 0) {
    return '/var/lib/banksman';
  }
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'banksman');
}

/** A worker uses one core. Half of the cores are left for decoding, and four serve any one site. */
function defaultWorkers(): number {
  return Math.min(4, Math.ceil(availableParallelism() / 2));
}

function whole(least: number, most: number) {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number({ error }).int(error).min(least, error).max(most, error);
}

const schema = z.object({
  BANKSMAN_DATA_DIR: z
    .string()
    .default(defaultDataDir)
    .transform((path) => resolve(path)),
  BANKSMAN_HOST: z.string().default('127.0.0.1'),
  BANKSMAN_PORT: whole(0, 65535).default(8080),
  BANKSMAN_WORKERS: whole(1, 64).default(defaultWorkers),
  BANKSMAN_DISCOVERY: z
    .string()
    .regex(/^[\d.]+:\d+$/, 'must be an IPv4 address and port, such as 192.0.2.255:3702')
    .default('239.255.255.250:3702'),
  BANKSMAN_PYTHON: z.string().optional(),
  DATABASE_URL: z
    .url({ protocol: /^postgres(ql)?$/, error: 'must be a postgres:// URL' })
    .optional(),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: 'must be a redis:// URL' }).optional(),
});
export type Settings = z.infer<typeof schema>;

/** `banksman start` adds the database that it opened, and that database's own id. */
const serviceSchema = schema.extend({ DATABASE_URL: z.string(), BANKSMAN_INSTALLATION: z.uuid() });
export type ServiceSettings = z.infer<typeof serviceSchema>;

type Overrides = Partial<Record<keyof Settings, string | undefined>>;

function parse<Schema extends z.ZodType>(shape: Schema, overrides: Overrides): z.infer<Schema> {
  const given = [...Object.entries(process.env), ...Object.entries(overrides)];
  const result = shape.safeParse(Object.fromEntries(given.filter(([, value]) => value)));
  if (result.success) {
    return result.data;
  }
  const [issue] = result.error.issues;
  const name = String(issue?.path[0]);
  const subject = name === 'BANKSMAN_PORT' ? 'The port' : name;
  throw new UserError(`${subject} ${issue?.message}.`);
}

/** The environment's settings, under those given on the command line. */
export function readSettings(overrides: Overrides = {}): Settings {
  return parse(schema, overrides);
}

export function readServiceSettings(): ServiceSettings {
  return parse(serviceSchema, {});
}
