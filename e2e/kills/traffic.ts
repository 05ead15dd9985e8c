import { setTimeout } from "node:timers/promises";
import { until } from "../crash/until";
import type { ServerApi } from "../support/api";
import { type Batch, SENDERS, type Sender, type SentPeriod, defineJobs, deliver } from "./load";

type Send = (sender: Sender) => Promise<void>;

/** The one way in which a request may fail for now. */
type Excuse = "cut off" | "refused";

const BROKEN_CONNECTION = /^(ECONNRESET|ECONNREFUSED|EPIPE|UND_ERR_SOCKET)$/;
const REST_AFTER_FAILURE_MS = 50;

/** A 503 that names the database as its cause, and says when to try again. */
class Refusal extends Error {}

function requireAcknowledged(what: string, status: number, headers: Headers, body: string) {
  if (status < 300) return;
  const isClear = status === 503 && headers.has("retry-after") && body.includes("The database is full or cannot be");
  throw new (isClear ? Refusal : Error)(`${what} answered ${status}: ${body}`);
}

function excuseFor(error: unknown): Excuse | null {
  const { code, cause } = error as NodeJS.ErrnoException & { cause?: NodeJS.ErrnoException };
  if (error instanceof Refusal) return "refused";
  return BROKEN_CONNECTION.test(code ?? cause?.code ?? "") ? "cut off" : null;
}

export type Traffic = Awaited<ReturnType<typeof prepareTraffic>>;

/** Sends the load to each of these servers, and keeps account of what they answer. */
export async function prepareTraffic(servers: ServerApi[], pick: Sender["pick"]) {
  const pingPaths = await defineJobs(servers[0]!);
  const [periods, backlog, faults] = [[] as SentPeriod[], [] as Batch[], [] as string[]];
  const failed: Record<Excuse, number> = { "cut off": 0, refused: 0 };
  let round = {
    on: false,
    excuse: null as Excuse | null,
    refusing: new Set<ServerApi>(),
    sending: [] as Promise<void>[],
  };

  const senderTo = (server: ServerApi): Sender => ({
    pick,
    backlog,
    begin(jobs) {
      const key = { job: jobs[pick(jobs.length)]!, period: `p${periods.length}` };
      const period = { key, records: [], answers: [] };
      periods.push(period);
      return period;
    },
    async call(method, path, options) {
      const { status, headers, json } = await server.api(method, path, options);
      requireAcknowledged(`${method} ${path}`, status, headers, JSON.stringify(json));
      return json;
    },
    async ping(job, rest) {
      const reply = await fetch(server.url + pingPaths.get(job) + rest);
      requireAcknowledged("A ping", reply.status, reply.headers, await reply.text());
    },
  });

  async function keepSending(server: ServerApi, send: Send) {
    const sender = senderTo(server);
    while (round.on) {
      await send(sender).catch(async (error: unknown) => {
        const excuse = excuseFor(error);
        if (excuse && excuse === round.excuse) failed[excuse] += 1;
        else faults.push(String(error));
        if (excuse === "refused") round.refusing.add(server);
        await setTimeout(REST_AFTER_FAILURE_MS);
      });
    }
  }

  function launch(senders: Send[]) {
    for (const server of servers) round.sending.push(...senders.map((send) => keepSending(server, send)));
  }

  return {
    periods,
    faults,
    failed,
    /** Resolves once every kind of request is in flight, and one resume request has been made. */
    async start() {
      const first = periods.length;
      const reach = (what: string, holds: (period: SentPeriod) => unknown) =>
        until(what, () => faults.length > 0 || periods.slice(first).some(holds), 5);
      round = { on: true, excuse: null, refusing: new Set(), sending: [] };
      // A head start, because a resume request takes seven calls, and each is slower under the whole load.
      launch(SENDERS.people);
      await reach("two answers", ({ answers }) => answers.length >= 2);
      launch(SENDERS.hosts);
      await reach("a resume request", ({ orderId }) => orderId);
      for (const way of ["lease", "ping"])
        await reach(`a ${way}`, ({ records }) => records.some(({ as, acknowledged }) => as === way && acknowledged));
    },
    /** Until the next start. Any other failure is a fault. */
    excuse: (excuse: Excuse) => void (round.excuse = excuse),
    /** Whether each server has refused a request since the start. */
    allRefuse: () => round.refusing.size === servers.length,
    /** Resolves once every request has been answered, or has failed. */
    stop() {
      round.on = false;
      return Promise.all(round.sending);
    },
    async sendBacklog() {
      for (const batch of backlog.splice(0)) await deliver(senderTo(servers[0]!), batch);
    },
  };
}
