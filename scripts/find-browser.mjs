// The browser tests use `chromium` from PATH where there is one, and otherwise Playwright's own download.
import { execFileSync, spawnSync } from "node:child_process";

if (spawnSync("chromium", ["--version"]).status !== 0) {
  execFileSync(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "chromium"], { stdio: "inherit" });
}
