import { addSite, type Database, listSites } from '@banksman/db';
import { checkedInput, newSiteSchema, UserError } from '@banksman/domain';
import { withDatabase } from '../database.ts';
import { type Output, show } from './output.ts';

export async function siteIdOf(sql: Database, name: string | undefined) {
  const sites = await listSites(sql);
  const site = sites.find(
    (one) => one.name.toLowerCase() === name?.toLowerCase() || one.id === name,
  );
  if (name !== undefined && !site) {
    const known = sites.map((one) => one.name).join(', ');
    throw new UserError(`There is no site named ${name}. There are: ${known}.`);
  }
  return site?.id;
}

export async function showSites(options: Output): Promise<void> {
  const sites = await withDatabase(options.dataDir, listSites);
  show(options, sites, ['Site', 'Time zone'], ({ name, timeZone }) => [name, timeZone]);
}

export async function createSite(name: string, options: Output & { timeZone: string }) {
  const site = checkedInput(newSiteSchema, { name, timeZone: options.timeZone });
  console.log((await withDatabase(options.dataDir, (sql) => addSite(sql, site))).id);
}
