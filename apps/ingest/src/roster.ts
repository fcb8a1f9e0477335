import {
  camerasToWatch,
  type Database,
  lessonsNamed,
  reportHealth,
  saveView,
  takeLease,
} from '@banksman/db';
import { uniformsNamedIn } from '@banksman/domain';
import { Camera, type Surroundings } from './camera.ts';

/** Keeps one `Camera` running for each camera in the database, by its rules, and reports how they fare. */
export class Roster {
  readonly #sql: Database;
  readonly #surroundings: Surroundings;
  readonly #cameras = new Map<string, Camera>();
  #stale = true;

  constructor(sql: Database, surroundings: Surroundings) {
    this.#sql = sql;
    this.#surroundings = surroundings;
  }

  readonly invalidate = (): void => {
    this.#stale = true;
  };

  async update(): Promise<void> {
    if (this.#stale) {
      this.#stale = false;
      await this.#reconcile().catch((error) => {
        this.invalidate();
        throw error;
      });
    }
    const reports = [...this.#cameras].map(([id, camera]) => ({
      id,
      viewNumber: camera.eyes.viewNumber,
      ...camera.takeHealth(),
    }));
    await reportHealth(this.#sql, reports);
    for (const [id, { eyes }] of this.#cameras) {
      const view = eyes.takeView();
      if (view) {
        await saveView(this.#sql, id, eyes.viewNumber, view);
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#cameras.values()].map((camera) => camera.close()));
  }

  async #reconcile(): Promise<void> {
    const wanted = await camerasToWatch(this.#sql);
    const rows = new Map(wanted.map((row) => [row.id, row]));
    const outdated = [...this.#cameras].filter(([id, camera]) => {
      const row = rows.get(id);
      return !row || !camera.connectsTo(row);
    });
    await Promise.all(
      outdated.map(([id, camera]) => {
        this.#cameras.delete(id);
        return camera.close();
      }),
    );
    const inRules = uniformsNamedIn(wanted.flatMap(({ zones }) => zones));
    const taught = [...(await lessonsNamed(this.#sql, inRules))];
    for (const row of wanted) {
      const named = uniformsNamedIn(row.zones);
      const lessons = new Map(taught.filter(([name]) => named.includes(name)));
      const running = this.#cameras.get(row.id);
      if (running) {
        running.follow(row, lessons);
      } else {
        const lease = await takeLease(this.#sql, row.id);
        this.#cameras.set(row.id, new Camera(row, lessons, lease, this.#surroundings));
      }
    }
  }
}
