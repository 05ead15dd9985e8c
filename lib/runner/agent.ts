import type { OrderView } from "@/lib/resumes/views";
import { carryOutOrder, claimOrder, type Claim } from "./carry-out-order";
import { causeOf } from "./cause-of";
import type { Host } from "./host";
import { findJob, loadConfig } from "./load-config";
import { pause } from "./pause";
import { sayOutcome } from "./say-outcome";
import { Refused, isRefused } from "./server-client";

const WAIT_SECONDS = 25;
const ASK_AGAIN_MS = 1000;

export interface AgentOptions {
  name: string;
  configFile: string;
  /** Every job in the file, if empty. */
  jobs?: string[];
  /** Stops it taking orders but lets its runs finish. By default the host's signal, which ends the runs too. */
  until?: AbortSignal;
  /** Called each time that the server answers after it has not. */
  onOnline?(): void;
}

/** Takes orders until it is stopped or its token is refused, and returns when its runs have ended. */
export async function runAgent(host: Host, options: AgentOptions): Promise<void> {
  const { name, configFile, until = host.signal } = options;
  const taken = new Set<string>();
  const runs = new Set<Promise<void>>();

  const start = (claim: Claim): void => {
    host.say(
      `Claimed order ${claim.order.id}: ${claim.order.job}, ${claim.order.period}, from ${claim.order.fromStage}`,
    );
    // Not awaited: a long resume must not keep another job's order waiting.
    const run = carryOutOrder(host, configFile, claim)
      .then(
        (outcome) => sayOutcome(host, outcome),
        (error: unknown) => host.say(causeOf(error)),
      )
      .finally(() => runs.delete(run));
    runs.add(run);
  };

  try {
    for await (const order of issuedOrders(host, options, until)) {
      // A server restored from a backup may offer an order again.
      if (taken.has(order.id) || until.aborted) continue;
      try {
        start(await claimOrder(host, order, name));
        taken.add(order.id);
      } catch (error) {
        host.say(`Did not get order ${order.id}. ${causeOf(error)}`);
      }
    }
  } finally {
    await Promise.all(runs);
  }
}

async function* issuedOrders(host: Host, options: AgentOptions, until: AbortSignal): AsyncGenerator<OrderView> {
  let jobs = jobNames(options);
  let online: boolean | null = null;
  let offered: string[] = [];

  while (!until.aborted) {
    // The first request comes straight back, so that a bad address or token shows at once.
    const waitSeconds = online ? WAIT_SECONDS : 0;
    const request = { body: { agent: options.name, jobs, waitSeconds }, signal: until, holdSeconds: waitSeconds };
    let orders: OrderView[];
    try {
      orders = (await host.server.callOnce<{ items: OrderView[] }>("POST", "/orders/wait", request)).items;
    } catch (error) {
      if (until.aborted) return;
      // Once it has worked, only a refused token is final: a proxy says all sorts of things while a server restarts.
      if (isRefused(error, 401, 403) || (online === null && error instanceof Refused)) throw error;
      if (online !== false) host.say(`${causeOf(error)} The agent keeps trying.`);
      online = false;
      await pause(ASK_AGAIN_MS, until);
      continue;
    }

    if (!online) {
      host.say(`Agent ${options.name} is waiting for orders for: ${jobs.join(", ")}`);
      options.onOnline?.();
    }
    online = true;
    yield* orders;

    // An order that could not be claimed comes back at once, and must not make the agent spin.
    if (orders.some((order) => offered.includes(order.id))) await pause(ASK_AGAIN_MS, until);
    offered = orders.map((order) => order.id);
    try {
      jobs = jobNames(options);
    } catch {
      // The file may be half-way through an edit. An order that meets it broken is declined, with the cause.
    }
  }
}

function jobNames({ configFile, jobs = [] }: AgentOptions): string[] {
  const config = loadConfig(configFile);
  return (jobs.length ? jobs.map((name) => findJob(config, name)) : config.jobs).map((job) => job.name);
}
