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

/** These wait for what they expect, however late, and so can run two at a time. */
const PATIENT = ['test/{api,camera-faults,evidence,start}.test.ts'];
/** These play nothing in real time. */
const OFFLINE = ['test/{accuracy,files,hard-cases,training}.test.ts'];
const inPairs = { ...wholeProduct, fileParallelism: true, maxWorkers: 2 };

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
          exclude: [...PATIENT, ...OFFLINE],
          ...wholeProduct,
          sequence: { groupOrder: 1 },
        },
      },
      { test: { name: 'patient', include: PATIENT, ...inPairs, sequence: { groupOrder: 2 } } },
      {
        test: {
          name: 'offline',
          include: OFFLINE,
          ...inPairs,
          testTimeout: 400 * SECOND,
          hookTimeout: 400 * SECOND,
          sequence: { groupOrder: 3 },
        },
      },
      {
        test: {
          name: 'bench',
          include: ['test/bench/*.ts'],
          ...wholeProduct,
          sequence: { groupOrder: 4 },
        },
      },
      {
        test: {
          name: 'studies',
          include: ['test/studies/*.ts'],
          ...wholeProduct,
          testTimeout: 3600 * SECOND,
          disableConsoleIntercept: true,
          sequence: { groupOrder: 5 },
        },
      },
    ],
  },
});
