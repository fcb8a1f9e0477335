import { basename, dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { UserError } from '@banksman/domain';
import type { FastifyReply } from 'fastify';
import type { App } from './app.ts';

/** A browser must ask each time, because the session or a privacy mask may have changed. */
const CACHING = 'private, no-cache';

/** Makes any body a Buffer. It replaces the body parsers, so the routes need a scope of their own. */
export function takeBytes(app: App): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_, bytes, done) => done(null, bytes));
}

export function bytesOf(body: unknown): Buffer {
  if (!Buffer.isBuffer(body) || body.length === 0) {
    throw new UserError("The file is empty. Send the file's bytes as the body.");
  }
  return body;
}

export function asDownload(reply: FastifyReply, name: string): FastifyReply {
  const safeName = name.replace(/[^\w.-]+/g, '-');
  return reply.header('content-disposition', `attachment; filename="${safeName}"`);
}

export function sendJpeg(reply: FastifyReply, jpeg: Uint8Array): FastifyReply {
  const tag = `"${jpeg.length}-${crc32(jpeg)}"`;
  reply.header('cache-control', CACHING).header('etag', tag);
  return reply.request.headers['if-none-match'] === tag
    ? reply.code(304).send()
    : reply.type('image/jpeg').send(jpeg);
}

/** With ranges, which a browser needs in order to seek. */
export function sendVideo(reply: FastifyReply, file: string): FastifyReply {
  return reply
    .header('cache-control', CACHING)
    .sendFile(basename(file), dirname(file), { cacheControl: false });
}
