import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Most tests wait on other processes, so two files can run at once even on two cores.
    maxWorkers: 2,
    // Generous limits: they only catch a hang. Speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
    projects: [
      { extends: true, test: { name: "unit", include: ["{lib,components}/**/*.test.ts"] } },
      { extends: true, test: { name: "integration", include: ["e2e/integration/**/*.test.ts"] } },
      // What depends on the database. CI runs it once more, on the PostgreSQL that TEST_DATABASE_URL names.
      { extends: true, test: { name: "database", include: ["e2e/database/**/*.test.ts"] } },
    ],
  },
});
