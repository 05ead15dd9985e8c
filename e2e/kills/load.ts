import type { TestServer } from "../support/server";

const ANSWERS = { not_running: "yes", "done:save": "yes", "done:notify": "no", resend_allowed: "yes" };
export const JOBS = ["kills 0", "kills 1", "kills 2", "kills 3"];

/** What the server has acknowledged about one period. */
export interface Acknowledged {
  key: { job: string; period: string };
  runIds: string[];
  answers: string[];
  orderId?: string;
  claimed?: boolean;
}

interface Sender {
  server: TestServer;
  /** A new period, which the test will look for. */
  begin(): Acknowledged;
  pick(below: number): number;
}

export async function sendRecords({ server, begin, pick }: Sender) {
  const period = begin();
  const runIds = Array.from({ length: pick(2) ? 1 : 2 + pick(8) }, (_, at) => `run ${at}`);
  await server.ok("POST", "/records", { body: runIds.map((runId) => ({ ...period.key, runId, status: "failed" })) });
  period.runIds = runIds;
}

export async function resumeStop({ server, begin }: Sender) {
  const period = begin();
  const { key } = period;
  const artifact = { location: "report.csv", check: "passed" };
  const stopped = { runId: "a", status: "failed", lastStage: "save", artifact, external: "unknown" };
  await server.ok("POST", "/records", { body: { ...key, ...stopped } });
  period.runIds = ["a"];
  const { version } = await server.ok("GET", "/decision", { query: key });
  for (const [item, answer] of Object.entries(ANSWERS)) {
    await server.ok("POST", "/answers", { body: { ...key, version, item, answer } });
    period.answers.push(`${item}=${answer}`);
  }
  const resume = { ...key, version, fromStage: "notify", reason: "kill test" };
  period.orderId = (await server.ok("POST", "/resumes", { body: resume })).orderId;
  await server.ok("POST", `/orders/${period.orderId}/claim`, { body: { agent: "host" } });
  period.claimed = true;
}

/** Read back through the API, as a user would. */
export async function lostOf(server: TestServer, { key, runIds, answers, orderId, claimed }: Acknowledged) {
  const lost: string[] = [];
  const read = async (path: string, query = {}) => (await server.api("GET", path, { query })).json;
  if (runIds.length > 0) {
    const { items = [] } = await read("/records", key);
    const stored = items.map((item: any) => item.runId ?? item.report.runId);
    lost.push(...runIds.filter((runId) => !stored.includes(runId)).map((runId) => `the record of ${runId}`));
  }
  if (answers.length > 0) {
    const { checklist = [], orders = [] } = await read("/decision", key);
    const { items = [] } = await read("/audit", key);
    const audited = items.map(({ detail }: any) => `${detail.item}=${detail.answer}`);
    // A period that is being resumed shows no checklist, but its order could not have been given without the answers.
    const shown = orders.length > 0 ? audited : checklist.map(({ item, given }: any) => `${item}=${given?.answer}`);
    lost.push(...answers.filter((answer) => !audited.includes(answer) || !shown.includes(answer)));
    if (orders.length > 1) lost.push("the rule of one order");
  }
  if (orderId) {
    const order = await read(`/orders/${orderId}`);
    if (order.id !== orderId) lost.push("the order");
    else if (claimed && !order.claimedAt) lost.push("the claim");
  }
  return lost.map((what) => `${key.job} ${key.period}: ${what}`);
}
