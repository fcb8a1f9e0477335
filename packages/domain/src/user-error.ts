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
