import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { bundleOneFile, bundleRun } from "./bundle-runner.mjs";

/** @type {import("esbuild").BuildOptions} */
const forNode = { bundle: true, format: "esm", platform: "node", target: "node20", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });

await Promise.all([
  build({
    ...forNode,
    entryPoints: { cli: "lib/entry/cli/main.ts" },
    outdir: "dist",
    // Each command is a chunk of its own, so a host's command never loads the server.
    splitting: true,
    packages: "external",
  }),
  build({ ...forNode, entryPoints: ["lib/runner/client/index.ts"], outfile: "dist/client.js" }),
  bundleOneFile(),
  bundleRun(),
]);

copyFileSync("lib/runner/client/api.d.ts", "dist/client.d.ts");
