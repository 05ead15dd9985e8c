// Brings a checkout as far as the named step (default: pages), skipping each step whose inputs are unchanged.
// It runs before anything is installed, so it uses only Node itself.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(join(dirname(fileURLToPath(import.meta.url)), ".."));

const STAMPS = "node_modules/.cache/resumegate";
const LOCK = "package-lock.json";
const node = process.execPath;

/** SQLite's addon is compiled for one major version of Node, and `npm install` leaves it as it is after an upgrade. */
const sqliteLoads = () => spawnSync(node, ["-e", 'new (require("better-sqlite3"))(":memory:")']).status === 0;

/**
 * A step is done if `isDone` says so, or if its output was made from today's inputs, and for today's `madeFor`.
 * @type {{name: string, says: string, inputs: string[], madeFor?: string, output?: string, isDone?: () => boolean, command: string[]}[]}
 */
const STEPS = [
  {
    name: "install",
    says: "Installing packages (a few minutes, if SQLite has to be compiled)",
    inputs: [LOCK],
    madeFor: `${process.platform} ${process.arch}`,
    output: "node_modules/.package-lock.json",
    // `npm pack --dry-run` would hand its flag down to this install.
    command: ["npm", "install", "--no-save", "--include=dev", "--no-audit", "--no-fund", "--dry-run=false"],
  },
  {
    name: "generate",
    says: "Generating the database clients",
    inputs: [LOCK, "prisma/models", "scripts/generate-clients.mjs"],
    output: "lib/platform/database/generated/postgresql/client.ts",
    command: [node, "scripts/generate-clients.mjs"],
  },
  {
    name: "sqlite",
    says: `Building SQLite for Node ${process.version} (a few minutes, if it has to be compiled)`,
    inputs: [],
    isDone: sqliteLoads,
    command: ["npm", "rebuild", "better-sqlite3", "--dry-run=false"],
  },
  {
    name: "bundle",
    says: "Bundling the server and the command line",
    inputs: [LOCK, "examples", "lib", "package.json", "scripts/bundle.mjs", "scripts/bundle-runner.mjs"],
    // The runner's compiled code is cached for one version of Node.
    madeFor: process.version,
    output: "dist/cli.js",
    command: [node, "scripts/bundle.mjs"],
  },
  {
    name: "pages",
    says: "Building the pages",
    inputs: [LOCK, "app", "components", "instrumentation-client.ts", "lib", "next.config.js", "postcss.config.mjs"],
    output: ".next/BUILD_ID",
    command: ["npm", "exec", "--no", "--", "next", "build"],
  },
  {
    name: "browser",
    says: "Finding a browser for the tests",
    inputs: [LOCK],
    command: [node, "scripts/find-browser.mjs"],
  },
];

/** @param {string} path @returns {string[]} */
function filesIn(path) {
  if (!existsSync(path) || /\.test\.ts$|[\\/]testing$/.test(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** @param {string[]} inputs @returns {string} */
function fingerprint(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

const goal = process.argv[2] ?? "pages";
const steps = STEPS.slice(0, STEPS.findIndex((step) => step.name === goal) + 1);
if (steps.length === 0) {
  console.error(`There is no step "${goal}". The steps are: ${STEPS.map((step) => step.name).join(", ")}.`);
  process.exit(2);
}

for (const { name, says, inputs, madeFor = "", output, isDone, command } of steps) {
  if (isDone?.()) continue;
  const stamp = join(STAMPS, name);
  const wanted = fingerprint(inputs) + madeFor;
  if (output && existsSync(output) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) continue;

  console.error(`${says}…`);
  rmSync(stamp, { force: true });
  const [program = "", ...args] = command;
  // Standard output stays clean, because `npm pack` prints the file's name there.
  const { status } = spawnSync(program, args, {
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32" && program === "npm",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
  if (status !== 0) {
    console.error(`The step "${name}" failed. Fix the error above, and run the command again.`);
    process.exit(1);
  }
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, wanted);
}
