export class RequestError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const NO_ANSWER = 'Banksman does not answer. Check that it is running.';

/** A query string of the values that are not empty. */
export function queryOf(values: Record<string, string>): string {
  return `?${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
}

/** Posts a large file, which `fetch` cannot do with progress. */
export function sendFile(
  path: string,
  file: File,
  onProgress: (share: number) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open('POST', `/api/v1${path}`);
    sending.setRequestHeader('content-type', 'application/octet-stream');
    sending.responseType = 'json';
    sending.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    sending.onloadend = () => {
      const { status, response } = sending;
      return status >= 200 && status < 300
        ? resolve()
        : reject(new RequestError(status, response?.message ?? NO_ANSWER));
    };
    sending.send(file);
  });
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
    throw new RequestError(0, NO_ANSWER);
  });
  const answer = await response.json().catch(() => undefined);
  if (!response.ok) {
    throw new RequestError(response.status, answer?.message ?? response.statusText);
  }
  return answer;
}
