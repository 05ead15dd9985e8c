import { asDetail } from "@/lib/base/statement";
import { namesOf } from "@/lib/protocol/job-names";
import { jobPath } from "@/lib/protocol/links";
import type { OrderView } from "@/lib/protocol/orders";
import type { ItemLookup, ProbeRequest } from "@/lib/protocol/probes";
import type { Finding } from "@/lib/rules/decision/findings";
import type { Host } from "@/lib/runner/config/host";
import { findHostJob, DEFAULT_CONFIG_FILE, listHostJobs, type HostJob } from "@/lib/runner/config/load-config";
import { readJob } from "@/lib/runner/config/send-definition";
import { keepUptimeLog } from "@/lib/runner/probes/probe-host-up";
import { probeItems } from "@/lib/runner/probes/probe-items";
import { probePeriod } from "@/lib/runner/probes/probe-period";
import { flushJobs } from "@/lib/runner/reporting/deliver";
import { sayOutcome } from "@/lib/runner/reporting/run-outcome";
import { Refused, isRefused } from "@/lib/runner/server/server-client";
import { readKeptOutput } from "@/lib/runner/state/kept-output";
import { keepHeldPeriod } from "@/lib/runner/state/known-job";
import { jobFolder } from "@/lib/runner/state/period-folder";
import { causeOf, phraseOf } from "@/lib/runner/system/cause-of";
import { pause } from "@/lib/runner/system/pause";
import { carryOutOrder, claimOrder, type Claim } from "./carry-out-order";
import { findJobByNames } from "./find-job";

const WAIT_SECONDS = 10;
const ASK_AGAIN_MS = 1000;
const MOST_PROBES_AT_ONCE = 4;

interface AgentOptions {
  name: string;
  configFile?: string;
  /** Every job that this host has, if empty. */
  jobs?: string[];
  /** Stops it taking orders but lets its runs finish. By default the host's signal, which ends the runs too. */
  until?: AbortSignal;
  /** Called each time that the server answers after it has not. */
  onOnline?(): void;
}

interface Work {
  items: OrderView[];
  probes: ProbeRequest[];
}

/** Takes orders and probes stops until it is stopped or its token is refused, and returns when its runs have ended. */
export async function runAgent(host: Host, options: AgentOptions): Promise<void> {
  const { name, configFile, until = host.signal } = options;
  const jobs = new ServedJobs(host, options);
  const taken = new Set<string>();
  const probing = new Map<string, Promise<void>>();
  const runs = new Set<Promise<void>>();

  const start = (claim: Claim): void => {
    host.say(
      `Claimed resume request ${claim.order.id}: ${claim.order.job}, ${claim.order.period}, to run ${claim.order.run.join(", ")}`,
    );
    // Not awaited: a long resume must not keep another job's order waiting.
    const run = carryOutOrder(host, claim, { configFile })
      .then(
        (outcome) => sayOutcome(host, outcome),
        (error: unknown) => host.say(causeOf(error)),
      )
      .finally(() => runs.delete(run));
    runs.add(run);
  };
  const probe = (request: ProbeRequest): void => {
    // An agent that has just been stopped would report checks that it cut short itself.
    const answered = answerProbe({ ...host, signal: until }, options, request)
      .catch(async (error: unknown) => {
        if (!until.aborted)
          host.say(`The findings for ${request.job}, ${request.period} were not sent. ${causeOf(error)}`);
        await pause(WAIT_SECONDS * 1000, until);
      })
      .finally(() => probing.delete(request.id));
    probing.set(request.id, answered);
  };

  const stopUptimeLog = keepUptimeLog(() => jobs.list.map((job) => job.stateDirectory));
  try {
    for await (const { items, probes } of waitingWork(host, options, jobs, () => [...probing.keys()])) {
      // A server restored from a backup may offer an order again.
      for (const order of items.filter(({ id }) => !taken.has(id))) {
        if (until.aborted) break;
        try {
          start(await claimOrder(host, order, name));
          taken.add(order.id);
        } catch (error) {
          host.say(`Could not claim resume request ${order.id}. ${causeOf(error)}`);
        }
      }
      const room = MOST_PROBES_AT_ONCE - probing.size;
      probes.slice(0, room).forEach(probe);
      // The rest come back at once.
      if (probes.length > room) await Promise.race([...probing.values(), pause(ASK_AGAIN_MS, until)]);
    }
  } finally {
    stopUptimeLog();
    await Promise.all([...runs, ...probing.values()]);
  }
}

async function* waitingWork(
  host: Host,
  options: AgentOptions,
  jobs: ServedJobs,
  busy: () => string[],
): AsyncGenerator<Work> {
  const { name: agent, until = host.signal } = options;
  let online: boolean | null = null;
  let offered: string[] = [];
  let askingAgain = false;

  while (!until.aborted) {
    // The first request comes straight back, so that a bad address or token shows at once.
    const waitSeconds = online ? WAIT_SECONDS : 0;
    const names = jobs.list.map((job) => job.name);
    const body = { agent, jobs: names, waitSeconds, probes: true, busy: busy() };
    let work: Work;
    try {
      work = await host.server.callOnce("POST", "/orders/wait", { body, signal: until, holdSeconds: waitSeconds });
    } catch (error) {
      if (until.aborted) return;
      if (isRefused(error, 403) && (await jobs.dropForbidden())) continue;
      // Once it has worked, only a refused token is final: a proxy says all sorts of things while a server restarts.
      if (isRefused(error, 401, 403) || (online === null && error instanceof Refused)) throw error;
      if (online !== false) host.say(`${causeOf(error)} The agent keeps trying.`);
      online = false;
      await pause(ASK_AGAIN_MS, until);
      continue;
    }

    if (!online) {
      host.say(`Agent ${agent} is waiting for resume requests for: ${names.join(", ")}`);
      options.onOnline?.();
    }
    online = true;
    jobs.readAgain();
    const { taken, rejected } = await flushJobs(host, ...jobs.list.map(jobFolder));
    // With those records the stops may be others, so it asks once more before it probes.
    askingAgain = !askingAgain && taken + rejected > 0;
    yield askingAgain ? { ...work, probes: [] } : work;

    // An order that could not be claimed comes back at once, and must not make the agent spin.
    if (work.items.some((order) => offered.includes(order.id))) await pause(ASK_AGAIN_MS, until);
    offered = work.items.map((order) => order.id);
  }
}

/** Looks at a stop with the checks that the file holds now, and reports what it found. Output goes only where a person asked for it. */
async function answerProbe(
  host: Host,
  { name: agent, configFile }: { name: string; configFile?: string },
  request: ProbeRequest,
): Promise<void> {
  const { job, period, version, round, outputOf } = request;
  let findings: Finding[];
  let items: ItemLookup[] = [];
  let text: string | null = null;
  const names = namesOf(await readJob(host, job));
  try {
    const hostJob = findJobByNames(configFile, names);
    keepHeldPeriod(jobFolder(hostJob), period, "stopped");
    if (outputOf) text = readKeptOutput(hostJob, period, outputOf);
    findings = await probePeriod(host, hostJob, request);
    items = await probeItems(hostJob, request, host.signal).catch(() => []);
  } catch (error) {
    findings = [{ probe: "process", result: "cannot_tell", ...asDetail(phraseOf(error)) }];
  }
  if (host.signal.aborted) return;
  const body = { job, period, version, round, agent, findings, items, output: outputOf && { runId: outputOf, text } };
  await host.server.callOnce("POST", "/probes", { body }).catch((error: unknown) => {
    // The period has moved on, and is asked about again if it is still a stop.
    if (!isRefused(error, 409)) throw error;
  });
}

/** The jobs that an agent works for. */
class ServedJobs {
  list: HostJob[];
  private readonly forbidden = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly wanted: { configFile?: string; jobs?: string[] },
  ) {
    this.list = this.read();
  }

  readAgain(): void {
    try {
      this.list = this.read();
    } catch {
      // The file may be half-way through an edit. An order that meets it broken is declined, with the cause.
    }
  }

  /** A user's wrapped jobs may each have a token of their own. Gives whether some were dropped and others are left. */
  async dropForbidden(): Promise<boolean> {
    if (this.wanted.jobs?.length) return false;
    const dropped: string[] = [];
    for (const { name } of this.list.filter((job) => job.wrapped)) {
      const answer = await this.host.server.exchange("GET", jobPath(name)).catch(() => null);
      if (answer?.status === 403) dropped.push(name);
    }
    if (dropped.length === 0 || dropped.length === this.list.length) return false;
    this.host.say(
      `The token is not for ${dropped.join(", ")}, so this agent ignores that. Start another agent with the right token.`,
    );
    for (const name of dropped) this.forbidden.add(name);
    this.list = this.list.filter(({ name }) => !this.forbidden.has(name));
    return true;
  }

  private read(): HostJob[] {
    const { configFile, jobs = [] } = this.wanted;
    const all = jobs.length > 0 ? jobs.map((name) => findHostJob(configFile, name)) : listHostJobs(configFile);
    const served = all.filter(({ name }) => !this.forbidden.has(name));
    if (served.length > 0) return served;
    throw new Error(
      `This host has no job: there is no ${DEFAULT_CONFIG_FILE} in this folder, and this user has not wrapped a command. ` +
        "Start the agent after a wrapped job's first run.",
    );
  }
}
