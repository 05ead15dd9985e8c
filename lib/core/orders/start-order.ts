import type { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { identifier, label } from "@/lib/base/fields";
import { endOrder, overtakenBy } from "@/lib/core/periods/orders";
import { orderFacts } from "@/lib/core/periods/period";
import { storeRecords } from "@/lib/core/records/store-records";
import { jobError } from "@/lib/i18n/en/job-errors";
import { resumeError } from "@/lib/i18n/en/resume-errors";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { OrderView } from "@/lib/protocol/orders";
import { runStages } from "@/lib/protocol/record-schema";
import { missesGraph } from "@/lib/rules/decision/orders";
import { claimed, requireClaim } from "./claim-order";
import { readOrder, withOrder, wrongStatus } from "./find-order";

export const startInput = claimed.extend({
  runId: identifier,
  host: label(255).optional(),
  stages: runStages.optional(),
});

/** The last check before anything runs. The run's first record is stored with it, so a start always leaves a trace. */
export async function startOrder(
  actor: Actor,
  id: string,
  { claim, runId, host, stages }: z.infer<typeof startInput>,
  now: Date,
): Promise<OrderView> {
  const view = await write(async (tx) => {
    const checked = await withOrder(actor, id, now, (order, { period, facts }) => {
      requireClaim(order, claim);
      if (order.status !== "claimed") return;
      if (period.runs.some((run) => run.runId === runId))
        throw new Problem("conflict", resumeError("runExists", { runId }));
      const cause = overtakenBy(order, facts, now);
      if (cause) endOrder(period, order, { actor, status: "cancelled", cause }, now);
      else if (missesGraph(orderFacts(order), stages))
        endOrder(
          period,
          order,
          {
            actor,
            status: "cancelled",
            cause: "declined",
            decline: { code: "stages_differ" },
            note: jobError("hostKnowsNoGraph"),
          },
          now,
        );
    });
    if (checked.status !== "claimed") return checked;
    const { job, period } = checked;
    await storeRecords(
      tx,
      [{ actor, records: [{ job, period, runId, status: "running", orderId: id, host, stages }] }],
      now,
    );
    return readOrder(actor, id, now);
  });
  // Outside the transaction, so that a cancellation is kept. A claimant that lost the answer may ask again.
  if (view.status !== "started" || view.runId !== runId) throw wrongStatus(view, "toStart");
  return view;
}
