import { execFile, spawn } from "node:child_process";
import {
  closeSync,
  copyFileSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Statement } from "@/lib/base/statement";
import { MOST_FINDINGS } from "@/lib/protocol/hermes/sync-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { isNamedProfile } from "./find-profiles";
import { jobsFile } from "./read-jobs";
import { scratchFolder, safeText } from "./values";

const DOCTOR_MS = 20_000;
const MOST_SAID_BYTES = 4096;

export interface Hermes {
  command: string;
  env: Environment;
}

/** Hermes hands its environment on to a model's tools, so our token stays out of it. */
function environment({ env }: Hermes, home: string): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !name.startsWith("RESUMEGATE_"));
  return { ...Object.fromEntries(kept), HERMES_HOME: home, NO_COLOR: "1" } as unknown as NodeJS.ProcessEnv;
}

/** A job's line begins with its ID, and its findings follow as a list. */
function readFindings(report: string): Map<string, string[]> {
  const findings = new Map<string, string[]>();
  let jobId = "";
  for (const line of stripVTControlCharacters(report).split(/\r?\n/)) {
    const finding = safeText(/^\s+- (.+)/.exec(line)?.[1], 500);
    if (!finding) jobId = /^ {2}(\S+)/.exec(line)?.[1] ?? jobId;
    else findings.set(jobId, [...(findings.get(jobId) ?? []), finding].slice(0, MOST_FINDINGS));
  }
  return findings;
}

/**
 * Findings by job ID, or null where this Hermes has no doctor. Any of its commands may write logs into its home, so
 * the doctor gets a scratch one, with a copy of the jobs and a link to the scripts.
 */
export async function askDoctor(hermes: Hermes, home: string): Promise<Map<string, string[]> | null> {
  const scratch = scratchFolder();
  try {
    mkdirSync(join(scratch, "cron"));
    copyFileSync(jobsFile(home), jobsFile(scratch));
    if (existsSync(join(home, "scripts"))) symlinkSync(join(home, "scripts"), join(scratch, "scripts"));
    const options = { env: environment(hermes, scratch), timeout: DOCTOR_MS, killSignal: "SIGKILL" as const };
    return await new Promise((resolve) => {
      execFile(hermes.command, ["cron", "doctor"], options, (error, report) => {
        const findings = readFindings(report);
        resolve(findings.size > 0 || (!error && /no issues/i.test(report)) ? findings : null);
      }).stdin?.end();
    });
  } catch {
    return null;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export type CallEnd = { started: false; cause: Statement } | { started: true; how: string; said: string };

function lastWords(descriptor: number): string {
  const buffer = Buffer.alloc(MOST_SAID_BYTES);
  const from = Math.max(0, fstatSync(descriptor).size - buffer.length);
  const text = buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, buffer.length, from));
  return (safeText(stripVTControlCharacters(text), MOST_SAID_BYTES) ?? "").replace(/\s+/g, " ").trim().slice(-500);
}

/** It may do the whole job in the foreground. So it has no time limit, and neither our signals nor our end reach it. */
export function callRun(hermes: Hermes, home: string, jobId: string): Promise<CallEnd> {
  const scratch = scratchFolder();
  // A file, because a pipe would break when this process ends.
  const output = openSync(join(scratch, "output"), "a+");
  rmSync(scratch, { recursive: true });
  // Given only its main home, Hermes would go to whichever profile was last made the active one.
  const profile = !isNamedProfile(home) && existsSync(join(home, "active_profile")) ? ["-p", "default"] : [];
  return new Promise<CallEnd>((resolve) => {
    spawn(hermes.command, [...profile, "cron", "run", jobId], {
      env: environment(hermes, home),
      detached: true,
      stdio: ["ignore", output, output],
    })
      .on("error", (error) =>
        resolve({ started: false, cause: sourceSays("hermesNotStarted", { cause: causeOf(error) }) }),
      )
      .on("exit", (code, signal) => resolve({ started: true, how: signal ?? `exit ${code}`, said: lastWords(output) }))
      .unref();
  }).finally(() => closeSync(output));
}
