import {
  addCamera,
  addSite,
  changeCamera,
  changingCameras,
  type Database,
  listSites,
  type Registered,
  type Registration,
  registeredCameras,
  type Transaction,
} from '@banksman/db';
import {
  type ImportedRow,
  type Make,
  type Site,
  type Source,
  serverOf,
  splitCameraUrl,
  streamKey,
  UserError,
} from '@banksman/domain';
import type { SecretBox } from '@banksman/service';
import pLimit from 'p-limit';
import { type Entry, entryOf, textIn } from './entry.ts';
import { type ListRow, readList } from './list.ts';
import { DeviceError } from './onvif.ts';
import { areStored, type Located, locate, streamsOf } from './source.ts';

const ONVIF_AT_ONCE = 8;

export interface ImportOptions {
  /** Says what would happen, and changes nothing. */
  preview: boolean;
  /** For the rows that give none. */
  make?: Make | undefined;
  siteId?: string | undefined;
}

type Ready = Entry & { located: Located };

function refused(row: ListRow, error: unknown): ImportedRow {
  if (!(error instanceof UserError)) {
    throw error;
  }
  const blank = { site: null, url: null, subUrl: null };
  const name = row.fault ? '' : (textIn(row, 'name') ?? '');
  return { row: row.number, name, ...blank, outcome: 'error', message: error.message };
}

/** Asks a recorder about its channels in turn, so that a wrong password is tried on it only once. */
function locator(): (source: Source) => Promise<Located> {
  const failures = new Map<string, Promise<DeviceError | undefined>>();
  return (source) => {
    const key = JSON.stringify([source.make, source.address, source.user, source.password]);
    const located = Promise.resolve(failures.get(key)).then((failure) =>
      failure ? Promise.reject(failure) : locate(source),
    );
    const failure = located.then(
      () => undefined,
      (error) => (error instanceof DeviceError ? error : undefined),
    );
    failures.set(key, failure);
    return located;
  };
}

/** One import, within its transaction. A camera is known by its main stream. */
class Importer {
  readonly #sql: Transaction;
  readonly #secrets: SecretBox;
  readonly #options: ImportOptions;
  readonly #sites: Site[];
  readonly #usualSite: Site;
  readonly #stored: Map<string, Registered>;
  readonly #rowsSeen = new Map<string, number>();

  constructor(
    sql: Transaction,
    secrets: SecretBox,
    options: ImportOptions,
    sites: Site[],
    stored: Registered[],
  ) {
    const usualSite = options.siteId ? sites.find(({ id }) => id === options.siteId) : sites[0];
    if (!usualSite) {
      throw new UserError('siteId: there is no such site');
    }
    this.#sql = sql;
    this.#secrets = secrets;
    this.#options = options;
    this.#sites = sites;
    this.#usualSite = usualSite;
    this.#stored = new Map(stored.toReversed().map((camera) => [streamKey(camera.url), camera]));
  }

  async take(row: number, entry: Ready): Promise<ImportedRow> {
    const { located, notes } = entry;
    const key = streamKey(located.url ?? '');
    if (this.#rowsSeen.has(key)) {
      throw new UserError(`It is the same stream as row ${this.#rowsSeen.get(key)}.`);
    }
    const stored = this.#stored.get(key);
    const streams = streamsOf(located, this.#secrets, stored);
    this.#rowsSeen.set(key, row);
    const main = splitCameraUrl(streams.main.secret);
    if (main.user && !main.password) {
      notes.push('It has no password.');
    }
    const site = await this.#siteFor(entry, stored);
    const { channel } = entry.source;
    const name =
      entry.name ?? stored?.name ?? serverOf(main).host + (channel ? ` channel ${channel}` : '');
    const outcome = await this.#write({ name, siteId: site.id, streams }, stored);
    const message = [located.note ?? [], notes].flat().join(' ') || null;
    const urls = { url: streams.main.shown, subUrl: streams.sub?.shown ?? null };
    return { row, name, site: site.name, ...urls, outcome, message };
  }

  async #write(camera: Registration, stored: Registered | undefined) {
    const { preview } = this.#options;
    if (!stored) {
      if (!preview) {
        await addCamera(this.#sql, this.#secrets, camera);
      }
      return 'added';
    }
    const streams = areStored(camera.streams, this.#secrets, stored) ? undefined : camera.streams;
    if (!streams && camera.name === stored.name && camera.siteId === stored.siteId) {
      return 'unchanged';
    }
    if (!preview) {
      await changeCamera(this.#sql, this.#secrets, stored.id, { ...camera, streams });
    }
    return 'changed';
  }

  async #siteFor({ site: name, timeZone, notes }: Ready, stored: Registered | undefined) {
    if (name === undefined) {
      return this.#sites.find(({ id }) => id === stored?.siteId) ?? this.#usualSite;
    }
    const known = this.#sites.find((site) => site.name.toLowerCase() === name.toLowerCase());
    if (known) {
      return known;
    }
    const wanted = { name, timeZone: timeZone ?? this.#usualSite.timeZone, blurEvidence: false };
    const site = this.#options.preview ? { ...wanted, id: '' } : await addSite(this.#sql, wanted);
    this.#sites.push(site);
    notes.push(`${name} is a new site, in the time zone ${site.timeZone}.`);
    return site;
  }
}

/** Adds the cameras of a list, or brings them up to date. A row with an error stops no other. */
export async function importCameras(
  database: Database,
  secrets: SecretBox,
  bytes: Buffer,
  options: ImportOptions,
): Promise<ImportedRow[]> {
  const locateInTurn = locator();
  const prepared = await pLimit(ONVIF_AT_ONCE).map(await readList(bytes), async (row) => {
    try {
      const entry = entryOf(row, options.make);
      return { row, ready: { ...entry, located: await locateInTurn(entry.source) } };
    } catch (error) {
      return { row, error };
    }
  });
  return changingCameras(database, async (sql) => {
    const importer = new Importer(
      sql,
      secrets,
      options,
      [...(await listSites(sql))],
      await registeredCameras(sql),
    );
    const results: ImportedRow[] = [];
    for (const { row, ready, error } of prepared) {
      const taken = ready ? importer.take(row.number, ready) : Promise.reject(error);
      results.push(await taken.catch((cause) => refused(row, cause)));
    }
    return results;
  });
}
