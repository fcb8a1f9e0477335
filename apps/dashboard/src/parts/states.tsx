import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import './states.css';

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <props.icon size={28} />
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  what: string;
  children(data: Data): ReactNode;
}

/** A query's data, or else its loading or error state. */
export function Loaded<Data>({ query, what, children }: LoadedProps<Data>) {
  if (query.data !== undefined) {
    return children(query.data);
  }
  if (query.error) {
    return (
      <Empty icon={CircleAlert} title={`Could not load ${what}`}>
        <p role="alert">{query.error.message}</p>
        <button type="button" onClick={() => query.refetch()}>
          Try again
        </button>
      </Empty>
    );
  }
  return (
    <div className="state" role="status">
      <LoaderCircle size={28} className="spinning" />
      Loading {what}
    </div>
  );
}

export function Problem({ error }: { error: Error | null }) {
  return (
    error && (
      <p className="problem" role="alert">
        <CircleAlert size={16} /> {error.message}
      </p>
    )
  );
}
