import { messageOf } from '@banksman/domain';

const QUIET_MILLISECONDS = 60_000;
const recent = new Map<string, { at: number; repeats: number }>();

/** Writes one line to stderr. A line that repeats is written once a minute, with a count. */
export function log(message: string): void {
  const now = Date.now();
  const earlier = recent.get(message);
  if (earlier && now - earlier.at < QUIET_MILLISECONDS) {
    earlier.repeats += 1;
    return;
  }
  for (const [text, { at }] of recent) {
    if (now - at > 2 * QUIET_MILLISECONDS) {
      recent.delete(text);
    }
  }
  recent.set(message, { at: now, repeats: 0 });
  const count = earlier?.repeats ? ` (${earlier.repeats + 1} times)` : '';
  process.stderr.write(`${new Date(now).toISOString().slice(0, 19)}Z ${message}${count}\n`);
}

/** A handler that logs an error after saying what could not be done. */
export function logFailure(what: string): (error: unknown) => void {
  return (error) => log(`${what}: ${messageOf(error)}`);
}
