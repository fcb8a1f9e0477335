import { repeat, type ServiceName, type Stop } from '@banksman/service';
import type { FrameStore } from './frame-store.ts';

const BEAT_SECONDS = 2;
const ALIVE_SECONDS = 8;

/** A service, or the workwear model that the workers have loaded. */
type Beating = ServiceName | 'embedder';

/** Keeps saying that something runs, with a word about it. */
export async function beat(store: FrameStore, service: Beating, note = () => 'up'): Promise<Stop> {
  const put = () => store.put(`heartbeat-${service}`, Buffer.from(note()), ALIVE_SECONDS);
  await put();
  return repeat('Could not send a heartbeat', BEAT_SECONDS, put);
}

/** The service's note, or nothing if it has fallen silent. */
export async function heartbeatOf(store: FrameStore, service: Beating) {
  return (await store.get(`heartbeat-${service}`))?.toString();
}
