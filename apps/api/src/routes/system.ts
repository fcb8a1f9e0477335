import { type CameraTotals, cameraTotals, type Database, isReachable } from '@banksman/db';
import { type CameraCounts, type Health, healthSchema } from '@banksman/domain';
import { type FrameStore, heartbeatOf } from '@banksman/queue';
import { Counter, Gauge, Registry } from 'prom-client';
import type { App } from '../app.ts';

const COUNTERS: [keyof CameraCounts, name: string, help: string][] = [
  ['analysed', 'banksman_frames_analysed_total', 'Frames that went through the models'],
  ['skipped', 'banksman_frames_skipped_total', 'Frames that the motion gate found unchanged'],
  ['dropped', 'banksman_frames_dropped_total', 'Frames lost to overload or to a fault'],
  ['tracks', 'banksman_tracks_total', 'Tracks confirmed as people'],
];

function metricsOf(cameras: CameraTotals[]): Registry {
  const registry = new Registry();
  const common = { labelNames: ['camera'], registers: [registry] };
  const online = new Gauge({
    ...common,
    name: 'banksman_camera_online',
    help: '1 while frames flow',
  });
  const counters = COUNTERS.map(
    ([key, name, help]) => [key, new Counter({ ...common, name, help })] as const,
  );
  for (const camera of cameras) {
    online.labels(camera.id).set(Number(camera.online));
    for (const [key, counter] of counters) {
      counter.labels(camera.id).inc(camera[key]);
    }
  }
  return registry;
}

async function healthOf(sql: Database, store: FrameStore): Promise<Health> {
  const services = ['ingest', 'worker', 'alerts'] as const;
  const [database, ...notes] = await Promise.all([
    isReachable(sql),
    ...services.map((service) => heartbeatOf(store, service).catch(() => undefined)),
  ]);
  const waitingFor = [
    ...(database ? [] : ['database']),
    ...services.filter((_, index) => !notes[index]),
  ];
  return {
    ready: waitingFor.length === 0,
    waitingFor,
    provider: notes[services.indexOf('worker')] ?? null,
  };
}

export function systemRoutes(app: App, sql: Database, store: FrameStore): void {
  app.get(
    '/healthz',
    {
      config: { access: 'anyone' },
      schema: {
        summary: 'Whether every part is running',
        security: [],
        response: { 200: healthSchema, 503: healthSchema },
      },
    },
    async (_, reply) => {
      const health = await healthOf(sql, store);
      return reply.code(health.ready ? 200 : 503).send(health);
    },
  );

  app.get('/metrics', { schema: { summary: 'Prometheus metrics' } }, async (_, reply) => {
    const registry = metricsOf(await cameraTotals(sql));
    return reply.type(registry.contentType).send(await registry.metrics());
  });

  app.get('/api/v1/openapi.json', { schema: { summary: 'This document' } }, async () =>
    app.swagger(),
  );
}
