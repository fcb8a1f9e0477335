import type { z } from 'zod';

/** A failure that the user can put right. Its message is one line: what happened, what to do. */
export class UserError extends Error {}

/** The first line of whatever was thrown. */
export function messageOf(error: unknown): string {
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  const text = cause instanceof Error ? cause.message : String(cause);
  return text.split('\n', 1).join('');
}

/** The `code` of a system or database error. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

/** What a user gave, parsed, or an error that names the first field at fault. */
export function checkedInput<Schema extends z.ZodType>(schema: Schema, input: unknown) {
  const { data, error } = schema.safeParse(input);
  if (error) {
    throw new UserError(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
  }
  return data;
}
