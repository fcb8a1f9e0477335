import { availableParallelism } from 'node:os';
import { Vision } from '@banksman/vision';

/** The networks are too small to gain from more threads. */
const MAX_THREADS = 4;

/** The models, for a command that has the machine to itself. */
export function loadVision(): Promise<Vision> {
  return Vision.load(Math.min(MAX_THREADS, availableParallelism()));
}
