import { defineConfig } from 'vitest/config';

// Most tests wait for a disk or a child process, so more files run at once than a small machine has cores.
const maxWorkers = 3;
const timeouts = { testTimeout: 60_000, hookTimeout: 60_000 };

// A `*.stores.test.ts` file runs once on each database; a `*.postgres.test.ts` file needs PostgreSQL, and a
// `*.full.test.ts` file another program, such as a broker or a browser.
export default defineConfig({
  test: {
    maxWorkers,
    projects: [
      {
        test: {
          ...timeouts,
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: ['test/**/*.postgres.test.ts', 'test/**/*.package.test.ts', 'test/**/*.full.test.ts'],
          env: { TEST_STORE: 'sqlite' },
        },
      },
      {
        test: {
          ...timeouts,
          name: 'postgres',
          include: ['test/**/*.stores.test.ts', 'test/**/*.postgres.test.ts'],
          env: { TEST_STORE: 'postgres' },
          globalSetup: ['test/support/postgres-setup.ts'],
        },
      },
      {
        test: {
          ...timeouts,
          name: 'full',
          include: ['test/**/*.full.test.ts'],
          env: { TEST_STORE: 'sqlite' },
        },
      },
      // After the others, which it would starve of processor time.
      { test: { name: 'package', include: ['test/**/*.package.test.ts'], sequence: { groupOrder: 1 } } },
    ],
  },
});
