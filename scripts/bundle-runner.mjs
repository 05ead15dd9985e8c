// The runner stands in front of every job, so its start counts. Both bundles take Node's own modules with `require`,
// which loads only what is used, where `import` loads all that a module exports.
import { readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const runner = {
  entryPoints: ["lib/cli/one-file.ts"],
  bundle: true,
  format: "iife",
  platform: "node",
  target: "node20",
  logLevel: "warning",
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
};

const REQUIRE = 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';

/** Zod's other languages would be a quarter of the file. @type {import("esbuild").Plugin} */
const zodInEnglish = {
  name: "zod-in-english",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/** The file that the server hands out. */
export async function bundleOneFile() {
  const banner = { js: `#!/usr/bin/env node\n${REQUIRE}` };
  await build({ ...runner, outfile: "dist/resumegate.mjs", banner, plugins: [zodInEnglish] });
}

/** What bin/resumegate.js runs for `run`: a function of `require`, with its compiled code beside it. */
export async function bundleRun() {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  await build({
    ...runner,
    outfile: "dist/run.js",
    banner: { js: "(function (require) {" },
    footer: { js: "})" },
    external: Object.keys(dependencies).filter((name) => !["commander", "unbash"].includes(name)),
    supported: { "dynamic-import": false },
  });
  // V8 takes a cache only under the flags that it was written with, so the flag is put back first.
  setFlagsFromString("--no-lazy");
  const script = new Script(readFileSync("dist/run.js", "utf8"), { filename: "dist/run.js" });
  setFlagsFromString("--lazy");
  writeFileSync("dist/run.cache", script.createCachedData());
}
