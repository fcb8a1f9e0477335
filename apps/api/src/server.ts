import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Register } from '@banksman/cameras';
import type { Database } from '@banksman/db';
import type { Archive } from '@banksman/evidence';
import type { FrameStore } from '@banksman/queue';
import { type DataFolder, SecretBox, type Settings } from '@banksman/service';
import cookie from '@fastify/cookie';
import helmet from '@fastify/helmet';
import rateLimit from '@fastify/rate-limit';
import files from '@fastify/static';
import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { guard, SESSION_COOKIE } from './access.ts';
import { type App, createApp } from './app.ts';
import { answerError, HttpError } from './errors.ts';
import type { Player } from './player.ts';
import { authRoutes } from './routes/auth.ts';
import { cameraListRoutes } from './routes/camera-lists.ts';
import { cameraRoutes } from './routes/cameras.ts';
import { cropRoutes } from './routes/crops.ts';
import { exportRoutes } from './routes/exports.ts';
import { recordingRoutes } from './routes/recordings.ts';
import { siteRoutes } from './routes/sites.ts';
import { systemRoutes } from './routes/system.ts';
import { uniformRoutes } from './routes/uniforms.ts';
import { uploadRoutes } from './routes/uploads.ts';
import { violationRoutes } from './routes/violations.ts';
import type { Teacher } from './teacher.ts';

const DASHBOARD = dirname(fileURLToPath(import.meta.resolve('@banksman/dashboard/index.html')));

interface Means {
  sql: Database;
  store: FrameStore;
  folder: DataFolder;
  settings: Settings;
  teacher: Teacher;
  archive: Archive;
  player: Player;
}

export async function buildServer(means: Means): Promise<App> {
  const { sql, store, folder, settings, teacher, archive, player } = means;
  const { media } = folder;
  const secrets = new SecretBox(folder);
  const app = createApp();
  app.setErrorHandler(answerError);
  await app.register(cookie);
  await app.register(rateLimit, { global: false });
  // A site's own network is plain HTTP, where upgraded requests would fail.
  await app.register(helmet, {
    strictTransportSecurity: false,
    contentSecurityPolicy: {
      directives: { imgSrc: ["'self'", 'blob:', 'data:'], upgradeInsecureRequests: null },
    },
  });
  await app.register(swagger, {
    transform: jsonSchemaTransform,
    openapi: {
      info: { title: 'Banksman', version: '1' },
      security: [{ token: [] }, { session: [] }],
      components: {
        securitySchemes: {
          token: { type: 'http', scheme: 'bearer' },
          session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE },
        },
      },
    },
  });

  await app.register(files, { root: DASHBOARD });
  app.setNotFoundHandler((request, reply) => {
    const wantsPage = request.method === 'GET' && request.headers.accept?.includes('text/html');
    if (wantsPage && !request.url.startsWith('/api/')) {
      return reply.sendFile('index.html');
    }
    throw new HttpError(404, 'There is nothing at this address.');
  });

  await app.register(async (guarded: App) => {
    guarded.addHook('onRequest', guard(sql));
    authRoutes(guarded, sql);
    siteRoutes(guarded, sql);
    cameraRoutes(guarded, sql, new Register(sql, secrets), settings.BANKSMAN_DISCOVERY);
    await guarded.register(async (scope: App) => cameraListRoutes(scope, sql, secrets));
    violationRoutes(guarded, sql, archive, player);
    recordingRoutes(guarded, sql, archive, player);
    exportRoutes(guarded, sql, archive, media);
    await guarded.register(async (scope: App) =>
      uploadRoutes(scope, sql, { archive, player, media }),
    );
    uniformRoutes(guarded, sql, teacher);
    await guarded.register(async (scope: App) => cropRoutes(scope, sql, teacher));
    systemRoutes(guarded, sql, store);
  });
  return app;
}
