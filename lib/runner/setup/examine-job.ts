import { constants, existsSync, statSync } from "node:fs";
import path from "node:path";
import { isWriting } from "@/lib/rules/decision/stages";
import type { Environment } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { causeOf } from "@/lib/runner/system/cause-of";
import { checkSchedule } from "./definition-changes";
import { error, ok, warning, type Diagnosis } from "./diagnosis";
import { examineCommand, mayAccess } from "./examine-command";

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
      const text = `"${stage.name}" writes and has no check, so after a stop a person has to look at its destination.`;
      found.push(...at(["stages", index], warning(text)));
    }
  }
  return found.some(({ level }) => level === "error")
    ? found
    : [ok(`${job.name}: its folder and commands are there.`), ...found];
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
  return ok(`The state folder ${folder} ${nearest === folder ? "can be written to" : "can be made"}.`);
}

function isFolder(place: string): boolean {
  return existsSync(place) && statSync(place).isDirectory();
}
