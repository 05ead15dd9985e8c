import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { jobKey, jobName, label } from "@/lib/base/fields";
import { agentOnline, jobFromRow, type Job } from "@/lib/core/jobs/job";
import { findJobs, lockJobs, noteNameOnHost } from "@/lib/core/jobs/load-jobs";
import { heldByOtherPeriod } from "@/lib/core/leases/other-runs";
import { orderView } from "@/lib/core/periods/orders";
import { probeRequests } from "@/lib/core/probes/probe-requests";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { announce, changes } from "@/lib/platform/database/changes";
import { read, write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import { namesOf } from "@/lib/protocol/job-names";
import type { OrderView } from "@/lib/protocol/orders";
import type { Page } from "@/lib/protocol/periods";
import type { ProbeRequest } from "@/lib/protocol/probes";

interface Wait {
  agent: string;
  jobs: string[];
  waitSeconds: number;
  /** The orders that it can carry out. */
  via: string;
  /** It also wants to hear of stops to probe, but for those that it is `busy` with. */
  probes: boolean;
  busy: string[];
}

export function waitInput(sourceWays: string[]): z.ZodType<Wait> {
  return z.object({
    agent: label(255),
    jobs: z.array(jobName).min(1).max(500),
    waitSeconds: z.number().min(0).max(25).default(25),
    via: z.enum(["agent", ...sourceWays]).default("agent"),
    probes: z.boolean().default(false),
    busy: z.array(z.string().max(100)).max(1000).default([]),
  });
}

/** Word of an order issued through another server can be held up, so the database is asked this often too. */
const ASK_AGAIN_MS = 2000;

/** The agent's name for each of its jobs, by ID. Of two names for one job, that is the later. */
function servedNames(found: Map<string, Job>): Map<number, string> {
  const nameOf = (job: Job): string => namesOf(job).findLast((name) => found.has(jobKey(name))) ?? job.name;
  return new Map([...found.values()].map((job) => [job.id, nameOf(job)]));
}

function markOnline(agent: string, names: string[], now: Date): Promise<Map<number, string>> {
  return write(async (tx) => {
    const found = await lockJobs(tx, names);
    const jobs = [...new Set(found.values())];
    const served = servedNames(found);
    for (const job of jobs) await noteNameOnHost(tx, job, mustGet(served, job.id));
    await tx.job.updateMany({
      where: { id: { in: jobs.map((job) => job.id) } },
      data: { agentName: agent, agentSeenAt: now },
    });
    for (const job of jobs) if (!agentOnline(job, now)) announce("job", job.name);
    return served;
  });
}

/** Oldest period first. A job whose runs may not overlap is offered one at a time, once no other period is running. */
async function issuedOrders(served: Map<number, string>, via: string): Promise<OrderView[]> {
  const orders = await read().order.findMany({
    where: { status: "issued", via, period: { jobId: { in: [...served.keys()] } } },
    include: { period: { include: { job: true } } },
    orderBy: [{ period: { sortAt: "asc" } }, { issuedAt: "asc" }],
  });
  const offered: typeof orders = [];
  for (const order of orders) {
    const job = jobFromRow(order.period.job);
    const isQueued = job.definition.overlap === "hold" && offered.some(({ period }) => period.jobId === job.id);
    if (!isQueued && !(await heldByOtherPeriod({ job, row: order.period }, "resume", new Date()))) offered.push(order);
  }
  return offered.map((order) =>
    orderView({ job: mustGet(served, order.period.jobId), period: order.period.name }, order),
  );
}

/** Gives whether there was one. */
function nextChange(withinMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (changed: boolean): void => {
      clearTimeout(timer);
      changes.off("work", wake).off("access", wake);
      resolve(changed);
    };
    const wake = (): void => end(true);
    const timer = setTimeout(end, withinMs, false).unref();
    changes.on("work", wake).on("access", wake);
  });
}

interface Caller {
  isGone(): boolean;
  /** Throws if they have lost their token or their role since they began to wait. */
  admitAgain(): Promise<unknown>;
}

/** A long poll. It hands nothing over: an order is an agent's only once that agent has claimed it. */
export async function waitForOrders(
  actor: Actor,
  input: Wait,
  now: Date,
  caller: Caller,
): Promise<Page<OrderView> & { probes: ProbeRequest[] }> {
  for (const job of input.jobs) requireJobAccess(actor, job);
  // Not by the wall clock, whose step back would hold the poll open for as long.
  const deadline = performance.now() + input.waitSeconds * 1000;
  let served = await markOnline(input.agent, input.jobs, now);
  // Looking for stops to probe reads all the open ones, so time alone does not bring it about. The next poll does.
  let changed = true;
  for (;;) {
    const left = Math.ceil(deadline - performance.now());
    // Listening starts before the query, or an order issued between the two would wait for the next round.
    const woken = nextChange(Math.max(0, Math.min(left, ASK_AGAIN_MS)));
    const items = await issuedOrders(served, input.via);
    const probes = input.probes && changed ? await probeRequests({ ...input, served }, new Date()) : [];
    if (items.length + probes.length > 0 || left <= 0) return { items, probes, nextCursor: null };
    changed = await woken;
    if (caller.isGone()) return { items: [], probes: [], nextCursor: null };
    await caller.admitAgain();
    // A job that was not there may have had its first start meanwhile.
    if (served.size < input.jobs.length) served = servedNames(await findJobs(input.jobs));
  }
}
