// Shows that both safety tests can fail. It puts each old fault back into a copy of the source, and runs them there.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

interface Fault {
  /** Its text has to be in the file exactly once. */
  edits: { file: string; text: string; with: string }[];
  /** The jobs that it can strike, for the real test. Without them it is a wrong rule for graphs, which are only simulated. */
  shapes?: string;
}

const CHOICE = "lib/runner/invocations/choose-invocation.ts";

const wrongRule = (file: string, text: string, wrong: string): Fault => ({
  edits: [{ file: `lib/rules/decision/${file}.ts`, text, with: wrong }],
});

const FAULTS: Record<string, Fault> = {
  // A period that has not run is resumed with the arguments of the job's latest start.
  "latest-arguments": {
    edits: [
      { file: CHOICE, text: "...runs, ...journals]", with: "]" },
      { file: CHOICE, text: "if (isWrapped && !isSameWork)", with: "if (false)" },
    ],
    shapes: "files,argument",
  },
  // What a run wrote no longer counts once a resume has replaced it.
  "forgotten-write": {
    edits: [
      {
        file: "lib/rules/decision/earlier-writes.ts",
        text: "return renamed(writes, stages, facts.job.stages);",
        with: "return [];",
      },
    ],
    shapes: "staged",
  },
  // A start within the grace before the next slot takes that slot.
  "late-start": {
    edits: [
      {
        file: "lib/rules/schedule/start-period.ts",
        text: "const EARLY_SECONDS = 5;",
        with: "const EARLY_SECONDS = 300;",
      },
    ],
    shapes: "argument,variable,today",
  },
  // A done write is taken to rest on all that is listed before it.
  "list-order": wrongRule(
    "checklist",
    "withUpstream(stages, doneStages)",
    "names(stages.slice(0, stages.findLastIndex(({ name }) => doneStages.includes(name)) + 1))",
  ),
  // A sibling that was running when the run ended is taken to have written nothing.
  "running-sibling": wrongRule("read-progress", 'state !== "skipped" :', 'state === "failed" :'),
  // A branch of which nothing is said is taken to have written nothing.
  "unsaid-branch": wrongRule("read-progress", "!behind.includes(name) || ready.includes(name)", "stops.includes(name)"),
  // A run is believed in what it says that it reused.
  "unproven-reuse": wrongRule("read-progress", "earlier ? earlier.get(name)", "false ? earlier.get(name)"),
  // The gate opens for an offer that would run a done write again.
  "wide-offer": wrongRule("starts", "without(widened, most).length === 0", "true"),
};

const ROOT = path.resolve(import.meta.dirname, "../..");
const COPIED = [
  "bin",
  "e2e",
  "examples",
  "lib",
  "prisma",
  "scripts",
  "package.json",
  "tsconfig.json",
  "vitest.config.ts",
];
const COUNTS = /^\| (\d+ kills and faults|work done twice|green with|starts dropped).*/gm;

const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interruption.abort());

async function node(cwd: string, args: string[], env = {}): Promise<string> {
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, NO_COLOR: "1", ...env } });
  const end = () => child.kill();
  interruption.signal.addEventListener("abort", end);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await once(child, "close");
  interruption.signal.removeEventListener("abort", end);
  interruption.signal.throwIfAborted();
  return output;
}

function copyWith({ edits }: Fault, copy: string): void {
  for (const name of COPIED) cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
  symlinkSync(path.join(ROOT, "node_modules"), path.join(copy, "node_modules"));
  for (const edit of edits) {
    const parts = readFileSync(path.join(copy, edit.file), "utf8").split(edit.text);
    if (parts.length !== 2) throw new Error(`${edit.file} has changed: it does not hold "${edit.text}" exactly once.`);
    writeFileSync(path.join(copy, edit.file), parts.join(edit.with));
  }
}

/** A test that broke down, or found nothing, has not caught the fault. */
function report(title: string, output: string): void {
  const counts = output.match(COUNTS) ?? [];
  const isCaught = counts.slice(1).some((row) => !row.endsWith("| 0 |"));
  console.log(`${title}: ${isCaught ? "caught" : "NOT CAUGHT"}\n${counts.join("\n") || output}\n`);
  if (!isCaught) process.exitCode = 1;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FAULTS);
for (const name of names) {
  const fault = FAULTS[name];
  if (!fault) throw new Error(`There is no fault "${name}". The faults are: ${Object.keys(FAULTS).join(", ")}.`);
  const copy = mkdtempSync(path.join(tmpdir(), "resumegate-put-back-"));
  try {
    copyWith(fault, copy);
    const test = fault.shapes ? "^no work" : "random graphs";
    const simulation = ["node_modules/vitest/vitest.mjs", "run", "exactly-once", "--testNamePattern", test];
    report(`${name}, simulated`, await node(copy, simulation, { HISTORIES: "2000" }));
    if (!fault.shapes) continue;
    console.error(await node(copy, ["scripts/bundle.mjs"]));
    const real = ["--import", "tsx", "e2e/safety/main.ts", "--shapes", fault.shapes, "--jobs", "12", "--days", "3"];
    report(`${name}, with real processes`, await node(copy, real));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
