import { endingOf, type OrderSender } from "@/lib/core/orders/order-sender";
import { orderView } from "@/lib/core/periods/orders";
import { serverSays } from "@/lib/core/periods/server-says";
import { allConnectors, connectorOf } from "@/lib/core/sources/connector";
import { attemptsOf } from "@/lib/core/sources/evidence";
import { runToRerun } from "@/lib/rules/decision/judge-runs";
import { cursorOf, settingsOf } from "./manage-sources";
import { readAgainBy } from "./poller";

/** Soon enough to see a slow run running before its call times out. */
const FIRST_LOOK_MS = 3000;

const sendResume: OrderSender = async ({ tx, period: { job, row }, facts, decision }, { order }) => {
  const source = await tx.source.findFirst({ where: { id: job.sourceId ?? "", kind: order.via } });
  const settings = source && settingsOf(source);
  if (!source || !settings) {
    const note = source ? serverSays("sourceUnreadable", { source: source.name }) : serverSays("sourceRemoved");
    return { status: "cancelled", cause: "call_not_sent", note };
  }
  const runId = runToRerun(facts, decision)?.runId ?? null;
  const evidence = await attemptsOf(job.id, runId === null ? [] : [runId]);
  const call = await connectorOf(source.kind).resume?.prepare?.({
    settings,
    cursor: cursorOf(source),
    job,
    runId,
    evidence: { job: evidence.job, attempt: evidence.attempts.get(runId ?? "") ?? null },
    order: orderView({ job: job.name, period: row.name }, order),
  });
  if (typeof call !== "function")
    return { status: "cancelled", cause: "call_not_sent", note: call?.statement ?? call?.cause };
  return async () => {
    await readAgainBy(source.id, new Date(Date.now() + FIRST_LOOK_MS));
    return endingOf(await call().finally(() => readAgainBy(source.id, new Date())), "call");
  };
};

/** By way of resuming, for the connectors whose orders the server sends. */
export function connectorSenders(): Record<string, OrderSender> {
  const sending = allConnectors().filter(({ resume }) => resume?.prepare);
  return Object.fromEntries(sending.map(({ kind }) => [kind, sendResume]));
}
