import { spawnSync } from "node:child_process";
import { constants, existsSync, statSync, accessSync } from "node:fs";
import path from "node:path";
import { jobKey } from "@/lib/base/fields";
import { hostId } from "@/lib/base/host-id";
import type { Actor } from "@/lib/protocol/access";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { isWriting } from "@/lib/rules/decision/stages";
import type { HostJob } from "@/lib/runner/config/load-config";
import { readServerAddress, ServerClient } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { checkSchedule, definitionChanges, findOnServer } from "./apply-job";

export interface Diagnosis {
  level: "ok" | "warning" | "error";
  text: string;
}

export const ok = (text: string): Diagnosis => ({ level: "ok", text });
export const warning = (text: string): Diagnosis => ({ level: "warning", text });
export const error = (text: string): Diagnosis => ({ level: "error", text });

/** What can be told about a job without the server. */
export function examineJob(job: HostJob, env: Environment): Diagnosis[] {
  const at = (setting: PropertyKey[], found: Diagnosis | null): Diagnosis[] => {
    if (!found) return [];
    // A wrapped job has no file to point into.
    return [{ ...found, text: job.wrapped ? `${job.name}: ${found.text}` : job.errorAt(setting, found.text).message }];
  };

  const found = examineSchedule(job);
  if (!isFolder(job.directory)) return [...found, ...at(["directory"], error(`${job.directory} is not a folder.`))];
  if (job.wrapped) found.push(...at([], examineCommand(job.wrapped.command, job.directory, { ...env, ...job.env })));

  for (const [index, stage] of job.wrapped ? [] : job.stages.entries()) {
    for (const part of ["run", "check"] as const) {
      const command = stage[part];
      const flaw = command ? examineCommand(command, job.directory, { ...env, ...job.env, ...stage.env }) : null;
      found.push(...at(["stages", index, part], flaw));
    }
    if (isWriting(stage) && !stage.check) {
      const text = `"${stage.name}" writes and has no inspection command (check:), so after a stop a person has to check its destination.`;
      found.push(...at(["stages", index], warning(text)));
    }
  }
  return found.some(({ level }) => level === "error")
    ? found
    : [ok(`${job.name}: its folder and commands exist.`), ...found];
}

function examineSchedule(job: HostJob): Diagnosis[] {
  try {
    checkSchedule(job);
    return [];
  } catch (flaw) {
    return [error(causeOf(flaw))];
  }
}

export function examineStateFolder(folder: string): Diagnosis {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = path.dirname(nearest);
  if (!isFolder(nearest) || !mayAccess(nearest, constants.W_OK | constants.X_OK)) {
    return error(`The state folder ${folder} cannot be used: ${nearest} is not a folder that this user can write to.`);
  }
  return ok(`The state folder ${folder} ${nearest === folder ? "can be written to" : "can be created"}.`);
}

function isFolder(place: string): boolean {
  return existsSync(place) && statSync(place).isDirectory();
}

const INTERPRETER = /^(node|python[\d.]*|ruby|perl|php|(ba|da|z)?sh)$/;
const PLAIN_WORD = /^[\p{L}\p{N}_./+-]+$/u;

/** Runs none of it. Of a shell line, only the syntax and the first program can be judged that way. */
function examineCommand(run: string | string[], directory: string, env: Environment): Diagnosis | null {
  const shell = (...args: string[]): { status: number | null; stderr: string } =>
    spawnSync("/bin/sh", args, { cwd: directory, env: env as NodeJS.ProcessEnv, encoding: "utf8" });
  if (typeof run === "string") {
    const { status, stderr } = shell("-n", "-c", run);
    if (status !== 0) return error(`The shell cannot parse this line (${stderr.trim()}).`);
  }

  const [program, script] = typeof run === "string" ? plainStart(run) : run;
  // The runner puts itself on its stages' PATH.
  if (!program || program === "resumegate") return null;
  if (program.includes("/")) {
    const file = path.resolve(directory, program);
    if (!existsSync(file)) return error(`${file} does not exist.`);
    if (!statSync(file).isFile() || !mayAccess(file, constants.X_OK)) return error(`${file} is not executable.`);
  } else if (shell("-c", 'command -v -- "$1"', "sh", program).status !== 0) {
    return error(`There is no command "${program}" on the PATH.`);
  }

  if (!script || script.startsWith("-") || !INTERPRETER.test(path.basename(program))) return null;
  const file = path.resolve(directory, script);
  if (existsSync(file)) return null;
  // Node finds a script without its extension too.
  return (path.extname(file) ? error : warning)(`${file} does not exist.`);
}

export function mayAccess(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return true;
  } catch {
    return false;
  }
}

/** The first words of a line, as far as the shell would take them literally. */
function plainStart(line: string): string[] {
  const words = (line.trim().split("\n")[0] ?? "").split(/\s+/);
  const end = words.findIndex((word) => !PLAIN_WORD.test(word));
  return words[1]?.startsWith("(") ? [] : words.slice(0, end < 0 ? undefined : end);
}

const CLOCK_WARNING_SECONDS = 5;
const CLOCK_ERROR_SECONDS = 300;

export async function* examineServer(env: Environment, jobs: HostJob[]): AsyncGenerator<Diagnosis> {
  try {
    const server = new ServerClient(readServerAddress(env));
    const actor = await server.callOnce<Actor>("GET", "/me");
    if (!actor.kind) throw new Error(`${server.url} answered, but not as Resumegate would. Check RESUMEGATE_URL.`);
    yield examineToken(actor);

    const asked = Date.now();
    const about = await server.callOnce<{ now: string; version: string; hostId: string }>("GET", "/server");
    const clock = examineClock(asked, Date.parse(about.now), Date.now());
    yield ok(`The server at ${server.url} answers, with version ${about.version}.`);
    yield clock;
    if (about.hostId === hostId()) {
      yield warning(
        "The server is on this same host. If the host goes down, nobody will be notified. Move the server to another host.",
      );
    }
    for (const job of jobs) {
      if (actor.kind === "job" && actor.jobs && !actor.jobs.includes(jobKey(job.name))) {
        yield error(`${job.name}: the token is not for this job. Ask an admin for one that is.`);
      } else yield* compare(job, await findOnServer(server, job.name), server.url + jobPath(job.name));
    }
  } catch (flaw) {
    yield error(`${causeOf(flaw)} The other server tests were skipped.`);
  }
}

function examineToken(actor: Actor): Diagnosis {
  if (actor.kind === "job") return ok(`The token is the job token "${actor.name}".`);
  if (actor.kind !== "person")
    return error(`The token is a ${actor.kind} token, which cannot run jobs. Use a job token.`);
  if (actor.role === "viewer") return error("The token belongs to a viewer, who cannot run jobs. Use a job token.");
  return warning(
    `The token belongs to a person (${actor.name}). With it, this host could approve its own resume. Use a job token.`,
  );
}

/** The server read its clock at some moment between the question and the answer, so a slow answer is no error. */
function examineClock(asked: number, serverTime: number, answered: number): Diagnosis {
  const seconds = Math.round(Math.max(asked - serverTime, serverTime - answered, 0) / 1000);
  if (seconds <= CLOCK_WARNING_SECONDS) return ok("The clock agrees with the server's.");
  const text = `The clock is ${seconds} s ${asked > serverTime ? "ahead of" : "behind"} the server's, so jobs start at the wrong time. Turn on time synchronisation.`;
  return (seconds > CLOCK_ERROR_SECONDS ? error : warning)(text);
}

function* compare({ name, definition, wrapped }: HostJob, current: JobView | null, link: string): Generator<Diagnosis> {
  // `apply` sends only the jobs of a resumegate.yaml.
  const send = wrapped ? "Check its flags, let it run once" : "Run resumegate apply";
  const see = wrapped ? `Compare its flags with ${link}` : "See resumegate apply --dry-run.";
  if (!current)
    return yield warning(`${name}: the server does not know it yet, so a missed start goes unnoticed. ${send}.`);

  const changes = definitionChanges(current, definition);
  const stages = changes.find(({ field }) => field === "stages");
  const others = changes.filter((change) => change !== stages).map(({ path }) => path);
  if (changes.length === 0) yield ok(`${name}: the server has the same definition.`);
  if (stages) {
    const text = `${name}: its stages are ${stages.to} here, and ${stages.from} on the server.`;
    yield current.confirmed
      ? error(`${text} ${send}, and have a person accept the change at ${link}`)
      : warning(`${text} ${send}.`);
  }
  if (others.length > 0) yield warning(`${name}: the server differs in ${others.join(", ")}. ${see}`);
  if (current.pendingChange) yield warning(`${name}: a change is waiting for a person to accept it at ${link}`);
  if (!current.confirmed) yield warning(`${name}: nobody has confirmed this job yet. Confirm it at ${link}`);
  if (current.resume.via === "agent" && !current.agent?.online) {
    yield warning(`${name}: no agent is online to carry out its resume requests. Start resumegate agent.`);
  }
}
