// The browser tests use Chromium from PATH where there is one, and otherwise Playwright's own download.
import { execFileSync, spawnSync } from "node:child_process";

if (["chromium-headless-shell", "chromium"].every((name) => spawnSync(name, ["--version"]).status !== 0)) {
  execFileSync(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "chromium"], { stdio: "inherit" });
}
