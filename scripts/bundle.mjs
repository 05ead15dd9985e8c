import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleOneFile, bundleRun, zodInEnglish } from "./bundle-runner.mjs";

/** @type {import("esbuild").BuildOptions} */
const forNode = { bundle: true, format: "esm", platform: "node", target: "node20", logLevel: "warning" };

/** The licence of each package that these files belong to. @param {string[]} files @returns {string} */
function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return [...folders]
    .sort()
    .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
    .filter((file) => /\/(licen[cs]e|notice)[^/]*$/i.test(file))
    .map((file) => `== ${file}\n\n${readFileSync(file, "utf8")}`)
    .join("\n");
}

rmSync("dist", { recursive: true, force: true });

const [{ metafile }] = await Promise.all([
  build({
    ...forNode,
    entryPoints: { cli: "lib/entry/cli/main.ts" },
    outdir: "dist",
    // Each command is a chunk of its own, so a host's command never loads the server.
    splitting: true,
    // Packages go in too, because finding and reading their thousand files would double the time of a start.
    // These two look for files of their own.
    external: ["next", "better-sqlite3"],
    // Those that are CommonJS ask for Node's modules by `require`.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
    plugins: [zodInEnglish],
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
  }),
  build({ ...forNode, entryPoints: ["lib/runner/client/index.ts"], outfile: "dist/client.js" }),
  bundleOneFile(),
  bundleRun(),
]);

copyFileSync("lib/runner/client/api.d.ts", "dist/client.d.ts");
copyFileSync("lib/runner/client/resumegate.py", "dist/resumegate.py");
writeFileSync("dist/LICENSES.txt", licencesOf(Object.keys(metafile.inputs)));
// For the test of what a server loads. It is left out of the package.
const sources = Object.entries(metafile.outputs).map(([chunk, { inputs }]) => [chunk, Object.keys(inputs)]);
writeFileSync("dist/sources.json", JSON.stringify(Object.fromEntries(sources)));
