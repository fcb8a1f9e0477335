import { useQuery } from '@tanstack/react-query';
import type { ComponentProps } from 'react';
import { Select } from '../parts/form.tsx';
import { sitesQuery } from '../server/queries.ts';

/** Shown only where there is a choice. */
export function SiteSelect(props: ComponentProps<'select'> & { label?: string }) {
  const sites = useQuery(sitesQuery).data ?? [];
  const options = Object.fromEntries(sites.map(({ id, name }) => [id, name]));
  return sites.length > 1 && <Select label="Site" name="siteId" options={options} {...props} />;
}
