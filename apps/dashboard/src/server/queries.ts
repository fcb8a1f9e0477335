import {
  type Caller,
  type Camera,
  type CropView,
  type Export,
  type Fault,
  type Health,
  instantOf,
  type OfferedCrop,
  type Page,
  type Retention,
  type Site,
  type Span,
  type Timeline,
  type Uniform,
  type Upload,
  type Violation,
} from '@banksman/domain';
import {
  infiniteQueryOptions,
  keepPreviousData,
  QueryCache,
  QueryClient,
  queryOptions,
} from '@tanstack/react-query';
import { queryOf, RequestError, request } from './request.ts';

const VIOLATIONS_PER_PAGE = 40;
const HEALTH_MILLISECONDS = 5000;
const TASK_MILLISECONDS = 700;
const TIMELINE_MILLISECONDS = 5000;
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

export const openFaultsQuery = queryOptions({
  queryKey: ['faults'],
  queryFn: async () => (await request<Page<Fault>>('GET', '/faults?ongoing=true&limit=1000')).items,
});

function listQuery<Item>(name: string, isChanging = (_item: Item) => false) {
  return queryOptions({
    queryKey: [name],
    queryFn: async () => (await request<{ items: Item[] }>('GET', `/${name}`)).items,
    refetchInterval: ({ state }) => Boolean(state.data?.some(isChanging)) && TASK_MILLISECONDS,
  });
}

function isUnderWay({ state }: Export | Upload): boolean {
  return state === 'waiting' || state === 'working';
}

export const uniformsQuery = listQuery<Uniform>('uniforms');
export const sitesQuery = listQuery<Site>('sites');
export const exportsQuery = listQuery<Export>('exports', isUnderWay);
export const uploadsQuery = listQuery<Upload>('uploads', isUnderWay);

export const retentionQuery = queryOptions({
  queryKey: ['retention'],
  queryFn: () => request<Retention>('GET', '/retention'),
});

export function timelineQuery(cameraId: string, { from, to }: Span) {
  const path = `/cameras/${cameraId}/timeline${queryOf({ from: instantOf(from), to: instantOf(to) })}`;
  return queryOptions({
    queryKey: ['timeline', path],
    queryFn: () => request<Timeline>('GET', path),
    placeholderData: keepPreviousData,
    refetchInterval: TIMELINE_MILLISECONDS,
  });
}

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
