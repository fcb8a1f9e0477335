import { readFileSync } from 'node:fs';
import { MAX_MARKED } from '@banksman/domain';
import { expect, onTestFinished, test } from 'vitest';
import { hasData } from '../harness/data.ts';
import { Product } from '../harness/product.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { labelledPeople } from '../harness/workwear.ts';

const folder = scratchFolder();

test.skipIf(!hasData)('milliseconds of each step of teaching, over the API', async () => {
  const product = await Product.start(folder);
  onTestFinished(() => product.stop());
  const times = { upload: [], list: [], mark: [] };
  async function timed(step, path, options) {
    const start = performance.now();
    const answer = await (await product.fetch(`/api/v1${path}`, options)).json();
    times[step]?.push(performance.now() - start);
    return answer;
  }
  const { id } = await timed('start', '/uniforms', { method: 'POST', body: { name: 'Any' } });
  const photos = [...new Set(labelledPeople().map(({ photo }) => photo))];
  while (times.mark.length < MAX_MARKED) {
    await timed('upload', '/crops', { method: 'POST', body: readFileSync(photos.pop()) });
    const { items } = await timed('list', `/uniforms/${id}/crops`);
    for (const crop of items.slice(0, MAX_MARKED - times.mark.length)) {
      const body = { mark: times.mark.length % 2 ? 'ours' : 'not_ours' };
      await timed('mark', `/uniforms/${id}/marks/${crop.id}`, { method: 'PUT', body });
    }
  }
  const median = (some) => Math.round(some.toSorted((a, b) => a - b)[some.length >> 1]);
  console.log({
    upload: median(times.upload),
    list: median(times.list),
    twentiethMark: median(times.mark.slice(15, 25)),
    lastMark: median(times.mark.slice(-10)),
  });
  expect((await product.get('/uniforms')).items).toMatchObject([{ ready: true }]);
});
