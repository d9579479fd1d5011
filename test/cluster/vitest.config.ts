import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** The files share one season. Each leaves it open and healthy, but for the one that deletes it. */
class DeletionLast extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => ['road', 'deletion'].findIndex((name) => moduleId.endsWith(`/${name}.test.ts`));
    const place = (file) => [1, 0, 2][rank(file) + 1];
    return files.toSorted((a, b) => place(a) - place(b) || a.moduleId.localeCompare(b.moduleId));
  }
}

export default defineConfig({
  test: {
    include: ['test/cluster/*.test.ts'],
    globalSetup: 'test/cluster/support/install.ts',
    setupFiles: 'test/cluster/support/localhost.ts',
    fileParallelism: false,
    sequence: { sequencer: DeletionLast },
    reporters: 'verbose',
    bail: 1,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
