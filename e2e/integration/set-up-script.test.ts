import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { shellHost } from "../support/shell-host";

test("after an upgrade of Node, a built checkout rebuilds its addon and its bundles, once", async () => {
  const { home, write, run } = shellHost();
  for (const folder of [
    "bin",
    "scripts",
    "dist",
    "lib/platform/database/generated/postgresql",
    "node_modules/better-sqlite3",
  ])
    mkdirSync(path.join(home, folder), { recursive: true });
  cpSync(path.join(import.meta.dirname, "../../scripts/set-up.mjs"), path.join(home, "scripts/set-up.mjs"));
  for (const output of [
    "node_modules/.package-lock.json",
    "lib/platform/database/generated/postgresql/client.ts",
    "dist/cli.js",
  ])
    write(output, "");

  // Stand-ins that note what was run. As in npm, only the first install and a rebuild compile the addon.
  write("bin/npm", `#!/bin/sh\necho $1 >> ran\nif [ $1 = rebuild ] || [ ! -e built ]; then printf $NODE > built; fi\n`);
  write("scripts/generate-clients.mjs", "");
  write("scripts/bundle.mjs", `(await import("node:fs")).appendFileSync("ran", "bundle\\n");`);
  write(
    "node_modules/better-sqlite3/index.js",
    `require("assert").equal(require("fs").readFileSync("built", "utf8"), process.version); module.exports = Object;`,
  );
  const asVersion = write("version.cjs", `Object.defineProperty(process, "version", { value: process.env.NODE });`);

  async function stepsUnder(NODE: string) {
    write("ran", "");
    const env = { NODE, NODE_OPTIONS: `--require ${asVersion}`, PATH: `${home}/bin` };
    expect(await run([process.execPath, "scripts/set-up.mjs", "bundle"], env)).toMatchObject({ code: 0 });
    return readFileSync(path.join(home, "ran"), "utf8").split("\n").filter(Boolean);
  }

  expect(await stepsUnder("v20.19.0")).toEqual(["install", "bundle"]);
  expect(await stepsUnder("v20.19.0")).toEqual([]);
  expect(await stepsUnder("v22.12.0")).toEqual(["rebuild", "bundle"]);
  expect(await stepsUnder("v22.12.0")).toEqual([]);
  rmSync(path.join(home, "built"));
  expect(await stepsUnder("v22.12.0")).toEqual(["rebuild"]);
});

test("the built pages hold no symbolic link, which `npm pack` would drop", () => {
  const built = path.join(import.meta.dirname, "../../.next");
  const links = readdirSync(built, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map(({ parentPath, name }) => path.relative(built, path.join(parentPath, name)))
    .filter((link) => !link.startsWith("dev/"));
  expect(links, "Name each of these packages under transpilePackages in next.config.js.").toEqual([]);
});
