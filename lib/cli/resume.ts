import { hostname } from "node:os";
import { carryOutOrder, claimOrder, readOrder } from "@/lib/runner/carry-out-order";
import { findHostJob } from "@/lib/runner/host-jobs";
import { sayOutcome } from "@/lib/runner/say-outcome";
import { exitCodeOf } from "./exit-codes";
import { thisHost } from "./this-host";

export async function resume(orderId: string, options: { config?: string }): Promise<number> {
  const host = thisHost();
  const order = await readOrder(host, orderId);
  // Before the claim, so that pasting the command in the wrong folder does not use the order up.
  findHostJob(options.config, order.job);

  const outcome = await carryOutOrder(host, options.config, await claimOrder(host, order, hostname()));
  sayOutcome(host, outcome);
  return exitCodeOf(outcome);
}
