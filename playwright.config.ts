import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { lightenEnvironment } from "./e2e/support/short-lived.mjs";

// The headless shell takes a third less work than the whole browser. With neither on PATH, Playwright uses its own download.
const chromium = ["chromium-headless-shell", "chromium"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find((file) => existsSync(file));

// Playwright forces colour on its workers, and every Node that they start would warn of the conflict.
delete process.env.NO_COLOR;
lightenEnvironment();

const LONGEST = "{accessibility,typing,wall,ways-out,worked-example}.spec.ts";

export default defineConfig({
  testDir: "e2e",
  // The longest files go first, so that no core is idle at the end.
  projects: [{ testMatch: LONGEST }, { testMatch: "*.spec.ts", testIgnore: LONGEST }],
  // More than there are cores, because a test often waits: a page takes no answer for a moment, and spaces its refreshes.
  workers: Math.min(availableParallelism() + 2, 8),
  // A frozen page fails a whole run. A test that needs its second try is listed as flaky.
  retries: 1,
  forbidOnly: !!process.env.CI,
  reporter: "list",
  // Generous limits: they only catch a hang.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    locale: "en-US",
    timezoneId: "Europe/Berlin",
    viewport: { width: 1280, height: 720 },
    // With no graphics card, a spinner keeps a core busy.
    reducedMotion: "reduce",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-gpu",
        "--disable-quic",
        // A page lives for seconds, which is too short for V8 to win back what optimising costs.
        "--js-flags=--no-maglev --no-opt --min-semi-space-size=32 --single-threaded-gc --no-flush-bytecode",
      ],
    },
  },
});
