import { FAULT_NAMES } from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import { Link } from 'wouter';
import { openFaultsQuery } from '../server/queries.ts';
import { shortTime } from '../violations/times.ts';

/** The cameras that are not watching what they should. */
export function FaultList() {
  return (
    <ul className="faults" aria-label="Camera faults" aria-live="polite">
      {useQuery(openFaultsQuery).data?.map(({ id, kind, cameraName, message, startedAt }) => (
        <li key={id}>
          <Link href="/cameras" className="panel" title={message}>
            <TriangleAlert size={18} className="caution" />
            <span>
              <strong className="caution">{FAULT_NAMES[kind]}</strong>
              <br />
              {cameraName} <small>since {shortTime(startedAt)}</small>
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
