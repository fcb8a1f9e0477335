export class RequestError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Calls the API. A failure's message is fit to show. */
export async function request<Answer>(
  method: string,
  path: string,
  body?: object,
): Promise<Answer> {
  const content =
    body instanceof Blob
      ? { headers: { 'content-type': 'application/octet-stream' }, body }
      : body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`/api/v1${path}`, { method, ...content }).catch(() => {
    throw new RequestError(0, 'Banksman does not answer. Check that it is running.');
  });
  const answer = await response.json().catch(() => undefined);
  if (!response.ok) {
    throw new RequestError(response.status, answer?.message ?? response.statusText);
  }
  return answer;
}
