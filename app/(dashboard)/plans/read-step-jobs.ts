import type { StepJob } from "@/components/plans/preview-columns";
import { jobView } from "@/lib/core/jobs/job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { hasRunner } from "@/lib/core/orders/has-runner";
import type { Person } from "@/lib/protocol/access";

/** Each job of these steps, once. */
export function readStepJobs(person: Person, steps: { job: string }[], now: Date): Promise<StepJob[]> {
  return Promise.all(
    [...new Set(steps.map(({ job }) => job))].map(async (name) => {
      const job = await findJob(name);
      return { job: jobView(job, person, now), hasRunner: await hasRunner(job) };
    }),
  );
}
