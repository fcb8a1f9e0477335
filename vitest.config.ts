import { defineConfig } from 'vitest/config';

const SECOND = 1000;

/** Tests that start the product run one at a time, because cameras play in real time. */
const wholeProduct = {
  fileParallelism: false,
  maxConcurrency: 20,
  testTimeout: 180 * SECOND,
  hookTimeout: 120 * SECOND,
  expect: { poll: { timeout: 60 * SECOND, interval: 200 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{apps,packages}/*/src/**/*.test.ts'],
          setupFiles: ['test/harness/seed.ts'],
          testTimeout: 60 * SECOND,
          hookTimeout: 60 * SECOND,
        },
      },
      {
        test: {
          name: 'product',
          include: ['test/*.test.ts'],
          ...wholeProduct,
          sequence: { groupOrder: 1 },
        },
      },
      {
        test: {
          name: 'bench',
          include: ['test/bench/*.ts'],
          ...wholeProduct,
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          name: 'studies',
          include: ['test/studies/*.ts'],
          ...wholeProduct,
          testTimeout: 3600 * SECOND,
          disableConsoleIntercept: true,
          sequence: { groupOrder: 3 },
        },
      },
    ],
  },
});
