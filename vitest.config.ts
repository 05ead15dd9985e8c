import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { SHORT_LIVED, lightenEnvironment } from "./e2e/support/short-lived.mjs";

lightenEnvironment();

/** Vitest starts with the largest files. These are small and take long, so they would keep the run waiting at its end. */
const LONG =
  /\/(safety|crash|plan-crash|demo|drills|health|kills|outage|outbox-crash|servers|exactly-once|fold|large-files|watch-line)\.test\.ts$/;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files);
    const rank = ({ project, moduleId }: TestSpecification) =>
      2 * sorted.findIndex((first) => first.project === project) + (LONG.test(moduleId) ? 0 : 1);
    return sorted.toSorted((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Most tests wait on other processes, so it takes five files at once to fill two cores.
    maxWorkers: 5,
    sequence: { sequencer: LongFirst },
    isolate: false,
    setupFiles: "e2e/support/fresh-modules.ts",
    // What a server logs is shown only for a test that fails.
    silent: "passed-only",
    // Generous limits: they only catch a hang. Speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
    projects: [
      { extends: true, test: { name: "unit", include: ["{lib,components}/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "integration",
          include: ["e2e/integration/**/*.test.ts"],
          globalSetup: "e2e/support/start-shared-server.ts",
          execArgv: SHORT_LIVED,
        },
      },
      // What depends on the database. CI runs it once more, on the PostgreSQL that TEST_DATABASE_URL names.
      {
        extends: true,
        test: {
          name: "database",
          include: ["e2e/database/**/*.test.ts"],
          globalSetup: ["e2e/support/template-database.ts", "e2e/support/start-shared-server.ts"],
          execArgv: SHORT_LIVED,
        },
      },
    ],
  },
});
