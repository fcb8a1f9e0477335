import type { Role } from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { callerQuery } from './queries.ts';

export function useRole(): Role {
  return useQuery(callerQuery).data?.role ?? 'viewer';
}
