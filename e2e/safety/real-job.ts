import { setTimeout } from "node:timers/promises";
import type { DecisionView, PeriodRow } from "@/lib/protocol/periods";
import { SHAPES, type History, type Installed, type Start } from "@/lib/rules/decision/testing/histories/history";
import type { Mishap } from "@/lib/rules/decision/testing/histories/mishaps";
import { SCHEDULE, dateOf } from "@/lib/rules/decision/testing/histories/play-days";
import { isLive } from "@/lib/rules/decision/types";
import type { Meddler } from "../support/proxy";
import type { Command, Step } from "./destination-service";
import { meddleWith, passOn } from "./meddle";
import type { Launch, Runner } from "./real-host";
import type { RealSite } from "./real-site";

/** An order that no agent has finished by then is left to the next shift, as a person would leave it. */
const ORDER_PATIENCE_MS = 20_000;

/** One start or resume, while it lasts. */
interface Attempt {
  inCommand: Mishap["inCommand"];
  meddle: Meddler;
  /** Gives what it killed, if it struck. */
  killRunner(): Promise<"runner" | "agent" | null>;
  another(): Promise<void>;
}

export interface RealJob extends Installed {
  runners(): Runner[];
  /** For an agent's requests about one of the job's orders. */
  meddle: Meddler;
  /** Takes a step of one of its commands, and gives whether that may go on. */
  allow(command: Command, step: Step): Promise<boolean>;
}

/** The arguments and variables of the job's crontab line, as its shell would expand them for this start. */
function crontabLine({ plan }: History, work: string): Pick<Launch, "args" | "env"> {
  const { name, shape, stages, via } = plan;
  const env = { DATABASE: "shop", ...(shape === "variable" && { DAY: work }) };
  if (shape === "staged") return { args: ["run", name], env };
  const flags = {
    daily: ["--cron", SCHEDULE.cron, "--time-zone", SCHEDULE.timeZone, "--period", "day"],
    named: ["--period", work],
    "one a start": [],
  }[SHAPES[shape].periods];
  const marks =
    shape === "marked" ? [...stages.flatMap(({ name, kind }) => ["--stage", `${name}:${kind}`]), "--skips"] : [];
  const command =
    shape === "period"
      ? ["sh", "-c", 'exec ./work.sh period "$RESUMEGATE_PERIOD"']
      : ["./work.sh", shape, ...(shape === "variable" || shape === "today" ? [] : [work])];
  return { args: ["run", "--job", name, "--resume", via, ...flags, ...marks, "--", ...command], env };
}

/** One job on the real site. Its runners reach the server through a proxy of its own. */
export async function installJob(site: RealSite, history: History): Promise<RealJob> {
  const { plan, destination, dice } = history;
  const { name } = plan;
  const runners = new Set<Runner>();
  const starts: Start[] = [];
  const unfinished = new Map<Command, () => void>();
  let attempt: Attempt | null = null;

  const meddle: Meddler = (path, forward, body) => (attempt ? attempt.meddle(path, forward, body) : passOn(forward));
  const url = await site.proxy(meddle);

  async function during(mishap: Mishap, doings: Pick<Attempt, "killRunner" | "another">, run: () => Promise<unknown>) {
    const outer = attempt;
    const victims = {
      // With no schedule, a start that is killed before anyone has heard of it leaves nothing to miss.
      killRunner: async (path: string) =>
        (SHAPES[plan.shape].periods === "daily" || /\/(leases|orders)/.test(path)) &&
        (await doings.killRunner()) !== null,
      killServer: site.crashServer,
      struck: (fault: string) => history.struck(fault),
    };
    attempt = { ...doings, inCommand: mishap.inCommand, meddle: meddleWith(mishap.onLine, dice.below(100), victims) };
    await run();
    attempt = outer;
  }

  function runOn(host: number, launch: Omit<Launch, "log">, mishap: Mishap, another: () => Promise<void>) {
    const env = { ...launch.env, RESUMEGATE_URL: url, RESUMEGATE_RETRY_SECONDS: "1" };
    const runner = site.hosts[host]!.launch({ ...launch, env, log: name });
    runners.add(runner);
    const killRunner = async () => ((await runner.kill()) ? ("runner" as const) : null);
    return during(mishap, { killRunner, another }, async () => {
      const exit = await runner.exited;
      history.trace?.(`exit: ${JSON.stringify(exit)}`);
      runners.delete(runner);
    });
  }

  async function get(path: string, query: Record<string, string | number> = {}) {
    const { status, json } = await site.call("GET", path, { query });
    if (status !== 200)
      throw new Error(`${path} for ${JSON.stringify(query)} answered ${status}: ${JSON.stringify(json)}`);
    return json;
  }

  const read = (period: string): Promise<DecisionView> => get("/decision", { job: name, period });

  function setToday(date: string): void {
    if (plan.shape === "today") for (const host of site.hosts) host.write(`today-${name}`, date);
  }

  /** Such a period is named by its run's ID, which begins with the time on its host's clock. */
  function workOfRun(runId: string): string {
    const time = Date.parse(runId.replace(/^(....)(..)(..)T(..)(..)(..)Z.*/, "$1-$2-$3T$4:$5:$6Z"));
    if (Number.isNaN(time)) throw new Error(`${name}: The period ${runId} is not named after a run.`);
    return starts.toSorted((one, other) => Math.abs(one.clock - time) - Math.abs(other.clock - time))[0]!.work;
  }

  const installed: Installed = {
    start(start, mishap, another) {
      starts.push(start);
      setToday(dateOf(start.clock));
      return runOn(start.host, { ...crontabLine(history, start.work), clock: start.clock }, mishap, another);
    },
    async carryOut(period, orderId, host, mishap, another) {
      if (plan.via === "manual")
        return runOn(host, { args: ["resume", orderId], clock: site.hostClock, env: {} }, mishap, another);

      const readOrder = async () => (await read(period)).orders.find(({ id }) => id === orderId)!;
      const agents = [...site.agents];
      const killRunner = async () => {
        const claimant = site.agents[Number((await readOrder()).claimedBy?.at(-1))];
        return (await claimant?.kill()) ? ("agent" as const) : null;
      };
      // An agent asks again until it gets through, so its trouble has to end.
      const onLine = mishap.onLine && { ...mishap.onLine, count: Math.min(mishap.onLine.count, 2) };
      await during({ ...mishap, onLine }, { killRunner, another }, async () => {
        openOrders();
        const deadline = performance.now() + ORDER_PATIENCE_MS;
        for (let order; isLive((order = await readOrder())) && performance.now() < deadline; await setTimeout(250)) {
          const host = Number(order.claimedBy?.at(-1));
          if (agents[host] !== site.agents[host]) return;
        }
      });
    },
    async confirm() {
      const body = { ...(await get(`/jobs/${name}`)), overlap: plan.overlap, caps: { resumes: null } };
      const { status, json } = await site.call("PUT", `/jobs/${name}`, { body });
      if (status >= 300) throw new Error(`${name} was not confirmed: ${JSON.stringify(json)}`);
    },
    async periods() {
      const rows: PeriodRow[] = (await get("/periods", { job: name, limit: 1000 })).items;
      const isOneAStart = SHAPES[plan.shape].periods === "one a start";
      return rows
        .map(({ period, state, reason }) => ({
          period,
          state,
          reason,
          work: isOneAStart ? workOfRun(period) : undefined,
        }))
        .sort((one, other) => (one.period < other.period ? -1 : 1));
    },
    isAlerted: async (period) => Boolean((await get("/stops/attention", { job: name, period })).alert?.raisedAt),
    read,
    async act(period, { version }, { to, ...deed }) {
      if (to === "resumes") holdOrders();
      const body = { job: name, period, version, reason: "Looked at the destination.", ...deed };
      const { status, json } = await site.call("POST", `/${to}`, { body });
      if (status >= 300 && status !== 409)
        throw new Error(`/${to} for ${name} answered ${status}: ${JSON.stringify(json)}`);
      if (status === 409) history.trace?.(`turned down: ${json.detail}`);
    },
    isRunning: () => site.commands().some(({ job }) => job === name),
  };

  // An agent must not begin before its mishap is in place.
  let ordersHeld = Promise.resolve();
  let openOrders = () => {};
  function holdOrders(): void {
    openOrders();
    setToday(site.today());
    ordersHeld = Promise.race([
      new Promise<void>((open) => (openOrders = open)),
      setTimeout(3000, undefined, { ref: false }),
    ]);
  }

  /** Does what the mishap says to a command that has reached its moment. Gives whether the command may go on. */
  async function strike(command: Command, { inCommand, killRunner, another }: Attempt): Promise<boolean> {
    const { blow } = inCommand!;
    if (blow === "another start") return another().then(() => true);
    if (blow === "command fails") {
      history.struck(blow);
      return false;
    }
    if (blow !== "command killed") {
      const victim = await killRunner();
      if (victim) history.struck(`${victim} killed`);
    }
    if (blow === "runner killed") return dice.oneIn(2) || site.holdOrphan().then(() => true);
    if (site.commands().includes(command) && killProcess(command.pid)) history.struck("command killed");
    return false;
  }

  return {
    ...installed,
    runners: () => [...runners],
    meddle: (...request) => ordersHeld.then(() => meddle(...request)),
    async allow(command, { stage: stageName, moment, work }) {
      history.trace?.(`command ${command.pid} for ${work}: ${stageName}, ${moment} ${command.orderId}`);
      const stage = plan.stages.find((each) => each.name === stageName)!;
      if (moment === "half_written")
        unfinished.set(command, destination.write(work, stage, command.orderId ? "resume" : "start"));
      if (moment === "written") unfinished.get(command)!();

      const current = attempt;
      if (current?.inCommand?.stage !== stageName || current.inCommand.moment !== moment) return true;
      const blow = { ...current };
      current.inCommand = undefined;
      return strike(command, blow);
    },
  };
}

/** The command waits for the test's word, so it is there unless its runner has just ended it. */
function killProcess(pid: number): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}
