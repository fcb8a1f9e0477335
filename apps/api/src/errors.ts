import { STATUS_CODES } from 'node:http';
import { UserError } from '@banksman/domain';
import { logFailure } from '@banksman/service';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';

export class HttpError extends Error {
  readonly statusCode: number;

  constructor(statusCode: number, message: string) {
    super(message);
    this.statusCode = statusCode;
  }
}

export function found<Thing>(thing: Thing | undefined | false, what: string): Thing {
  if (!thing) {
    throw new HttpError(404, `There is no such ${what}.`);
  }
  return thing;
}

/** Answers every failure as `{error, message}`. The cause of a fault of ours goes to the log only. */
export function answerError(error: FastifyError, request: FastifyRequest, reply: FastifyReply) {
  const status = error instanceof UserError ? 400 : (error.statusCode ?? 500);
  const [invalid] = error.validation ?? [];
  let { message } = error;
  if (invalid) {
    message = `${invalid.instancePath.slice(1) || error.validationContext}: ${invalid.message}`;
  } else if (status === 413) {
    message = `The request is larger than ${request.routeOptions.bodyLimit.toLocaleString('en')} bytes.`;
  } else if (status >= 500 && !(error instanceof HttpError)) {
    logFailure(`${request.method} ${request.routeOptions.url} failed`)(error);
    message = 'Banksman could not answer. Try again; its log has the cause.';
  }
  return reply.code(status).send({ error: STATUS_CODES[status], message });
}
