import { jobKey } from "@/lib/base/fields";
import { hostId } from "@/lib/base/host-id";
import type { Actor } from "@/lib/platform/access/actor";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import type { Environment } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { readServerAddress } from "@/lib/runner/server/server-address";
import { ServerClient } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { definitionChanges, findOnServer } from "./definition-changes";
import { error, ok, warning, type Diagnosis } from "./diagnosis";

const CLOCK_WARNING_SECONDS = 5;
const CLOCK_ERROR_SECONDS = 300;

export async function* examineServer(env: Environment, jobs: HostJob[]): AsyncGenerator<Diagnosis> {
  try {
    const server = new ServerClient(readServerAddress(env));
    const actor = await server.callOnce<Actor>("GET", "/me");
    if (!actor.kind) throw new Error(`${server.url} answered, but not as Resumegate would. Is RESUMEGATE_URL right?`);
    yield examineToken(actor);

    const asked = Date.now();
    const about = await server.callOnce<{ now: string; version: string; hostId: string }>("GET", "/server");
    const clock = examineClock(asked, Date.parse(about.now), Date.now());
    yield ok(`The server at ${server.url} answers, with version ${about.version}.`);
    yield clock;
    if (about.hostId === hostId()) {
      yield warning(
        "The server is on this same host. If the host goes down, nothing is left to notice. Move it elsewhere.",
      );
    }
    for (const job of jobs) {
      if (actor.kind === "job" && actor.jobs && !actor.jobs.includes(jobKey(job.name))) {
        yield error(`${job.name}: the token is not for this job. An admin can make one that is.`);
      } else yield* compare(job, await findOnServer(server, job.name), server.url + jobPath(job.name));
    }
  } catch (flaw) {
    yield error(`${causeOf(flaw)} The rest about the server was not checked.`);
  }
}

function examineToken(actor: Actor): Diagnosis {
  if (actor.kind === "job") return ok(`The token is the job token "${actor.name}".`);
  if (actor.kind !== "person")
    return error(`The token is a ${actor.kind} token, which cannot run jobs. Use a job token.`);
  if (actor.role === "viewer") return error("The token is a viewer's, which cannot run jobs. Use a job token.");
  return warning(
    `The token is a person's (${actor.name}). With it, this host could approve its own resume. Use a job token.`,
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
  if (current.pendingChange) yield warning(`${name}: a change waits for a person, at ${link}`);
  if (!current.confirmed) yield warning(`${name}: no person has confirmed it yet, at ${link}`);
  if (current.resume.via === "agent" && !current.agent?.online) {
    yield warning(`${name}: no agent is online to take its resumes. Start resumegate agent.`);
  }
}
