import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import type { ServerApi } from "./api";
import { periodOf } from "./stops";

export const dayBefore = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

export const DAILY = { schedule: { cron: "0 0 * * *", timeZone: "UTC" }, period: { unit: "day", offset: 0 } };
/** So that a test which runs over midnight finds no start missed. */
const LONG_GRACE = { graceSeconds: 86_400 };
export const since = (days: number) => ({ ...DAILY, since: `${dayBefore(days)}T00:00:00Z`, graceSeconds: 0 });

/** Jobs of one writing stage each, under names of their own. The test plays their hosts through the API. */
export async function newChain(
  server: ServerApi,
  jobs: Record<string, { needs?: string[]; [field: string]: unknown }>,
) {
  const suffix = randomUUID().slice(0, 8);
  const name = (job: string) => `${job} ${suffix}`;
  const short = (job: string) => job.replace(` ${suffix}`, "");
  const define = (job: string, { needs = [], ...rest }: (typeof jobs)[string], token?: string) =>
    server.api("PUT", `/jobs/${encodeURIComponent(name(job))}`, {
      token,
      body: {
        stages: [{ name: "run", kind: "save" }],
        resume: { via: "agent" },
        ...LONG_GRACE,
        ...rest,
        needs: needs.map(name),
      },
    });
  for (const [job, definition] of Object.entries(jobs))
    expect((await define(job, definition)).json.name).toBe(name(job));
  const at = (job: string, period: string) => periodOf(server, name(job), period);

  const issued = async (): Promise<any[]> =>
    (
      await server.ok("POST", "/orders/wait", {
        body: { agent: "test", jobs: Object.keys(jobs).map(name), waitSeconds: 0 },
      })
    ).items;
  const labels = (list: any[]) => list.map(({ job, period }) => `${short(job)} ${period}`);

  async function begin(label: string) {
    await expect.poll(async () => labels(await issued())).toContain(label);
    const order = (await issued()).find((each) => labels([each])[0] === label);
    const { claim } = await server.ok("POST", `/orders/${order.id}/claim`, { body: { agent: "test" } });
    const runId = randomUUID();
    await server.ok("POST", `/orders/${order.id}/start`, { body: { claim, runId } });
    return (status = "succeeded") => at(short(order.job), order.period).record({ runId, status, orderId: order.id });
  }

  const preview = (job: string, from: string, more: Record<string, string> = {}) =>
    server.ok("GET", "/plans/preview", { query: { job: name(job), from, ...more } });
  const confirming = (seen: any) => ({
    revision: seen.revision,
    confirmed: seen.checklist.map(({ item }: any) => item),
  });
  const submit = (seen: any, more: object = {}, token?: string) => {
    const { job, from, to, downstream, redo } = seen;
    return server.api("POST", "/plans", {
      token,
      body: { job, from, to, downstream, redo, ...confirming(seen), reason: "test", ...more },
    });
  };
  function planOf(id: string) {
    const read = () => server.ok("GET", `/plans/${id}`);
    return {
      id,
      read,
      statuses: async () => (await read()).steps.map(({ status }: any) => status),
      reaches: async (status: string) => (await expect.poll(async () => (await read()).status).toBe(status), read()),
      post: (verb: string) => server.api("POST", `/plans/${id}/${verb}`, { body: {} }),
      carryOn: async (token?: string) =>
        server.api("POST", `/plans/${id}/continue`, {
          token,
          body: confirming(await server.ok("GET", `/plans/${id}/preview`)),
        }),
    };
  }

  return {
    name,
    define,
    at,
    begin,
    preview,
    submit,
    planOf,
    lease: (job: string, period: string, runId: string = randomUUID()) =>
      server.ok("POST", "/leases", { body: { job: name(job), period, runId } }),
    /** Such as `load 2026-10-02`. */
    ordered: async () => labels(await issued()).sort(),
    carryOut: async (label: string, status?: string) => (await begin(label))(status),
    /** Such as `load run held`. */
    steps: (seen: any) => seen.steps.map(({ job, action, why }: any) => `${short(job)} ${action} ${why}`),
    async start(seen: any, more?: object, token?: string) {
      const { status, json } = await submit(seen, more, token);
      expect([status, json.detail]).toEqual([201, undefined]);
      return planOf(json.id);
    },
    /** The jobs whose alerts have fired, closed ones too. */
    async alerted() {
      const found: string[] = [];
      for (const job of Object.keys(jobs)) {
        const { items } = await server.ok("GET", "/alerts", { query: { job: name(job) } });
        found.push(...items.filter(({ raisedAt }: any) => raisedAt).map(() => job));
      }
      return found;
    },
  };
}
