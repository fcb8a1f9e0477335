import { messageOf } from '@banksman/domain';
import { Parts } from './repeat.ts';
import { readServiceSettings, type ServiceSettings } from './settings.ts';

export const SERVICES = ['alerts', 'worker', 'ingest', 'api'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** What a service tells the supervisor, once. */
export type ServiceReport = { ready: true } | { ready: false; problem: string };

/** A part that hangs on a dead server must not keep its process alive. */
const STOP_SECONDS = 5;

/** Calls back when this process is told to end: Ctrl-C, `kill`, or its terminal closing. */
export function onStopSignal(stop: () => void): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, stop);
  }
}

/** Runs a service until it is told to end, or until its supervisor has gone. */
export async function runService(
  name: ServiceName,
  start: (settings: ServiceSettings, parts: Parts) => Promise<void>,
): Promise<void> {
  process.title = `banksman-${name}`;
  // The terminal may close before the last line is logged.
  process.stderr.on('error', () => {});
  const parts = new Parts();
  const stopped = new Promise<void>((resolve) => {
    const stop = () => {
      setTimeout(() => process.exit(1), STOP_SECONDS * 1000);
      resolve();
    };
    onStopSignal(stop);
    process.on('disconnect', stop);
    if (!process.connected) {
      stop();
    }
  });
  const report = (message: ServiceReport) =>
    new Promise((sent) => process.send?.(message, undefined, undefined, sent));
  try {
    await start(readServiceSettings(), parts);
    await report({ ready: true });
    await stopped;
  } catch (error) {
    await report({ ready: false, problem: messageOf(error) });
    process.exit(1);
  }
  await parts.close();
  process.exit(0);
}
