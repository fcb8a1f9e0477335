import type { Query } from '@tanstack/react-query';
import { queryClient } from './queries.ts';

type Key =
  | 'cameras'
  | 'violations'
  | 'faults'
  | 'health'
  | 'uniforms'
  | 'sites'
  | 'retention'
  | 'exports'
  | 'uploads';

const refreshing = new Map<string, { again: boolean }>();

/**
 * Fetches the queries on screen under a key again. Changes that come meanwhile cause one more fetch
 * after it, so a burst costs two requests and the last change is never missed.
 */
export async function refresh(key: Key): Promise<void> {
  const running = refreshing.get(key);
  if (running) {
    running.again = true;
    return;
  }
  const state = { again: true };
  refreshing.set(key, state);
  while (state.again) {
    // A first load that is under way cannot be restarted, and may predate the change.
    const isLoading = (query: Query) => query.state.fetchStatus === 'fetching';
    state.again = queryClient
      .getQueryCache()
      .findAll({ queryKey: [key] })
      .some(isLoading);
    await queryClient.invalidateQueries({ queryKey: [key] }, { cancelRefetch: false });
  }
  refreshing.delete(key);
}
