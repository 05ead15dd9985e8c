import { defineConfig } from "vitest/config";
import { SHORT_LIVED } from "./e2e/support/short-lived.mjs";

// Node 20 reads that file at every start, and the tests reach nothing that it vouches for.
delete process.env.NODE_EXTRA_CA_CERTS;

const sharedWorkers = { isolate: false, setupFiles: "e2e/support/fresh-modules.ts", execArgv: SHORT_LIVED };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Most tests wait on other processes, so four files can run at once even on two cores.
    maxWorkers: 4,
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
          ...sharedWorkers,
        },
      },
      // What depends on the database. CI runs it once more, on the PostgreSQL that TEST_DATABASE_URL names.
      {
        extends: true,
        test: {
          name: "database",
          include: ["e2e/database/**/*.test.ts"],
          globalSetup: "e2e/support/template-database.ts",
          ...sharedWorkers,
        },
      },
    ],
  },
});
