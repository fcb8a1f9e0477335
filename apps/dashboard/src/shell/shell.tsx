import type { Caller } from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { LogOut, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { healthQuery, setCaller } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { useSocket } from '../server/socket.ts';
import './shell.css';

const PAGES = {
  '/': 'Live',
  '/violations': 'Violations',
  '/cameras': 'Cameras',
  '/uploads': 'Uploads',
  '/uniforms': 'Uniforms',
  '/settings': 'Settings',
};

function useWarning(): string | undefined {
  const lost = useSocket();
  const health = useQuery(healthQuery).data;
  if (lost) {
    return 'The connection to Banksman is lost, so this page is not live. Reconnecting…';
  }
  if (health && !health.ready) {
    return `Alerts may be missed or late. Not running: ${health.waitingFor.join(', ')}.`;
  }
  return undefined;
}

export function Shell({ caller, children }: { caller: Caller; children: ReactNode }) {
  const [location] = useLocation();
  const section = `/${location.split('/')[1]}`;
  const warning = useWarning();
  const provider = useQuery(healthQuery).data?.provider;
  const signOut = useMutation({
    mutationFn: () => request('POST', '/auth/logout'),
    onSuccess: () => setCaller(null),
  });
  return (
    <div className="shell">
      <header>
        <span className="brand">
          <img src="/mark.svg" alt="" width={26} height={26} /> <span>Banksman</span>
        </span>
        <nav>
          {Object.entries(PAGES).map(([path, name]) => (
            <Link key={path} href={path} aria-current={path === section ? 'page' : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        {provider && <span className="aside">Models on {provider.toUpperCase()}</span>}
        <span className="aside">{caller.name}</span>
        <button
          type="button"
          className="plain"
          title="Sign out"
          aria-label="Sign out"
          onClick={() => signOut.mutate()}
        >
          <LogOut size={18} />
        </button>
      </header>
      {warning && (
        <p className="warning" role="alert">
          <TriangleAlert size={18} /> {warning}
        </p>
      )}
      {children}
    </div>
  );
}
