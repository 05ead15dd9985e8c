import { hostname } from "node:os";
import { carryOutOrder, claimOrder, readOrder } from "@/lib/runner/carry-out-order";
import { findJob, loadConfig } from "@/lib/runner/load-config";
import { sayOutcome } from "@/lib/runner/say-outcome";
import { exitCodeOf } from "./exit-codes";
import { thisHost } from "./this-host";

export async function resume(orderId: string, options: { config: string }): Promise<number> {
  const config = loadConfig(options.config);
  const host = thisHost();
  const order = await readOrder(host, orderId);
  // Before the claim, so that pasting the command in the wrong folder does not use the order up.
  findJob(config, order.job);

  const outcome = await carryOutOrder(host, config.file, await claimOrder(host, order, hostname()));
  sayOutcome(host, outcome);
  return exitCodeOf(outcome);
}
