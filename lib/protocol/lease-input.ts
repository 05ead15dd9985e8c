import { z } from "zod";
import { identifier, instant, jobName, label, periodName } from "@/lib/base/fields";
import { runStages } from "./record-schema";

export const leaseInput = z.object({
  job: jobName,
  period: periodName.optional(),
  runId: identifier,
  host: label(255).optional(),
  startedAt: instant.optional(),
  /** The start carries out this order, from the order's stage. */
  orderId: identifier.optional(),
  stages: runStages.optional(),
  /** What only the runner says. */
  runner: z
    .object({
      kind: z.enum(["wrapped", "stages"]),
      mentionsPeriod: z.boolean(),
      /** It can leave out the stages that an order reuses. */
      canSkip: z.boolean(),
      /** The secret with which it claims an order that it finds. */
      claim: identifier,
      hostKey: identifier,
      /** The host's clock as the runner started. Its records go by the server's, so this is not `startedAt`. */
      hostTime: instant,
      atTerminal: z.boolean(),
      emptiedOutputOf: identifier.optional(),
      schedule: z.object({ cron: label(200), timeZone: label(100) }).optional(),
      /** Runs that began on this host, and of which no process is left. */
      deadRuns: z.array(identifier).max(100),
      /** The starts whose arguments the host keeps, each with the names of the variables that differ in this one. */
      keptRuns: z.array(z.tuple([identifier, z.array(label(200)).max(50)])).max(1000),
    })
    .optional(),
});

export type LeaseInput = z.infer<typeof leaseInput>;
