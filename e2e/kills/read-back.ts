import type { ServerApi } from "../support/api";
import type { SentPeriod } from "./load";

/** What is missing of a period, and what it has more than once. Read through the API, as a user would. */
export async function readBack(server: ServerApi, { key, records, answers, orderId, claimed }: SentPeriod) {
  const [lost, twice] = [[] as string[], [] as string[]];
  async function read(path: string, query = {}) {
    const { status, json } = await server.api("GET", path, { query });
    if (status !== 200 && status !== 404) throw new Error(`GET ${path} answered ${status}: ${JSON.stringify(json)}`);
    return json;
  }

  const { items: stored = [] } = await read("/records", key);
  for (const { runId, status, as, acknowledged } of records) {
    const copies = stored.filter((item: any) => item.runId === runId && item.report.status === status).length;
    if (copies > 1) twice.push(`the ${status} ${as} of ${runId}`);
    if (copies === 0 && acknowledged) lost.push(`the ${status} ${as} of ${runId}`);
  }
  if (answers.length > 0) {
    const { checklist = [], orders = [] } = await read("/decision", key);
    const { items = [] } = await read("/audit", key);
    const audited = items.flatMap(({ detail }: any) => (detail.item ? `${detail.item}=${detail.answer}` : []));
    // A period that is being resumed shows no checklist, but its order could not have been given without the answers.
    const shown = orders.length > 0 ? audited : checklist.map(({ item, given }: any) => `${item}=${given?.answer}`);
    lost.push(...answers.filter((answer) => !audited.includes(answer) || !shown.includes(answer)));
    twice.push(...audited.filter((answer: string, at: number) => audited.indexOf(answer) < at));
    if (orders.length > 1) twice.push("the order");
  }
  if (orderId) {
    const order = await read(`/orders/${orderId}`);
    if (order.id !== orderId) lost.push("the order");
    else if (claimed && !order.claimedAt) lost.push("the claim");
  }
  const named = (what: string) => `${key.job} ${key.period}: ${what}`;
  return { lost: lost.map(named), twice: twice.map(named) };
}
