import { join } from 'node:path';
import { MAIN_GATE, rightAnswer } from '@banksman/simulator';
import { expect, test } from 'vitest';
import { createAdmin, openBrowser } from '../harness/browser.ts';
import { Product } from '../harness/product.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { startRedis } from '../harness/servers.ts';
import { simulatedCamera } from '../harness/simulated.ts';

const folder = scratchFolder();
const WALKERS = 10;
const APART_SECONDS = 9;

const scene = {
  ...MAIN_GATE,
  seconds: APART_SECONDS * WALKERS + 3,
  walkers: Array.from({ length: WALKERS }, (_, index) => ({
    ...MAIN_GATE.walkers[1 + (index % 2)],
    enters: 3 + index * APART_SECONDS,
  })),
};

// The clock starts when the camera sends the first sliver of the person, before they can be judged.
test.each(['Postgres', 'Redis'])(
  'seconds from stepping into view to the alert on the page: %s',
  async (backend) => {
    const redis = backend === 'Redis' ? await startRedis(folder) : undefined;
    const product = await Product.start(join(folder, backend), {
      env: { REDIS_URL: redis?.url ?? '' },
    });
    const source = await simulatedCamera(scene, folder);
    const { page, close } = await openBrowser();
    try {
      await createAdmin(page, product.link);
      await product.addCamera('Gate', source.url);
      const delays = [];
      for (const [index, { start }] of rightAnswer(scene).violations.entries()) {
        await page.waitForFunction(
          (count) => document.querySelectorAll('.violations li').length > count,
          index,
          { polling: 20 },
        );
        delays.push(Date.now() / 1000 - source.plays[0] - start);
      }
      delays.sort((a, b) => a - b);
      const [least, median, most] = [0, WALKERS / 2, -1].map((index) =>
        delays.at(index).toFixed(2),
      );
      console.log(`${backend}: least ${least} s, median ${median} s, most ${most} s`);
      expect(delays[0]).toBeGreaterThan(0);
    } finally {
      await Promise.all([close(), product.stop(), source.close()]);
      await redis?.close();
    }
  },
);
