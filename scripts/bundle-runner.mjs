// The runner stands in front of every job, so its start counts. Both bundles take Node's own modules with `require`,
// which loads only what is used, where `import` loads all that a module exports.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const runner = {
  bundle: true,
  format: "iife",
  platform: "node",
  target: "node20",
  logLevel: "warning",
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  supported: { "dynamic-import": false },
};

/** Most starts need none of these, and they are most of the code. */
const LARGE_PACKAGES = ["zod", "yaml", "unbash", "temporal-polyfill"];

const LOADER = `#!/usr/bin/env node
// Each comment line below this code is one part of the program. Node parses only the parts that a start asks for.
import { createRequire } from "node:module";
const requireOutside = createRequire(import.meta.url);
const lines = requireOutside("node:fs").readFileSync(new URL(import.meta.url), "latin1").split("\\n");
const modules = new Map();
function require(name) {
  const mark = "//part " + name + " ";
  const line = lines.find((each) => each.startsWith(mark));
  if (!line) return requireOutside(name);
  if (!modules.has(name)) {
    modules.set(name, {});
    const source = JSON.parse(line.slice(mark.length));
    requireOutside("node:vm").compileFunction(source, ["module", "require"], { filename: name })(modules.get(name), require);
  }
  return modules.get(name).exports;
}
require(process.argv[2] === "run" ? "resumegate-run" : "resumegate");
`;

/** Zod's other languages would be a quarter of the file. @type {import("esbuild").Plugin} */
export const zodInEnglish = {
  name: "zod-in-english",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/** A package as one CommonJS module. @param {string} name @returns {import("esbuild").BuildOptions} */
const wholePackage = (name) => ({
  stdin: { contents: `export * from "${name}";`, resolveDir: "." },
  format: "cjs",
  minifyIdentifiers: true,
  plugins: [zodInEnglish],
});

/** @param {string} name @param {import("esbuild").BuildOptions} options @returns {Promise<string>} */
async function partLine(name, options) {
  const { outputFiles } = await build({ ...runner, ...options, write: false });
  const text = JSON.stringify(outputFiles[0]?.text);
  const ascii = text.replace(/[^ -~]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `//part ${name} ${ascii}\n`;
}

/** The file that the server hands out. */
export async function bundleOneFile() {
  const parts = await Promise.all([
    partLine("resumegate-run", { entryPoints: ["lib/entry/cli/run-only.ts"], external: LARGE_PACKAGES }),
    partLine("resumegate", { entryPoints: ["lib/entry/cli/one-file.ts"], external: LARGE_PACKAGES }),
    ...LARGE_PACKAGES.map((name) => partLine(name, wholePackage(name))),
  ]);
  mkdirSync("dist", { recursive: true });
  writeFileSync("dist/resumegate.mjs", LOADER + parts.join(""), { mode: 0o755 });
}

/** @param {string} name @param {import("esbuild").BuildOptions} options @returns {Promise<void>} */
async function cachedPart(name, options) {
  const outfile = `dist/${name}.js`;
  await build({
    ...runner,
    ...options,
    outfile,
    banner: { js: "(function (module, require) {" },
    footer: { js: "})" },
  });
  // V8 takes a cache only under the flags that it was written with, so the flag is put back first.
  setFlagsFromString("--no-lazy");
  const script = new Script(readFileSync(outfile, "utf8"), { filename: outfile });
  setFlagsFromString("--lazy");
  writeFileSync(`dist/${name}.cache`, script.createCachedData());
}

/** What bin/resumegate.js loads for the commands that run a job. */
export async function bundleRun() {
  const apart = ["zod", "yaml", "temporal-polyfill"];
  const alias = Object.fromEntries(apart.map((name) => [name, `part/${name}`]));
  await Promise.all([
    cachedPart("run", { entryPoints: ["lib/entry/cli/run-only.ts"], alias, external: ["part/*"] }),
    ...apart.map((name) => cachedPart(name, wholePackage(name))),
  ]);
}
