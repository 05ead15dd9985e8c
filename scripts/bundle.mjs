import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const forNode = { bundle: true, format: "esm", platform: "node", target: "node20", logLevel: "warning" };

// The CommonJS packages in a module bundle ask for Node's own modules with `require`.
const REQUIRE =
  'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';

rmSync("dist", { recursive: true, force: true });

await Promise.all([
  build({
    ...forNode,
    entryPoints: { cli: "lib/cli/main.ts" },
    outdir: "dist",
    // Each command is a chunk of its own, so the runner never loads the server.
    splitting: true,
    packages: "external",
  }),
  build({ ...forNode, entryPoints: ["lib/client/index.ts"], outfile: "dist/client.js" }),
  build({
    ...forNode,
    entryPoints: ["lib/cli/one-file.ts"],
    outfile: "dist/resumegate.mjs",
    banner: { js: `#!/usr/bin/env node\n${REQUIRE}` },
    // Node reads all of this file at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
  }),
]);

copyFileSync("lib/client/api.d.ts", "dist/client.d.ts");
