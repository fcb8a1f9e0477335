import type {
  Caller,
  Camera,
  CropView,
  Health,
  OfferedCrop,
  Page,
  Uniform,
  Violation,
} from '@banksman/domain';
import { infiniteQueryOptions, QueryCache, QueryClient, queryOptions } from '@tanstack/react-query';
import { RequestError, request } from './request.ts';

const VIOLATIONS_PER_PAGE = 40;
const HEALTH_MILLISECONDS = 5000;
const NO_CROPS_MILLISECONDS = 3000;

function isSignedOut(error: unknown): boolean {
  return error instanceof RequestError && error.status === 401;
}

export const queryClient = new QueryClient({
  // The server is on the site's own network, which works whether or not the browser is "online".
  defaultOptions: {
    queries: { retry: 1, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({ onError: (error) => isSignedOut(error) && setCaller(null) }),
});

export const callerQuery = queryOptions({
  queryKey: ['caller'],
  queryFn: () =>
    request<Caller | null>('GET', '/auth/me').catch((error) =>
      isSignedOut(error) ? null : Promise.reject(error),
    ),
  staleTime: Infinity,
});

export function setCaller(caller: Caller | null): void {
  queryClient.setQueryData(callerQuery.queryKey, caller);
}

function pageOf<Item>(path: string, limit: number, cursor: string | null) {
  return request<Page<Item>>('GET', `${path}?limit=${limit}${cursor ? `&cursor=${cursor}` : ''}`);
}

export const camerasQuery = queryOptions({
  queryKey: ['cameras'],
  queryFn: async () => {
    const cameras: Camera[] = [];
    let cursor: string | null = null;
    do {
      const page: Page<Camera> = await pageOf('/cameras', 1000, cursor);
      cameras.push(...page.items);
      cursor = page.nextCursor;
    } while (cursor);
    return cameras;
  },
});

export const recentViolationsQuery = queryOptions({
  queryKey: ['violations', 'recent'],
  queryFn: async () => (await pageOf<Violation>('/violations', VIOLATIONS_PER_PAGE, null)).items,
});

export const openViolationsQuery = queryOptions({
  queryKey: ['violations', 'open'],
  queryFn: async () =>
    (await request<Page<Violation>>('GET', '/violations?ongoing=true&limit=1000')).items,
});

export const allViolationsQuery = infiniteQueryOptions({
  queryKey: ['violations', 'all'],
  queryFn: ({ pageParam }) => pageOf<Violation>('/violations', VIOLATIONS_PER_PAGE, pageParam),
  initialPageParam: null as string | null,
  getNextPageParam: (page) => page.nextCursor,
});

export const uniformsQuery = queryOptions({
  queryKey: ['uniforms'],
  queryFn: async () => (await request<{ items: Uniform[] }>('GET', '/uniforms')).items,
});

/** Crops that are on screen change only when asked to, so that none moves from under a click. */
export function cropsQuery(uniformId: string, view: CropView) {
  const path = `/uniforms/${uniformId}/crops?view=${view}`;
  return queryOptions({
    queryKey: ['crops', uniformId, view],
    queryFn: async () => (await request<{ items: OfferedCrop[] }>('GET', path)).items,
    staleTime: Infinity,
    gcTime: 0,
    refetchInterval: ({ state }) => state.data?.length === 0 && NO_CROPS_MILLISECONDS,
  });
}

export const healthQuery = queryOptions({
  queryKey: ['health'],
  queryFn: async (): Promise<Health> => (await fetch('/healthz')).json(),
  refetchInterval: HEALTH_MILLISECONDS,
});
