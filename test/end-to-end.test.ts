import { join } from 'node:path';
import { MAIN_GATE, rightAnswer } from '@banksman/simulator';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ADMIN, createAdmin, openBrowser, submit } from './harness/browser.ts';
import { survivorsOf } from './harness/processes.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { startRedis } from './harness/servers.ts';
import { simulatedCamera } from './harness/simulated.ts';

const folder = scratchFolder();
const answer = rightAnswer(MAIN_GATE);
const NAME = 'Gate <b>1</b>';

describe.each(['Postgres', 'Redis'])(
  'from camera to dashboard, with the queue on %s',
  (backend) => {
    let redis, product, source, browser, page, listener, camera;

    beforeAll(async () => {
      redis = backend === 'Redis' ? await startRedis(folder) : undefined;
      product = await Product.start(join(folder, backend), {
        env: { REDIS_URL: redis?.url ?? '' },
      });
      source = await simulatedCamera(MAIN_GATE, folder);
      listener = await product.listen();
      browser = await openBrowser();
      page = browser.page;
    });

    afterAll(async () => {
      await Promise.all([browser?.close(), product?.stop(), source?.close()]);
      await redis?.close();
    });

    test('the printed link creates the first admin', async () => {
      await createAdmin(page, product.link);
      await page.getByText('No cameras yet').waitFor();
      expect(page.url()).toBe(`${product.origin}/`);
    });

    test('a camera added on the page shows live pictures with boxes', async () => {
      await page.getByRole('button', { name: 'Add camera' }).click();
      await submit(page, { Name: NAME, 'RTSP URL': source.url });
      await page
        .getByRole('region', { name: NAME })
        .locator('[data-verdict=worn]')
        .first()
        .waitFor();
      expect(await page.locator('canvas').evaluate((canvas) => canvas.width)).toBe(800);
      [camera] = (await product.get('/cameras')).items;
      expect(camera).toMatchObject({ name: NAME, status: 'online', width: 960, height: 540 });
    });

    test('a violation appears without a reload, with its snapshot', async () => {
      await page.evaluate(() => Object.assign(window, { notReloaded: true }));
      await page.getByRole('button', { name: /No helmet.*Ongoing/ }).click();
      const snapshot = page.getByRole('img', { name: `No helmet at ${NAME}` });
      await expect.poll(() => snapshot.evaluate((image) => image.naturalWidth)).toBe(960);
      expect(await page.evaluate(() => window.notReloaded)).toBe(true);
      await page.keyboard.press('Escape');
    });

    test("the stored violations are the scene's right answer", async () => {
      await expect
        .poll(() => Date.now() / 1000 - source.plays[0])
        .toBeGreaterThan(MAIN_GATE.seconds - 1);
      expect(await product.metric('banksman_tracks_total', camera)).toBe(answer.tracks);
      await product.fetch(`/api/v1/cameras/${camera.id}`, { method: 'DELETE' });
      await expect
        .poll(async () => (await product.get('/violations?ongoing=true')).items)
        .toEqual([]);
      const stored = (await product.violationsOf(camera)).reverse();
      expect(stored.map(({ kind }) => kind)).toEqual(answer.violations.map(({ kind }) => kind));
      for (const [index, { start, end }] of answer.violations.entries()) {
        const inScene = (instant) => Date.parse(instant) / 1000 - source.plays[0];
        expect(Math.abs(inScene(stored[index].startedAt) - start)).toBeLessThan(3);
        expect(Math.abs(inScene(stored[index].endedAt) - end)).toBeLessThan(3);
      }
    });

    test('a socket.io client heard each one open and end', async () => {
      for (const stored of await product.violationsOf(camera)) {
        const heard = listener.violations.filter(({ id }) => id === stored.id);
        // The first snapshot gives way to the clearest, which has a box of its own.
        const opened = { ...stored, box: expect.any(Array), endedAt: null, revision: 1 };
        expect(heard).toEqual([opened, stored]);
      }
      expect(listener.violations).toHaveLength(2 * answer.violations.length);
    });

    test('the exposure behind them is stored', async () => {
      const [totals] = await product.query(
        (sql) => sql`SELECT
        (SELECT sum(seconds) FROM exposure WHERE verdict = 'missing') AS missing,
        (SELECT sum(seconds) FROM exposure WHERE verdict = 'worn') AS worn,
        (SELECT sum(seconds) FROM violation_minutes) AS violating,
        (SELECT sum(seconds) FROM coverage) AS covered`,
      );
      const trulyMissing = answer.violations.reduce((sum, { start, end }) => sum + end - start, 0);
      expect(totals.missing).toBeGreaterThan(0.75 * trulyMissing);
      expect(totals.missing).toBeLessThan(trulyMissing);
      expect(totals.violating).toBeCloseTo(totals.missing, 0);
      expect(totals.worn).toBeGreaterThan(2 * totals.missing);
      expect(totals.covered).toBeGreaterThan(0.7 * MAIN_GATE.seconds);
    });

    test('jobs went through this backend', async () => {
      const schemas = await product.query(
        (sql) => sql`SELECT FROM pg_namespace WHERE nspname = 'bullmq'`,
      );
      expect(schemas).toHaveLength(backend === 'Postgres' ? 1 : 0);
    });

    test('after signing out, only the right password shows the history', async () => {
      await page.getByRole('button', { name: 'Sign out' }).click();
      await submit(page, { Name: ADMIN.name, Password: 'not the password' });
      await page.getByText('The name or password is wrong.').waitFor();
      await submit(page, { Password: ADMIN.password });
      await page.getByRole('link', { name: 'Violations' }).click();
      await expect.poll(() => page.getByRole('listitem').count()).toBe(answer.violations.length);
      expect(browser.faults).toEqual([]);
    });

    test('Ctrl-C stops every child, and the page says that it is not live', async () => {
      const children = product.processes();
      expect(children.map(({ command }) => command).join()).toMatch(/postgres/);
      await product.stop('SIGINT');
      expect(product.child.exitCode).toBe(0);
      await expect.poll(() => survivorsOf(children), { timeout: 5000 }).toEqual([]);
      await page.getByText('this page is not live').waitFor();
    });
  },
);
