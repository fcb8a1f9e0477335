import type { Observation } from '@banksman/domain';
import { Jobs } from './jobs.ts';

const RETRY_SECONDS = 2;
const RETRIED_DAYS = 7;

/** From ingest to alerts. An observation is retried for days, and kept if it still fails. */
export const observations = new Jobs<Observation>('observations', {
  durable: true,
  attempts: (RETRIED_DAYS * 86_400) / RETRY_SECONDS,
  backoff: { type: 'fixed', delay: RETRY_SECONDS * 1000 },
  stackTraceLimit: 0,
});
